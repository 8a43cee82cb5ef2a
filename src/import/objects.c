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
        TRY(add_part(tree, name_text(&objects->object), 0));
        objects->object_has_part = true;
        objects->first_group_part = (uint32_t)tree->parts.count;
    }
    Text group = name_text(&objects->group);
    if (!text_length(group) || text_equal(group, name_text(&objects->object))) {
        *part = objects->is_in_object ? objects->first_group_part - 1 : NO_INDEX;
        return SCREE_OK;
    }
    TRY(names_add(&objects->groups, group, part));
    *part += objects->first_group_part;
    return *part < tree->parts.count ? SCREE_OK : add_part(tree, group, objects->is_in_object);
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
    /* Twice the tree's size allows for the table of groups, and leaves some memory for the passes over the faces. */
    size_t bytes = tree->text.count + tree->parts.count * sizeof(NamedPart) + tree->runs.count * 2 * sizeof run;
    TRY(workspace_require(objects->workspace, 2 * bytes, "naming so many parts"));
    return ARRAY_PUSH(tree->runs, run);
}

ScreeResult objects_begin_object(Objects *objects, Text name, size_t triangle_count) {
    TRY(end_run(objects, triangle_count));
    names_free(&objects->groups);
    objects->groups = (Names){0};
    objects->group.count = 0;
    objects->is_in_object = true;
    objects->object_has_part = false;
    return name_set(&objects->object, name);
}

ScreeResult objects_begin_group(Objects *objects, Text name, size_t triangle_count) {
    TRY(end_run(objects, triangle_count));
    return name_set(&objects->group, name);
}

ScreeResult objects_close(Objects *objects, ScreeResult result, size_t triangle_count) {
    if (result == SCREE_OK)
        result = end_run(objects, triangle_count);
    names_free(&objects->groups);
    free(objects->object.items);
    free(objects->group.items);
    return result;
}
