#ifndef SCREE_COOK_LEAVES_H
#define SCREE_COOK_LEAVES_H

#include "cook/batches.h"

/* Makes the clusters of level 0. Unless there are layers, whose probes still need them, each of the body's pieces is
 * dropped once it is read. `out` starts zero, and needs freeing even after a failure. */
ScreeResult leaves_build(Cook *cook, const Encoding *encoding, Body *body, ClusterBatches *out);

#endif
