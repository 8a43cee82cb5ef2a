#ifndef SCREE_COOK_LEAVES_H
#define SCREE_COOK_LEAVES_H

#include "cook/clusters.h"

/* Makes level 0: the body's triangles, snapped and cut into clusters, less those that snapping collapses. */
ScreeResult leaves_build(Cook *cook, const Encoding *encoding, ClusterList *out);

#endif
