#include "scene/slots.h"

#include "base/maths.h"

static ScreeResult grow_log(ChangeLog *log, size_t slot_count) {
    if (slot_count <= log->capacity)
        return SCREE_OK;
    ChangeLog grown = {.capacity = (size_t)1 << bit_width((uint32_t)slot_count), .begin = log->begin, .end = log->end};
    TRY(ALLOCATE(grown.slots, grown.capacity));
    for (uint64_t change = log->begin; change < log->end; change++)
        grown.slots[change & (grown.capacity - 1)] = log->slots[change & (log->capacity - 1)];
    free(log->slots);
    *log = grown;
    return SCREE_OK;
}

ScreeResult slots_reserve(Slots *slots, size_t count) {
    size_t needed = slots->count + count;
    if (needed > SLOTS_MAX)
        return FAIL(SCREE_ERROR_LIMIT, "a scene has no room for another %s: it holds at most %d", slots->noun,
                    SLOTS_MAX);
    if (needed > slots->capacity)
        slots->items = array_grow(slots->items, &slots->capacity, needed, slots->item_bytes);
    if (needed > slots->capacity)
        return SCREE_ERROR_MEMORY;
    TRY(ARRAY_RESERVE(slots->generations, needed));
    TRY(ranges_reserve(&slots->ranges, count));
    return grow_log(&slots->changes, needed);
}

bool slots_open_changes(Slots *slots, uint64_t count, uint64_t *first) {
    ChangeLog *log = &slots->changes;
    *first = log->end;
    log->end += count;
    if (log->end - log->begin > log->capacity)
        log->begin = count > log->capacity ? log->end : log->end - log->capacity;
    return count <= log->capacity;
}

static void advance_generations(Slots *slots, Range range) {
    for (uint32_t slot = range.first; slot < range.first + range.count; slot++) {
        slots->generations.items[slot]++;
        slots_touch(slots, slot);
    }
}

Range slots_allocate(Slots *slots, uint32_t count) {
    Range range = ranges_allocate(&slots->ranges, count);
    for (; slots->count < slots->ranges.end; slots->count++)
        slots->generations.items[slots->count] = 0;
    advance_generations(slots, range);
    return range;
}

void slots_release(Slots *slots, Range range) {
    advance_generations(slots, range);
    ranges_release(&slots->ranges, range);
}

void slots_free(Slots *slots) {
    free(slots->items);
    free(slots->generations.items);
    free(slots->changes.slots);
    ranges_free(&slots->ranges);
}

Changes slots_changes(const Slots *slots, uint64_t seen) {
    const ChangeLog *log = &slots->changes;
    if (seen < log->begin || log->end - seen > slots->count)
        return slots_all(slots);
    return (Changes){log, seen, (uint32_t)(log->end - seen)};
}
