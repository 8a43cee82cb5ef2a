/* Builds the BVH bottom-up. Groups are in spatial order, so each inner node takes the next NODE_MAX_CHILDREN nodes
 * below. */
#include "cook/group_bvh.h"

#include <string.h>

static Node make_node(Sphere sphere, float error, Box box) {
    return (Node){.lod_sphere = {sphere.center.x, sphere.center.y, sphere.center.z, sphere.radius},
                  .error = error,
                  .low_x = box.low.x,
                  .low_y = box.low.y,
                  .low_z = box.low.z,
                  .high_x = box.high.x,
                  .high_y = box.high.y,
                  .high_z = box.high.z};
}

static Node group_node(const Group *group) {
    Node node = make_node(group->lod.sphere, group->lod.error, group->box);
    node.page = group->page;
    node.first = group->first_in_page;
    node.count = group->member_count;
    return node;
}

static Node inner_node(const Node *nodes, uint32_t first, uint32_t count) {
    Sphere spheres[NODE_MAX_CHILDREN];
    Box box = box_empty();
    float error = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Node *child = &nodes[first + i];
        memcpy(&spheres[i], child->lod_sphere, sizeof spheres[i]);
        box = box_union(
            box, (Box){{child->low_x, child->low_y, child->low_z}, {child->high_x, child->high_y, child->high_z}});
        error = fmaxf(error, child->error);
    }
    Node node = make_node(sphere_around(spheres, count), error, box);
    node.page = NO_PAGE;
    node.first = first;
    node.count = count;
    return node;
}

ScreeResult group_bvh_append(const Level *level, ScreeAsset *asset) {
    uint32_t width = level->group_count;
    AssetLevel out = {.root_node = (uint32_t)asset->nodes.count,
                      .node_count = width,
                      .cluster_count = level->cluster_count,
                      .triangle_count = level->triangle_count};
    for (uint32_t row = width; row > 1; out.height++) {
        row = DIVIDE_UP(row, NODE_MAX_CHILDREN);
        out.node_count += row;
    }
    TRY(ARRAY_RESERVE(asset->nodes, asset->nodes.count + out.node_count));
    asset->nodes.count += out.node_count;

    Node *nodes = asset->nodes.items;
    uint32_t row = (uint32_t)asset->nodes.count - width;
    for (uint32_t i = 0; i < width; i++)
        nodes[row + i] = group_node(&level->groups[level->order[i]]);
    while (width > 1) {
        uint32_t above = DIVIDE_UP(width, NODE_MAX_CHILDREN);
        for (uint32_t i = 0, first = 0; i < above; i++, first += NODE_MAX_CHILDREN)
            nodes[row - above + i] = inner_node(nodes, row + first, MIN(width - first, NODE_MAX_CHILDREN));
        row -= above;
        width = above;
    }
    return ARRAY_PUSH(asset->levels, out);
}
