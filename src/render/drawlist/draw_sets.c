#include "render/drawlist/draw_sets.h"

static bool matches(const DrawSet *set, const ScreeBinding *requested) {
    const ScreeBinding *bound = &set->binding;
    return set->set.generation && bound->buffer.slot == requested->buffer.slot &&
           bound->buffer.generation == requested->buffer.generation && bound->size_bytes == requested->size_bytes;
}

ScreeResult draw_sets_update(DrawSets *sets, ScreeDevice *device, uint32_t index, const ScreeSetDesc *desc) {
    TRY(ARRAY_RESERVE(*sets, index + (size_t)1));
    while (sets->count <= index)
        sets->items[sets->count++] = (DrawSet){0};
    DrawSet *set = &sets->items[index];
    if (matches(set, desc->bindings))
        return SCREE_OK;
    TRY(scree_set_destroy(device, set->set));
    set->binding = *desc->bindings;
    return scree_set_create(device, desc, &set->set);
}

void draw_sets_free(DrawSets *sets, ScreeDevice *device) {
    for (size_t i = 0; i < sets->count; i++)
        scree_set_destroy(device, sets->items[i].set);
    free(sets->items);
}

void pass_sets_clear(PassSets *sets, ScreeDevice *device) {
    while (sets->count)
        scree_set_destroy(device, sets->items[--sets->count]);
}
