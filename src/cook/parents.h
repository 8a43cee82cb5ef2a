/* One step up the cluster DAG: a group is merged, simplified, and split into its parents. */
#ifndef SCREE_COOK_PARENTS_H
#define SCREE_COOK_PARENTS_H

#include "cook/simplify.h"

/* Sets a group's bounds and error to enclose those of its members and their descendants, and counts their words and
 * triangles. `members` are the group's own, and index `clusters`. */
void group_enclose(const CookedCluster *clusters, const uint32_t *members, Group *group);

/* Does that too, and then raises the error to that of the parents, which it appends to an empty list. */
ScreeResult parents_make(Arena *arena, const SimplifyDesc *desc, const CookedCluster *clusters, const uint32_t *members,
                         Group *group, ClusterList *parents);

#endif
