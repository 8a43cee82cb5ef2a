/* Turns the ordered nodes into the scene description's nodes, instances, named parts, cameras and lights. */
#include "import/gltf/accessor.h"

#define DEGREES_PER_RADIAN (180 / PI)

static ScreeResult add_instance(Gltf *gltf, const GltfNode *node, const ScreeTransform *world,
                                const ScreeTransform *local) {
    ScreeTransform placed = transform_multiply(world, local);
    if (!transform_is_finite(&placed)) {
        gltf_warn(gltf, "dropped instances whose transforms are not finite");
        return SCREE_OK;
    }
    AssetInstance instance = {node->is_kept ? *local : placed, node->mesh, node->scene_node, node->skin};
    return ARRAY_PUSH(gltf->source->description.instances, instance);
}

/* NULL if there is no accessor; scree_transform_compose treats that as the identity. */
static const double *instance_value(const GltfAccessor *accessor, uint32_t index, double value[4]) {
    if (!accessor->bytes)
        return NULL;
    float narrow[4] = {0};
    gltf_element(accessor, index, narrow);
    for (int i = 0; i < 4; i++)
        value[i] = narrow[i];
    return value;
}

static ScreeResult check_instancing(Gltf *gltf, const GltfNode *node, const Json *attributes) {
    if (node->skin != NO_INDEX && json_member_count(attributes))
        return FAIL(SCREE_ERROR_UNSUPPORTED, "EXT_mesh_gpu_instancing is not supported on a node with a skin");
    for (size_t i = 0; i < json_member_count(attributes); i++) {
        const char *name = json_member_key(attributes, i);
        if (name_after(name, "_COLOR")) /* as three.js writes */
            gltf_warn(gltf, "the instances' own colours, %.200s, are not supported; they take their mesh's", name);
        else if (name[0] != '_' && !name_is(name, "TRANSLATION") && !name_is(name, "ROTATION") &&
                 !name_is(name, "SCALE"))
            return FAIL(SCREE_ERROR_FORMAT, "unknown instancing attribute \"%.200s\"", name);
    }
    return SCREE_OK;
}

/* A node without EXT_mesh_gpu_instancing has no accessors, and one instance. */
static ScreeResult add_instances(Gltf *gltf, const GltfNode *node, const ScreeTransform *world) {
    const Json *attributes = field_get(field_extension(node->json, "EXT_mesh_gpu_instancing"), "attributes");
    TRY(check_instancing(gltf, node, attributes));
    GltfAccessor parts[3];
    TRY(gltf_accessor(gltf, attributes, "TRANSLATION", 3, &parts[0]));
    TRY(gltf_accessor(gltf, attributes, "ROTATION", 4, &parts[1]));
    TRY(gltf_accessor(gltf, attributes, "SCALE", 3, &parts[2]));
    uint32_t count = 1;
    for (int i = 0; i < 3; i++)
        count = parts[i].bytes ? parts[i].count : count;
    for (int i = 0; i < 3; i++)
        if (parts[i].bytes && parts[i].count != count)
            return FAIL(SCREE_ERROR_FORMAT, "its instancing attributes differ in length: %u and %u", parts[i].count,
                        count);
    SceneDescription *description = &gltf->source->description;
    TRY(gltf_hold(gltf, count * sizeof(AssetInstance), "placing its instances"));
    TRY(ARRAY_RESERVE(description->instances, description->instances.count + count));
    for (uint32_t i = 0; i < count; i++) {
        double values[3][4];
        ScreeTransform local =
            scree_transform_compose(instance_value(&parts[0], i, values[0]), instance_value(&parts[1], i, values[1]),
                                    instance_value(&parts[2], i, values[2]));
        TRY(add_instance(gltf, node, world, &local));
    }
    return SCREE_OK;
}

static DVec3 forward_of(const ScreeTransform *world) {
    return dvec3_normalize(dvec3_scale(transform_column(world, 2), -1));
}

static ScreeResult read_lens(const Json *json, ScreeCamera *camera, bool *is_usable) {
    static const char *const type_names[] = {"perspective", "orthographic", NULL};
    uint32_t orthographic = field_get(json, "orthographic") != NULL;
    TRY(field_choice(json, "type", type_names, &orthographic));
    const Json *lens = field_get(json, type_names[orthographic]);
    double extent = 0;
    TRY(field_double(lens, orthographic ? "ymag" : "yfov", &extent));
    TRY(field_double(lens, "znear", &camera->near_distance));
    TRY(field_double(lens, "zfar", &camera->far_distance));
    camera->near_distance = MAX(camera->near_distance, 0);
    if (camera->far_distance <= camera->near_distance)
        camera->far_distance = 0;
    if (orthographic)
        camera->ortho_height = 2 * extent;
    else
        camera->fov_degrees = extent * DEGREES_PER_RADIAN;
    *is_usable = extent > 0 && (orthographic ? isnormal(camera->ortho_height) : extent < PI);
    return SCREE_OK;
}

static ScreeResult add_camera(Gltf *gltf, const GltfNode *node, const ScreeTransform *world) {
    AssetCamera out = {.node = node->scene_node};
    bool is_usable = false;
    TRY(read_lens(json_at(gltf->json.cameras, node->camera), &out.camera, &is_usable));
    DVec3 eye = transform_column(world, 3), forward = forward_of(world),
          up = dvec3_normalize(transform_column(world, 1));
    if (!is_usable || !transform_is_finite(world) || !isnormal(dvec3_length(dvec3_cross(forward, up)))) {
        gltf_warn(gltf, "camera %u is left out: it has no field of view or no direction", node->camera);
        return SCREE_OK;
    }
    dvec3_store(out.camera.eye, eye);
    dvec3_store(out.camera.target, dvec3_add(eye, forward));
    dvec3_store(out.camera.up, up);
    return ARRAY_PUSH(gltf->source->description.cameras, out);
}

static ScreeResult read_light(const Json *json, ScreeLightDesc *light) {
    static const char *const kind_names[] = {
        [SCREE_LIGHT_POINT] = "point", [SCREE_LIGHT_SPOT] = "spot", [SCREE_LIGHT_DIRECTIONAL] = "directional", NULL};
    uint32_t kind = SCREE_LIGHT_POINT;
    TRY(field_require(json, "type"));
    TRY(field_choice(json, "type", kind_names, &kind));
    *light = (ScreeLightDesc){.kind = (ScreeLightKind)kind, .color = {1, 1, 1}, .intensity = 1};
    TRY(field_floats(json, "color", 3, light->color));
    TRY(field_float(json, "intensity", &light->intensity));
    TRY(field_float(json, "range", &light->range));
    light->intensity = MAX(light->intensity, 0);
    light->range = MAX(light->range, 0);
    for (int i = 0; i < 3; i++)
        light->color[i] = MAX(light->color[i], 0);
    if (kind != SCREE_LIGHT_SPOT)
        return SCREE_OK;
    double inner = 0, outer = PI / 4;
    TRY(field_double(field_get(json, "spot"), "innerConeAngle", &inner));
    TRY(field_double(field_get(json, "spot"), "outerConeAngle", &outer));
    outer = CLAMP(outer, 0, PI / 2);
    light->outer_degrees = (float)(outer * DEGREES_PER_RADIAN);
    light->inner_degrees = (float)(CLAMP(inner, 0, outer) * DEGREES_PER_RADIAN);
    return SCREE_OK;
}

static ScreeResult add_light(Gltf *gltf, const GltfNode *node, const ScreeTransform *world) {
    AssetLight out = {.node = node->scene_node};
    TRY(read_light(json_at(gltf->json.lights, node->light), &out.light));
    DVec3 forward = forward_of(world);
    if (out.light.kind == SCREE_LIGHT_POINT && !isnormal(dvec3_length(forward)))
        forward = (DVec3){0, 0, -1}; /* a scale does not dim a light, even one of zero */
    if (!transform_is_finite(world) || !isnormal(dvec3_length(forward))) {
        gltf_warn(gltf, "light %u is left out: it has no place or no direction", node->light);
        return SCREE_OK;
    }
    dvec3_store(out.light.position, transform_column(world, 3));
    dvec3_store(out.light.direction, forward);
    return ARRAY_PUSH(gltf->source->description.lights, out);
}

/* Keeps the nodes that move or deform, and their ancestors. A static scene keeps none. */
static void choose_kept_nodes(Gltf *gltf) {
    for (uint32_t i = 0; i < gltf->nodes.count; i++) {
        GltfNode *node = &gltf->nodes.items[gltf->node_order[i]];
        if (node->pose.parent != NO_INDEX) {
            node->in_scene |= gltf->nodes.items[node->pose.parent].in_scene;
            node->is_hidden |= gltf->nodes.items[node->pose.parent].is_hidden;
            node->moves |= gltf->nodes.items[node->pose.parent].moves;
        }
        node->is_kept |= node->moves;
    }
    for (size_t i = gltf->nodes.count; i-- > 0;) {
        const GltfNode *node = &gltf->nodes.items[gltf->node_order[i]];
        if (node->pose.parent != NO_INDEX)
            gltf->nodes.items[node->pose.parent].is_kept |= node->is_kept;
    }
}

/* The origin of the root nodes: CESIUM_RTC's "center", which georeferenced files use to keep their floats small. */
typedef struct Origin {
    double center[3];
    uint32_t scene_node; /* NO_INDEX unless a kept node needs it */
} Origin;

static ScreeResult read_origin(Gltf *gltf, Origin *origin) {
    *origin = (Origin){.scene_node = NO_INDEX};
    const Json *rtc = field_extension(gltf->root, "CESIUM_RTC");
    if (!rtc)
        return SCREE_OK;
    TRY(field_require(rtc, "center"));
    TRY(field_doubles(rtc, "center", 3, origin->center));
    bool keeps_nodes = false;
    for (size_t i = 0; i < gltf->nodes.count; i++)
        keeps_nodes |= gltf->nodes.items[i].is_kept;
    if (!keeps_nodes)
        return SCREE_OK;
    AssetSceneNode node = {.parent = NO_INDEX, .rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
    memcpy(node.translation, origin->center, sizeof origin->center);
    origin->scene_node = (uint32_t)gltf->source->description.nodes.count;
    return ARRAY_PUSH(gltf->source->description.nodes, node);
}

/* Every node of the scene is a part, with the instances that it adds. */
static ScreeResult add_part(Gltf *gltf, GltfNode *node, const ScreeTransform *world) {
    SceneDescription *description = &gltf->source->description;
    size_t first_instance = description->instances.count;
    if (node->mesh != NO_INDEX && !node->is_hidden)
        TRY(add_instances(gltf, node, world));
    if (node->pose.parent != NO_INDEX && gltf->nodes.items[node->pose.parent].in_scene)
        node->depth = gltf->nodes.items[node->pose.parent].depth + 1;
    NamedPart part = {.name = node->name,
                      .depth = node->depth,
                      .instance_count = (uint32_t)(description->instances.count - first_instance)};
    return ARRAY_PUSH(description->names.parts, part);
}

static ScreeResult place_node(Gltf *gltf, const Origin *origin, uint32_t index, ScreeTransform *worlds) {
    SceneDescription *description = &gltf->source->description;
    GltfNode *node = &gltf->nodes.items[index];
    AssetSceneNode pose = node->pose;
    ScreeTransform *world = &worlds[index];
    *world = pose.has_matrix ? pose.matrix : scree_transform_compose(pose.translation, pose.rotation, pose.scale);
    if (pose.parent != NO_INDEX) {
        *world = transform_multiply(&worlds[pose.parent], world);
        pose.parent = gltf->nodes.items[pose.parent].scene_node;
    } else {
        for (int row = 0; row < 3; row++)
            world->rows[row][3] += origin->center[row];
        pose.parent = origin->scene_node;
    }
    if (node->is_kept) {
        pose.name =
            node->name ? arena_string(&description->arena, part_tree_name(&description->names, node->name)) : NULL;
        if (node->name && !pose.name)
            return SCREE_ERROR_MEMORY;
        node->scene_node = (uint32_t)description->nodes.count;
        TRY(ARRAY_PUSH(description->nodes, pose));
    }
    if (!node->in_scene)
        return SCREE_OK;
    TRY(add_part(gltf, node, world));
    if (node->camera != NO_INDEX)
        TRY(gltf_within("camera", node->camera, add_camera(gltf, node, world)));
    if (node->light != NO_INDEX && !node->is_hidden)
        TRY(gltf_within("light", node->light, add_light(gltf, node, world)));
    return SCREE_OK;
}

/* Explains why nothing is visible, since a bare "no triangles" would mislead if the file has meshes. */
static ScreeResult check_something_shows(const Gltf *gltf) {
    bool has_meshes_in_scene = false;
    for (size_t i = 0; i < gltf->nodes.count; i++) {
        const GltfNode *node = &gltf->nodes.items[i];
        if (node->mesh == NO_INDEX || !node->in_scene)
            continue;
        if (!node->is_hidden)
            return SCREE_OK;
        has_meshes_in_scene = true;
    }
    if (!gltf->source->meshes.count)
        return SCREE_OK;
    return FAIL(SCREE_ERROR_FORMAT, "no triangles: %s",
                has_meshes_in_scene ? "KHR_node_visibility or MSFT_lod hides every mesh"
                                    : "the default scene holds none of the file's meshes");
}

ScreeResult gltf_place_nodes(Gltf *gltf) {
    if (!gltf->nodes.count)
        TRY(gltf_add_nodes_for_bare_meshes(gltf));
    choose_kept_nodes(gltf);
    Origin origin;
    TRY(read_origin(gltf, &origin));
    ScreeTransform *worlds = NULL;
    TRY(ARENA_ALLOCATE(&gltf->arena, worlds, gltf->nodes.count));
    TRY(ARRAY_RESERVE(gltf->source->description.names.parts, gltf->nodes.count));
    for (uint32_t i = 0; i < gltf->nodes.count; i++)
        TRY(gltf_within("node", gltf->node_order[i], place_node(gltf, &origin, gltf->node_order[i], worlds)));
    return check_something_shows(gltf);
}
