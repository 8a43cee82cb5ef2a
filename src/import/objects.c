#include "import/objects.h"

static ScreeResult add_part(PartTree *tree, Text name, uint32_t depth) {
    NamedPart part = {.depth = depth};
    TRY(part_tree_add_name(tree, name.at, text_length(name), &part.name));
    return ARRAY_PUSH(tree->parts, part);
}

/* NO_INDEX outside all objects and groups. */
static ScreeResult current_part(Objects *objects, uint32_t *part) {
    PartTree *tree = objects->tree;
    if (objects->is_in_object && !objects->object_has_part) {
        TRY(add_part(tree, objects->object, 0));
        objects->object_has_part = true;
        objects->first_group_part = (uint32_t)tree->parts.count;
    }
    if (!text_length(objects->group) || text_equal(objects->group, objects->object)) {
        *part = objects->is_in_object ? objects->first_group_part - 1 : NO_INDEX;
        return SCREE_OK;
    }
    TRY(names_add(&objects->groups, objects->group, part));
    *part += objects->first_group_part;
    return *part < tree->parts.count ? SCREE_OK : add_part(tree, objects->group, objects->is_in_object);
}

static ScreeResult end_run(Objects *objects, size_t triangle_count) {
    PartRun run = {.range = {0, objects->first_triangle, (uint32_t)triangle_count - objects->first_triangle}};
    if (!run.range.triangle_count)
        return SCREE_OK;
    objects->first_triangle = (uint32_t)triangle_count;
    TRY(current_part(objects, &run.part));
    if (run.part == NO_INDEX)
        return SCREE_OK;
    PartTree *tree = objects->tree;
    if (tree->runs.count) {
        PartRun *last = &tree->runs.items[tree->runs.count - 1];
        if (last->part == run.part &&
            last->range.first_triangle + last->range.triangle_count == run.range.first_triangle) {
            last->range.triangle_count += run.range.triangle_count;
            return SCREE_OK;
        }
    }
    return ARRAY_PUSH(tree->runs, run);
}

ScreeResult objects_begin_object(Objects *objects, Text name, size_t triangle_count) {
    TRY(end_run(objects, triangle_count));
    names_free(&objects->groups);
    *objects = (Objects){
        .tree = objects->tree, .first_triangle = objects->first_triangle, .object = name, .is_in_object = true};
    return SCREE_OK;
}

ScreeResult objects_begin_group(Objects *objects, Text name, size_t triangle_count) {
    TRY(end_run(objects, triangle_count));
    objects->group = name;
    return SCREE_OK;
}

ScreeResult objects_close(Objects *objects, ScreeResult result, size_t triangle_count) {
    if (result == SCREE_OK)
        result = end_run(objects, triangle_count);
    names_free(&objects->groups);
    return result;
}
