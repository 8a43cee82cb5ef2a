#include "asset/part_tree.h"

#include <string.h>

ScreeResult part_tree_add_name(PartTree *tree, const char *bytes, size_t length, uint32_t *name) {
    *name = 0;
    const char *zero = length ? memchr(bytes, 0, length) : NULL;
    length = zero ? (size_t)(zero - bytes) : length;
    if (!length)
        return SCREE_OK;
    size_t start = tree->text.count;
    if (length >= UINT32_MAX - start)
        return FAIL(SCREE_ERROR_LIMIT, "the names take more than 4 GiB");
    TRY(ARRAY_RESERVE(tree->text, start + length + 1));
    memcpy(tree->text.items + start, bytes, length);
    tree->text.items[start + length] = 0;
    tree->text.count += length + 1;
    *name = (uint32_t)start + 1;
    return SCREE_OK;
}

const char *part_tree_name(const PartTree *tree, uint32_t name) {
    return name ? &tree->text.items[name - 1] : "";
}

const char *part_tree_mesh_name(const PartTree *tree, uint32_t mesh) {
    return part_tree_name(tree, mesh < tree->mesh_names.count ? tree->mesh_names.items[mesh] : 0);
}

/* A counting sort, which keeps each part's ranges ascending. */
static ScreeResult group_ranges(PartTree *tree) {
    NamedPart *parts = tree->parts.items;
    TRY(ALLOCATE(tree->ranges, tree->runs.count));
    for (size_t i = 0; i < tree->runs.count; i++)
        parts[tree->runs.items[i].part].range_count++;
    uint32_t end = 0;
    for (size_t i = 0; i < tree->parts.count; i++)
        parts[i].first_range = end += parts[i].range_count;
    for (size_t i = tree->runs.count; i-- > 0;)
        tree->ranges[--parts[tree->runs.items[i].part].first_range] = tree->runs.items[i].range;
    return SCREE_OK;
}

ScreeResult part_tree_link(PartTree *tree) {
    NamedPart *parts = tree->parts.items;
    uint32_t count = (uint32_t)tree->parts.count, instances = 0;
    uint32_t open = SCREE_NO_PART; /* the deepest part that may get more descendants */
    for (uint32_t i = 0; i <= count; i++) {
        uint32_t depth = i < count ? parts[i].depth : 0;
        for (; open != SCREE_NO_PART && parts[open].depth >= depth; open = parts[open].parent)
            parts[open].descendant_count = i - open - 1;
        if (i == count)
            break;
        parts[i].parent = open;
        parts[i].first_instance = instances;
        instances += parts[i].instance_count;
        open = i;
    }
    return tree->runs.count ? group_ranges(tree) : SCREE_OK;
}

static uint32_t part_of_triangle(const PartTree *tree, uint32_t instance, uint32_t triangle) {
    size_t low = 0, high = tree->runs.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const ScreeTriangleRange *range = &tree->runs.items[middle].range;
        if (range->instance != instance ? range->instance > instance : range->first_triangle > triangle)
            high = middle;
        else if (range->instance != instance || triangle - range->first_triangle >= range->triangle_count)
            low = middle + 1;
        else
            return tree->runs.items[middle].part;
    }
    return SCREE_NO_PART;
}

static uint32_t part_of_instance(const PartTree *tree, uint32_t instance) {
    size_t low = 0, high = tree->parts.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const NamedPart *part = &tree->parts.items[middle];
        if (part->first_instance > instance)
            high = middle;
        else if (instance - part->first_instance >= part->instance_count)
            low = middle + 1;
        else
            return (uint32_t)middle;
    }
    return SCREE_NO_PART;
}

uint32_t part_tree_find(const PartTree *tree, uint32_t instance, uint32_t triangle) {
    uint32_t part = part_of_triangle(tree, instance, triangle);
    return part != SCREE_NO_PART ? part : part_of_instance(tree, instance);
}

void part_tree_free(PartTree *tree) {
    free(tree->text.items);
    free(tree->parts.items);
    free(tree->runs.items);
    free(tree->mesh_names.items);
    free(tree->ranges);
    *tree = (PartTree){0};
}
