/* A cache of descriptor sets, shared by all draws, passes and frames. Blended draws are sorted by distance, so each may
 * change block. Without the cache, each would need a new set. */
#ifndef SCREE_RENDER_DRAWLIST_DRAW_SETS_H
#define SCREE_RENDER_DRAWLIST_DRAW_SETS_H

#include "base/memory.h"
#include "render/core/pass.h"

typedef struct DrawSet {
    ScreeSet set;
    ScreeBinding binding; /* what it was made from */
} DrawSet;

/* Indexed by block. All zero is empty. */
typedef Array(DrawSet) DrawSets;

/* Recreates set `index` from `desc`, which has one buffer, unless it already matches. */
ScreeResult draw_sets_update(DrawSets *sets, ScreeDevice *device, uint32_t index, const ScreeSetDesc *desc);

void draw_sets_free(DrawSets *sets, ScreeDevice *device);

/* Sets that served one frame. All zero is empty. */
typedef Array(ScreeSet) PassSets;

/* Destroys them, and keeps the array. */
void pass_sets_clear(PassSets *sets, ScreeDevice *device);

#endif
