#include "import/names.h"

#include <xxhash.h>

/* The slot that holds the name, or the empty one where it belongs. */
static uint32_t *find_slot(const Names *names, Text name) {
    size_t length = text_length(name);
    for (uint64_t probe = XXH3_64bits(name.at, length);; probe++) {
        uint32_t *slot = &names->slots[probe & (names->slot_count - 1)];
        if (!*slot)
            return slot;
        Text known = names->list.items[*slot - 1];
        if (text_length(known) == length && memcmp(known.at, name.at, length) == 0)
            return slot;
    }
}

static ScreeResult grow_slots(Names *names) {
    size_t count = MAX(names->slot_count * 2, 16);
    uint32_t *slots = NULL;
    TRY(ALLOCATE(slots, count));
    free(names->slots);
    names->slots = slots;
    names->slot_count = count;
    for (uint32_t i = 0; i < names->list.count; i++)
        *find_slot(names, names->list.items[i]) = i + 1;
    return SCREE_OK;
}

uint32_t names_find(const Names *names, Text name) {
    uint32_t slot = names->slots ? *find_slot(names, name) : 0;
    return slot ? slot - 1 : NO_INDEX;
}

ScreeResult names_add(Names *names, Text name, uint32_t *number) {
    if (names->list.count * 2 >= names->slot_count)
        TRY(grow_slots(names));
    uint32_t *slot = find_slot(names, name);
    if (!*slot) {
        const char *copy = arena_copy(&names->arena, name.at, text_length(name));
        if (!copy)
            return SCREE_ERROR_MEMORY;
        TRY(ARRAY_PUSH(names->list, (Text){copy, copy + text_length(name)}));
        *slot = (uint32_t)names->list.count;
    }
    *number = *slot - 1;
    return SCREE_OK;
}

void names_free(Names *names) {
    arena_free(&names->arena);
    free(names->list.items);
    free(names->slots);
}

ScreeResult name_set(Name *name, Text text) {
    TRY(ARRAY_RESERVE(*name, text_length(text)));
    name->count = text_length(text);
    if (name->count)
        memcpy(name->items, text.at, name->count);
    return SCREE_OK;
}
