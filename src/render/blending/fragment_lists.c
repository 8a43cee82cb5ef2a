#include "render/blending/fragment_lists.h"

#include "base/maths.h"

FragmentSetup fragment_lists_plan(const FragmentLists *lists, const FragmentListsDesc *desc) {
    FragmentSetup setup = {
        .first_counter = desc->has_ranges ? (uint32_t)(desc->pixels / BLENDED_RANGE_PIXELS * 2) : 0,
        .stride = desc->has_colors ? SHADED_FRAGMENT_WORDS : FRAGMENT_WORDS,
    };
    setup.first_head = setup.first_counter + FRAGMENT_SHARDS * FRAGMENT_MAX_SLICES;
    setup.first_fragment = setup.first_head + (uint32_t)desc->pixels;
    uint64_t words = MAX(desc->max_bytes / sizeof(uint32_t), setup.first_fragment) - setup.first_fragment;
    uint64_t max_capacity = MAX(words / setup.stride / FRAGMENT_SHARDS, 1);
    setup.capacity = (uint32_t)MIN(MAX(lists->shard_fragments, desc->min_capacity), max_capacity);
    setup.slice_count = (uint32_t)CLAMP(DIVIDE_UP(lists->shard_fragments, max_capacity), 1, FRAGMENT_MAX_SLICES);
    return setup;
}

ListOutcome fragment_lists_learn(FragmentLists *lists, const FragmentSetup *used, const uint32_t *counters) {
    uint32_t peak = 0;
    for (uint32_t i = 0; i < FRAGMENT_SHARDS * FRAGMENT_MAX_SLICES; i++)
        peak = MAX(peak, counters[i]);
    uint64_t load = (uint64_t)peak * used->slice_count, wanted = load + load / 2;
    if (peak > used->capacity - used->capacity / 8) /* early, so that a moving camera rarely overflows */
        lists->shard_fragments = MAX(lists->shard_fragments, wanted);
    else if (used->slice_count > 1 && peak < used->capacity / 3) /* each slice costs time */
        lists->shard_fragments = wanted;
    if (peak <= used->capacity)
        return LISTS_SUFFICED;
    return used->slice_count == FRAGMENT_MAX_SLICES ? LISTS_AT_LIMIT : LISTS_GREW;
}
