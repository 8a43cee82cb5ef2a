/* The size of a view's A-buffer, which adapts to the counters read back from earlier frames. */
#ifndef SCREE_RENDER_BLENDING_FRAGMENT_LISTS_H
#define SCREE_RENDER_BLENDING_FRAGMENT_LISTS_H

#include "render/blending/layout.h"
#include "render/clusters/lists.h"

enum {
    FRAGMENTS_PER_PIXEL = 2, /* that a view has room for at first */
    FRAGMENT_COUNTER_BYTES = FRAGMENT_SHARDS * FRAGMENT_MAX_SLICES * 4,
};

/* Zero-initialize it. */
typedef struct FragmentLists {
    uint64_t shard_fragments; /* expected in the fullest shard, in all slices, with headroom */
} FragmentLists;

typedef struct FragmentListsDesc {
    uint64_t pixels;       /* of all cameras, with the rows' padding */
    uint64_t min_capacity; /* of a shard */
    uint64_t max_bytes;
    bool has_ranges, has_colors;
} FragmentListsDesc;

/* Lays out a frame's buffer, and chooses its number of slices. */
FragmentSetup fragment_lists_plan(const FragmentLists *lists, const FragmentListsDesc *desc);

static inline uint64_t fragment_lists_bytes(const FragmentSetup *setup) {
    return (setup->first_fragment + (uint64_t)setup->capacity * FRAGMENT_SHARDS * setup->stride) * sizeof(uint32_t);
}

/* Adapts to the counters of a finished frame, which ran with `used`. */
ListOutcome fragment_lists_learn(FragmentLists *lists, const FragmentSetup *used, const uint32_t *counters);

#endif
