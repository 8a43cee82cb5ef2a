/* Reads the nodes, checks that they form trees, and orders them. Nothing recurses, so any depth will do. */
#include "import/gltf/gltf.h"

#include <string.h>

static ScreeResult read_pose(const Json *json, StageNode *pose) {
    static const double identity[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    double columns[16];
    memcpy(columns, identity, sizeof columns);
    TRY(field_doubles(json, "matrix", 16, columns));
    for (int i = 0; i < 12; i++) {
        int row = i % 3, column = i / 3;
        pose->matrix.rows[row][column] = columns[4 * column + row];
        pose->has_matrix |= columns[4 * column + row] != identity[4 * column + row];
    }
    pose->rotation[3] = pose->scale[0] = pose->scale[1] = pose->scale[2] = 1;
    TRY(field_doubles(json, "translation", 3, pose->translation));
    TRY(field_doubles(json, "rotation", 4, pose->rotation));
    return field_doubles(json, "scale", 3, pose->scale);
}

static ScreeResult add_node(Gltf *gltf, const Json *json) {
    static const char *const later_keys[] = {"children", "camera", "skin", "weights", "extensions"};
    GltfNode node = {.pose.parent = NO_INDEX,
                     .skin = NO_INDEX,
                     .first_child = NO_INDEX,
                     .next_sibling = NO_INDEX,
                     .stage_node = NO_INDEX};
    TRY(read_pose(json, &node.pose));
    TRY(field_index(json, "mesh", NO_INDEX, &node.mesh));
    for (size_t i = 0; i < COUNT_OF(later_keys) && !node.json; i++)
        if (field_get(json, later_keys[i]))
            TRY(json_clone(json, &gltf->arena, &node.json));
    return ARRAY_PUSH(gltf->nodes, node);
}

ScreeResult gltf_add_node(void *gltf, size_t index, const Json *json) {
    ((Gltf *)gltf)->nodes.count = index;
    return gltf_within("node", index, add_node(gltf, json));
}

static ScreeResult read_deformation(Gltf *gltf, const Json *json, GltfNode *node) {
    const GltfMesh *mesh = &gltf->meshes[node->mesh];
    if (mesh->joint_count)
        TRY(field_index(json, "skin", json_count(gltf->json.skins), &node->skin));
    size_t joint_count = json_count(field_get(json_at(gltf->json.skins, node->skin), "joints"));
    if (node->skin != NO_INDEX && mesh->joint_count > joint_count)
        return FAIL(SCREE_ERROR_FORMAT, "joint %u of its mesh is out of range: its skin has %zu", mesh->joint_count - 1,
                    joint_count);
    uint32_t count = node->pose.weight_count = gltf->source->meshes.items[node->mesh].morph_count;
    node->pose.weights = mesh->weights;
    node->is_kept = count || node->skin != NO_INDEX;
    if (!count || !field_get(json, "weights"))
        return SCREE_OK;
    float *weights = NULL;
    TRY(ARENA_ALLOCATE(&gltf->source->stage.arena, weights, count));
    node->pose.weights = weights;
    return field_floats(json, "weights", count, weights);
}

static ScreeResult link_children(Gltf *gltf, const Json *json, uint32_t parent) {
    const Json *children = NULL;
    TRY(field_list(json, "children", &children));
    uint32_t *link = &gltf->nodes.items[parent].first_child;
    for (size_t i = 0; i < json_count(children); i++) {
        TRY(field_as_index(json_at(children, i), "children", gltf->nodes.count, link));
        GltfNode *child = &gltf->nodes.items[*link];
        if (child->pose.parent != NO_INDEX)
            return FAIL(SCREE_ERROR_FORMAT, "node %u is already a child of node %u: a second parent or a cycle", *link,
                        child->pose.parent);
        child->pose.parent = parent;
        link = &child->next_sibling;
    }
    return SCREE_OK;
}

static ScreeResult link_node(Gltf *gltf, uint32_t index) {
    GltfNode *node = &gltf->nodes.items[index];
    const Json *json = node->json;
    size_t mesh_count = gltf->source->meshes.count;
    if (node->mesh != NO_INDEX && node->mesh >= mesh_count)
        return FAIL(SCREE_ERROR_FORMAT, "\"mesh\" %u is out of range: there are %zu", node->mesh, mesh_count);
    TRY(field_index(json, "camera", json_count(gltf->json.cameras), &node->camera));
    TRY(field_index(field_extension(json, "KHR_lights_punctual"), "light", json_count(gltf->json.lights),
                    &node->light));
    if (node->mesh != NO_INDEX)
        TRY(read_deformation(gltf, json, node));
    return link_children(gltf, json, index);
}

/* Appends the tree under `root` to the order. */
static void visit_tree(Gltf *gltf, uint32_t root, uint32_t *count) {
    const GltfNode *nodes = gltf->nodes.items;
    for (uint32_t at = root; at != NO_INDEX;) {
        gltf->node_order[(*count)++] = at;
        uint32_t next = nodes[at].first_child;
        for (; next == NO_INDEX && at != root; at = nodes[at].pose.parent)
            next = nodes[at].next_sibling;
        at = next;
    }
}

static ScreeResult order_nodes(Gltf *gltf) {
    size_t scene_count = json_count(gltf->json.scenes);
    uint32_t scene = 0, count = 0;
    if (scene_count && field_get(gltf->root, "scene"))
        TRY(field_index(gltf->root, "scene", scene_count, &scene));
    const Json *roots = NULL;
    TRY(field_list(json_at(gltf->json.scenes, scene), "nodes", &roots));
    for (size_t i = 0; i < json_count(roots); i++) {
        uint32_t root = 0;
        TRY(gltf_within("scene", scene, field_as_index(json_at(roots, i), "nodes", gltf->nodes.count, &root)));
        if (!gltf->nodes.items[root].in_scene && gltf->nodes.items[root].pose.parent == NO_INDEX)
            visit_tree(gltf, root, &count);
        gltf->nodes.items[root].in_scene = true;
    }
    for (uint32_t i = 0; i < gltf->nodes.count; i++) {
        if (gltf->nodes.items[i].in_scene || gltf->nodes.items[i].pose.parent != NO_INDEX)
            continue;
        visit_tree(gltf, i, &count);
        gltf->nodes.items[i].in_scene = scene_count == 0;
    }
    if (count < gltf->nodes.count)
        return FAIL(SCREE_ERROR_FORMAT, "the nodes form a cycle: %zu have no root above them",
                    gltf->nodes.count - count);
    return SCREE_OK;
}

ScreeResult gltf_link_nodes(Gltf *gltf) {
    TRY(ARENA_ALLOCATE(&gltf->arena, gltf->node_order, gltf->nodes.count));
    for (uint32_t i = 0; i < gltf->nodes.count; i++)
        TRY(gltf_within("node", i, link_node(gltf, i)));
    return order_nodes(gltf);
}
