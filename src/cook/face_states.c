#include "cook/face_states.h"

#include <string.h>

static int compare_face_states(const void *first, const void *second) {
    const FaceState *a = first, *b = second;
    const uint32_t as[] = {a->material, a->member, a->sides, a->back_material};
    const uint32_t bs[] = {b->material, b->member, b->sides, b->back_material};
    for (size_t i = 0; i < COUNT_OF(as); i++)
        if (as[i] != bs[i])
            return as[i] < bs[i] ? -1 : 1;
    return 0;
}

static size_t lower_bound(FaceStateTable table, FaceState face_state) {
    size_t low = 0;
    for (size_t high = table.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_face_states(&table.items[middle], &face_state) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t key_of_face_state(FaceStateTable table, FaceState face_state) {
    return table.items ? (uint32_t)lower_bound(table, face_state) : face_state.material;
}

void face_states_sort(FaceStateTable *table) {
    if (!table->count)
        return;
    qsort(table->items, table->count, sizeof *table->items, compare_face_states);
    size_t kept = 1;
    for (size_t i = 1; i < table->count; i++)
        if (!face_state_equal(table->items[kept - 1], table->items[i]))
            table->items[kept++] = table->items[i];
    table->count = kept;
}

ScreeResult face_states_insert(FaceStateTable *table, FaceState face_state) {
    size_t at = lower_bound(*table, face_state);
    if (at < table->count && face_state_equal(table->items[at], face_state))
        return SCREE_OK;
    TRY(ARRAY_RESERVE(*table, table->count + 1));
    memmove(table->items + at + 1, table->items + at, (table->count++ - at) * sizeof *table->items);
    table->items[at] = face_state;
    return SCREE_OK;
}
