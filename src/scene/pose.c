#include "scene/pose.h"

#include "scene/animation.h"

static bool is_skinned(const ScreeAsset *asset, const AssetInstance *instance) {
    const PlainMesh *mesh = &asset->meshes.items[instance->mesh].plain;
    return instance->skin != NO_INDEX && mesh->triangle_count && mesh->joints;
}

static bool is_posed(const ScreeAsset *asset, const AssetInstance *instance) {
    return instance->node != NO_INDEX || is_skinned(asset, instance);
}

static ScreeResult list_instances(const ScreeAsset *asset, Arena *arena, ModelPose *pose) {
    const SceneDescription *description = &asset->description;
    size_t count = 0;
    for (size_t i = 0; i < description->instances.count; i++)
        count += is_posed(asset, &description->instances.items[i]);
    TRY(ARENA_ALLOCATE(arena, pose->instances, count));
    for (uint32_t i = 0; pose->instance_count < count; i++) {
        const AssetInstance *instance = &description->instances.items[i];
        if (!is_posed(asset, instance))
            continue;
        PosedInstance *posed = &pose->instances[pose->instance_count++];
        posed->index = i;
        if (is_skinned(asset, instance)) {
            posed->deformation.joint_count = pose->pose_bounds[instance->mesh].joint_count;
            TRY(ARENA_ALLOCATE(arena, posed->joints, posed->deformation.joint_count));
            posed->deformation.joints = posed->joints;
        }
        if (instance->node != NO_INDEX && asset->meshes.items[instance->mesh].plain.morph_count) {
            posed->deformation.weight_count = asset->meshes.items[instance->mesh].plain.morph_count;
            TRY(ARENA_ALLOCATE(arena, posed->weights, posed->deformation.weight_count));
            posed->deformation.weights = posed->weights;
        }
    }
    return SCREE_OK;
}

ScreeResult pose_create(const ScreeAsset *asset, Arena *arena, ModelPose *out) {
    const SceneDescription *description = &asset->description;
    TRY(ARENA_ALLOCATE(arena, out->nodes, description->nodes.count));
    TRY(ARENA_ALLOCATE(arena, out->worlds, description->nodes.count));
    TRY(ARENA_ALLOCATE(arena, out->weights, description->nodes.count));
    TRY(ARENA_ALLOCATE(arena, out->joints, description->skins.count));
    TRY(ARENA_ALLOCATE(arena, out->pose_bounds, asset->meshes.count));
    for (size_t i = 0; i < description->nodes.count; i++)
        TRY(ARENA_ALLOCATE(arena, out->weights[i], description->nodes.items[i].weight_count));
    for (size_t i = 0; i < description->skins.count; i++)
        TRY(ARENA_ALLOCATE(arena, out->joints[i], description->skins.items[i].joint_count));
    for (size_t i = 0; i < asset->meshes.count; i++)
        TRY(plain_mesh_pose_bounds(&asset->meshes.items[i].plain, arena, &out->pose_bounds[i]));
    TRY(list_instances(asset, arena, out));
    pose_set(out, asset, NULL, 0);
    return SCREE_OK;
}

static double box_reach(DBox box) {
    return dvec3_length((DVec3){fmax(-box.min.x, box.max.x), fmax(-box.min.y, box.max.y), fmax(-box.min.z, box.max.z)});
}

/* A skinned vertex is a convex combination of its positions under each joint, so it lies in the union of the joints'
 * transformed boxes. */
static void deform(const AssetMesh *mesh, const PoseBounds *pose_bounds, const ScreeTransform *joints,
                   PosedInstance *posed) {
    Deformation *deformation = &posed->deformation;
    DBox morphs = {0};
    for (uint32_t i = 0; i < deformation->weight_count; i++)
        morphs = dbox_sum(morphs, pose_bounds_morph(pose_bounds, i, deformation->weights[i]));
    DBox bounds = deformation->joints ? dbox_empty() : dbox_sum(mesh->bounds, morphs);
    for (uint32_t i = 0; i < deformation->joint_count; i++) {
        if (pose_bounds->joint_boxes[i].min.x > pose_bounds->joint_boxes[i].max.x)
            continue;
        bounds = dbox_union(bounds, transform_box(&joints[i], dbox_sum(pose_bounds->joint_boxes[i], morphs)));
        deformation->is_mirrored = transform_determinant(&joints[i]) < 0;
    }
    bool is_finite = isfinite(dvec3_length(dvec3_sub(bounds.max, bounds.min)));
    deformation->bounds = is_finite ? bounds : dbox_empty();
    deformation->drift = is_finite && deformation->joints ? dvec3_sub(bounds.min, mesh->bounds.min) : (DVec3){0};
    double reach = deformation->joints ? 0 : box_reach(morphs), drift[3], shift[3];
    dvec3_store(drift, deformation->drift);
    for (uint32_t i = 0; i < deformation->joint_count; i++) {
        ScreeTransform moved = joints[i], linear = joints[i];
        for (int axis = 0; axis < 3; axis++)
            moved.rows[axis][axis] -= 1, moved.rows[axis][3] -= drift[axis], linear.rows[axis][3] = 0;
        dvec3_store(shift, transform_point(&moved, mesh->plain.origin));
        for (int axis = 0; axis < 3; axis++)
            for (int column = 0; column < 4; column++)
                posed->joints[i].rows[axis][column] = (float)(column < 3 ? linear.rows[axis][column] : shift[axis]);
        if (pose_bounds->joint_boxes[i].min.x <= pose_bounds->joint_boxes[i].max.x)
            reach = fmax(reach, box_reach(dbox_sum(transform_box(&moved, pose_bounds->joint_boxes[i]),
                                                   transform_box(&linear, morphs))));
    }
    deformation->max_displacement = is_finite ? (float)reach : 0;
}

static void animate_nodes(ModelPose *pose, const SceneDescription *description, const AssetAnimation *animation,
                          double seconds) {
    for (size_t i = 0; i < description->nodes.count; i++) {
        const AssetSceneNode *stored = &description->nodes.items[i];
        pose->nodes[i] = *stored;
        for (uint32_t target = 0; target < stored->weight_count; target++)
            pose->weights[i][target] = stored->weights[target];
    }
    for (uint32_t i = 0; animation && i < animation->channel_count; i++) {
        const AssetChannel *channel = &animation->channels[i];
        AssetSceneNode *node = &pose->nodes[channel->node];
        double *targets[] = {
            [CHANNEL_TRANSLATION] = node->translation,
            [CHANNEL_ROTATION] = node->rotation,
            [CHANNEL_SCALE] = node->scale,
            [CHANNEL_WEIGHTS] = pose->weights[channel->node],
        };
        animation_sample(channel, seconds, targets[channel->path]);
    }
}

void pose_set(ModelPose *pose, const ScreeAsset *asset, const AssetAnimation *animation, double seconds) {
    const SceneDescription *description = &asset->description;
    animate_nodes(pose, description, animation, seconds);
    description_world_transforms(pose->nodes, description->nodes.count, pose->worlds);
    for (size_t i = 0; i < description->skins.count; i++) {
        const AssetSkin *skin = &description->skins.items[i];
        for (uint32_t joint = 0; joint < skin->joint_count; joint++)
            pose->joints[i][joint] = description_joint_world(skin, joint, pose->worlds);
    }
    for (uint32_t i = 0; i < pose->instance_count; i++) {
        PosedInstance *posed = &pose->instances[i];
        const AssetInstance *instance = &description->instances.items[posed->index];
        for (uint32_t target = 0; target < posed->deformation.weight_count; target++)
            posed->weights[target] = (float)pose->weights[instance->node][target];
        deform(&asset->meshes.items[instance->mesh], &pose->pose_bounds[instance->mesh],
               posed->joints ? pose->joints[instance->skin] : NULL, posed);
    }
}

ScreeTransform pose_instance_transform(const ModelPose *pose, const ScreeAsset *asset, uint32_t index) {
    const AssetInstance *instance = &asset->description.instances.items[index];
    return is_skinned(asset, instance) ? scree_transform_compose(NULL, NULL, NULL)
                                       : description_instance_world(instance, pose->worlds);
}
