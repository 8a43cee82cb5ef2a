#include "scene/rig.h"

#include <string.h>

void quaternion_normalize(const double from[4], double to[4]) {
    double largest = fmax(fmax(fabs(from[0]), fabs(from[1])), fmax(fabs(from[2]), fabs(from[3]))), squared = 0;
    for (int i = 0; i < 4; i++) {
        to[i] = largest > 0 ? from[i] / largest : i == 3;
        squared += to[i] * to[i];
    }
    for (int i = 0; i < 4; i++)
        to[i] /= sqrt(squared);
}

/* Splits a matrix without shear into rotation and scale. The quaternion comes from its largest component: Shepperd,
 * "Quaternion from Rotation Matrix" (1978). */
static void decompose(const ScreeTransform *matrix, double rotation[4], double scale[3]) {
    DVec3 axes[3];
    for (int i = 0; i < 3; i++) {
        double sign = i == 0 && transform_determinant(matrix) < 0 ? -1 : 1;
        scale[i] = sign * dvec3_length(transform_column(matrix, i));
        axes[i] = dvec3_scale(dvec3_normalize(transform_column(matrix, i)), sign);
    }
    for (int i = 0; i < 3; i++)
        if (scale[i] == 0)
            axes[i] = dvec3_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
    DVec3 x = axes[0], y = axes[1], z = axes[2];
    const double products[4][4] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                                   {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                   {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                   {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    int largest = 3;
    for (int i = 0; i < 3; i++)
        largest = products[i][i] > products[largest][largest] ? i : largest;
    quaternion_normalize(products[largest], rotation);
}

static void store_node(Rig *rig, uint32_t index) {
    const AssetSceneNode *node = &rig->description->nodes.items[index];
    double *translation = rig->stored + rig_value(rig, index, CHANNEL_TRANSLATION);
    double *rotation = rig->stored + rig_value(rig, index, CHANNEL_ROTATION);
    double *scale = rig->stored + rig_value(rig, index, CHANNEL_SCALE);
    if (node->has_matrix) {
        dvec3_store(translation, transform_column(&node->matrix, 3));
        decompose(&node->matrix, rotation, scale);
    } else {
        memcpy(translation, node->translation, sizeof node->translation);
        quaternion_normalize(node->rotation, rotation);
        memcpy(scale, node->scale, sizeof node->scale);
    }
    for (uint32_t i = 0; i < node->weight_count; i++)
        rig->stored[rig->nodes[index].first_weight + i] = node->weights[i];
}

static ScreeResult add_nodes(Rig *rig) {
    size_t count = rig->node_count;
    rig->first_translation = 4 * ALIGN_UP(count, 4);
    rig->first_scale = rig->first_translation + 4 * count;
    rig->value_count = rig->first_scale + 4 * count;
    TRY(ARENA_ALLOCATE(&rig->arena, rig->nodes, count));
    for (uint32_t i = 0; i < count; i++) {
        const AssetSceneNode *node = &rig->description->nodes.items[i];
        rig->nodes[i] = (RigNode){node->parent, node->has_matrix, .first_weight = rig->value_count};
        rig->value_count += node->weight_count;
    }
    rig->value_count = ALIGN_UP(rig->value_count, 4);
    TRY(ARENA_ALLOCATE(&rig->arena, rig->stored, rig->value_count));
    for (uint32_t i = 0; i < count; i++)
        store_node(rig, i);
    for (size_t i = 4 * count + 3; i < rig->first_translation; i += 4)
        rig->stored[i] = 1;
    return SCREE_OK;
}

/* Of channels with one target, the last counts. `claims` has, for each node and path, 1 + the last animation with it.
 */
static ScreeResult add_clip(Rig *rig, uint32_t index, uint32_t (*claims)[CHANNEL_WEIGHTS + 1]) {
    const AssetAnimation *animation = &rig->description->animations.items[index];
    Clip *clip = &rig->clips[index];
    TRY(ARENA_ALLOCATE(&rig->arena, clip->tracks, animation->channel_count));
    for (uint32_t i = animation->channel_count; i-- > 0;) {
        const AssetChannel *channel = &animation->channels[i];
        RigNode *node = &rig->nodes[channel->node];
        node->is_animated = true;
        if (claims[channel->node][channel->path] > index || (node->has_matrix && channel->path != CHANNEL_WEIGHTS))
            continue;
        claims[channel->node][channel->path] = index + 1;
        clip->tracks[clip->track_count++] =
            (Track){.channel = channel, .target = rig_value(rig, channel->node, channel->path)};
    }
    clip_order_tracks(clip);
    return SCREE_OK;
}

static ScreeResult add_clips(Rig *rig) {
    uint32_t (*claims)[CHANNEL_WEIGHTS + 1] = NULL;
    TRY(ARENA_ALLOCATE(&rig->arena, rig->clips, rig->animation_count));
    TRY(ALLOCATE(claims, rig->node_count));
    ScreeResult result = SCREE_OK;
    for (uint32_t i = 0; i < rig->animation_count && result == SCREE_OK; i++)
        result = add_clip(rig, i, claims);
    free(claims);
    return result;
}

static ScreeResult measure_mesh(const PlainMesh *mesh, Arena *arena, RigMesh *out) {
    TRY(plain_mesh_pose_bounds(mesh, arena, &out->pose_bounds));
    TRY(ARENA_ALLOCATE(arena, out->joint_boxes, out->pose_bounds.joint_count));
    double largest = -1;
    for (uint32_t joint = 0; joint < out->pose_bounds.joint_count; joint++) {
        DBox box = out->pose_bounds.joint_boxes[joint];
        out->joint_boxes[joint].extent[0] = -1;
        if (box.min.x > box.max.x)
            continue;
        DVec3 half = dvec3_scale(dvec3_sub(box.max, box.min), 0.5);
        Vec3 center = dvec3_narrow(dvec3_add(dvec3_sub(box.min, mesh->origin), half)), extent = dvec3_narrow(half);
        out->joint_boxes[joint] = (RigBox){{center.x, center.y, center.z}, {extent.x, extent.y, extent.z}};
        out->main_joint = dvec3_length(half) > largest ? joint : out->main_joint;
        largest = fmax(largest, dvec3_length(half));
    }
    return SCREE_OK;
}

static bool is_morphed(const ScreeAsset *asset, const AssetInstance *instance) {
    return instance->node != NO_INDEX && asset->meshes.items[instance->mesh].plain.morph_count;
}

static ScreeResult add_deformer(Rig *rig, const ScreeAsset *asset, uint32_t index) {
    const AssetInstance *instance = &rig->description->instances.items[index];
    RigMesh *boxes = &rig->meshes[instance->mesh];
    RigDeformer deformer = {.instance = index, .mesh = &asset->meshes.items[instance->mesh], .boxes = boxes};
    if (!boxes->joint_boxes)
        TRY(measure_mesh(&deformer.mesh->plain, &rig->arena, boxes));
    if (rig_is_skinned(asset, instance)) {
        deformer.skin = &rig->description->skins.items[instance->skin];
        deformer.joint_count = boxes->pose_bounds.joint_count;
    }
    if (is_morphed(asset, instance)) {
        deformer.weight_count = boxes->pose_bounds.morph_count;
        deformer.first_weight = rig->nodes[instance->node].first_weight;
    }
    rig->deformers[rig->deformer_count++] = deformer;
    rig->deformation_bytes += (12 * (size_t)deformer.joint_count + deformer.weight_count) * sizeof(float);
    return SCREE_OK;
}

static ScreeResult add_instances(Rig *rig, const ScreeAsset *asset) {
    const AssetInstance *instances = rig->description->instances.items;
    size_t posed = 0, deformed = 0;
    for (size_t i = 0; i < rig->description->instances.count; i++) {
        posed += rig_is_skinned(asset, &instances[i]) || instances[i].node != NO_INDEX;
        deformed += rig_is_skinned(asset, &instances[i]) || is_morphed(asset, &instances[i]);
    }
    TRY(ARENA_ALLOCATE(&rig->arena, rig->meshes, deformed ? asset->meshes.count : 0));
    TRY(ARENA_ALLOCATE(&rig->arena, rig->posed, posed));
    TRY(ARENA_ALLOCATE(&rig->arena, rig->deformers, deformed));
    for (uint32_t i = 0; rig->posed_count < posed; i++) {
        bool is_skinned = rig_is_skinned(asset, &instances[i]);
        if (!is_skinned && instances[i].node == NO_INDEX)
            continue;
        rig->posed[rig->posed_count++] = i;
        rig->has_attachments |= !is_skinned;
        if (is_skinned || is_morphed(asset, &instances[i]))
            TRY(add_deformer(rig, asset, i));
    }
    return SCREE_OK;
}

ScreeResult rig_create(const ScreeAsset *asset, Rig **out) {
    const SceneDescription *description = &asset->description;
    TRY(ALLOCATE(*out, 1));
    Rig *rig = *out;
    *rig = (Rig){.description = description,
                 .node_count = (uint32_t)description->nodes.count,
                 .animation_count = (uint32_t)description->animations.count,
                 .has_side_effects = description->lights.count || asset->members.count};
    for (size_t i = 0; i < description->lights.count; i++)
        rig->has_attachments |= description->lights.items[i].node != NO_INDEX;
    for (size_t i = 0; i < description->cameras.count; i++)
        rig->has_attachments |= description->cameras.items[i].node != NO_INDEX;
    TRY(add_nodes(rig));
    TRY(add_clips(rig));
    return add_instances(rig, asset);
}

void rig_destroy(Rig *rig) {
    if (rig)
        arena_free(&rig->arena);
    free(rig);
}
