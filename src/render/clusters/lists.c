#include "render/clusters/lists.h"

#include "base/maths.h"

enum {
    FIRST_CAPACITY = 1 << 16,
    ITEM_BYTES = 8,
    VISIBLE_LISTS = LIST(LIST_LARGE, 0), /* they come first, as their items' places must fit a slot */
    MOST_LIST_ITEMS = 1 << 26,           /* so that counting their threads and their children stays within 32 bits */
    MOST_GROUPS = 65535,
};

uint64_t cluster_counters_drawn(const ClusterCounters *counters) {
    uint64_t total = 0;
    for (uint32_t list = 0; list < VISIBLE_LISTS; list++)
        total += cluster_counter(counters, list);
    return total;
}

ClusterLists cluster_lists_init(const ScreeDeviceInfo *device) {
    const ScreeLimits *limits = &device->limits;
    bool is_software = device->kind == SCREE_DEVICE_SOFTWARE;
    ClusterLists lists = {
        .most_items = MIN(MIN(limits->max_storage_binding_bytes, limits->max_buffer_bytes), limits->memory_bytes / 4) /
                      ITEM_BYTES,
        .least_threads = is_software ? 1 << 12 : 1 << 15,
        .most_threads = 1 << 19,
    };
    for (uint32_t list = 0; list < LIST_COUNT; list++)
        lists.capacities.items[list] = lists.recent_lengths[list] = FIRST_CAPACITY;
    return lists;
}

uint64_t cluster_lists_place(const ClusterLists *lists, ClusterSetup *setup) {
    uint32_t first = 0;
    for (uint32_t list = 0; list < LIST_COUNT; list++) {
        setup->lists[list][0] = first;
        setup->lists[list][1] = lists->capacities.items[list];
        first += lists->capacities.items[list];
    }
    return (uint64_t)first * ITEM_BYTES;
}

uint64_t cluster_lists_expect(const ClusterLists *lists, uint32_t list) {
    return (uint64_t)lists->recent_lengths[list] + lists->recent_lengths[list] / 8;
}

uint32_t cluster_lists_groups(const ClusterLists *lists, uint64_t threads, uint32_t group_threads) {
    return (uint32_t)MIN(DIVIDE_UP(CLAMP(threads, lists->least_threads, lists->most_threads), group_threads),
                         MOST_GROUPS);
}

static uint64_t items_before(const ListCapacities *capacities, uint32_t end) {
    uint64_t total = 0;
    for (uint32_t list = 0; list < end; list++)
        total += capacities->items[list];
    return total;
}

static void grow(ClusterLists *lists, uint32_t list, uint32_t length) {
    uint32_t *capacity = &lists->capacities.items[list];
    uint64_t room = lists->most_items - items_before(&lists->capacities, LIST_COUNT);
    if (list < VISIBLE_LISTS)
        room = MIN(room, (1U << SLOT_BITS) - items_before(&lists->capacities, VISIBLE_LISTS));
    uint64_t wanted = MIN((uint64_t)length + length / 2, MOST_LIST_ITEMS);
    if (wanted > *capacity)
        *capacity += (uint32_t)MIN(wanted - *capacity, room);
}

static uint64_t both_phases(const ClusterCounters *counters, uint32_t kind) {
    return (uint64_t)cluster_counter(counters, LIST(kind, PHASE_EARLY)) +
           cluster_counter(counters, LIST(kind, PHASE_LATE));
}

/* How long a list may soon be: when the camera jumps, any work can move to the other phase, or be held back. */
static uint64_t likely_length(const ClusterCounters *counters, uint32_t list) {
    uint32_t kind = list / PHASE_COUNT;
    bool is_late = list % PHASE_COUNT == PHASE_LATE;
    uint64_t length = both_phases(counters, kind);
    if (kind == LIST_HELD_INSTANCES)
        return is_late ? length + cluster_counter(counters, COUNTER_INSTANCES) : 0;
    if (kind == LIST_HELD_CLUSTERS)
        return is_late ? length + cluster_counters_drawn(counters) : 0;
    return kind >= LIST_NODES && is_late ? length + both_phases(counters, LIST_CLUSTERS) : length;
}

ListOutcome cluster_lists_learn(ClusterLists *lists, const ListCapacities *used, const ClusterCounters *counters) {
    bool overflowed = false, grew = false;
    for (uint32_t list = 0; list < LIST_COUNT; list++) {
        uint32_t length = lists->recent_lengths[list] = cluster_counter(counters, list);
        if (length > used->items[list]) {
            grow(lists, list, length);
            overflowed = true;
            grew |= lists->capacities.items[list] > used->items[list];
        }
    }
    /* Ahead of need, so that a moving camera rarely overflows, but leaving room for a real need. */
    for (uint32_t list = 0; list < LIST_COUNT; list++) {
        uint64_t likely = likely_length(counters, list), capacity = lists->capacities.items[list];
        if (likely > capacity - capacity / 8 &&
            items_before(&lists->capacities, LIST_COUNT) + 2 * likely < MIN(lists->most_items, 1U << SLOT_BITS) / 2)
            grow(lists, list, (uint32_t)likely);
    }
    if (!overflowed)
        return LISTS_SUFFICED;
    return grew ? LISTS_GREW : LISTS_AT_LIMIT;
}
