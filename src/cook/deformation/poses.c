#include "cook/deformation/poses.h"

#include "cook/hash.h"

#define BEND_RADIANS 1.0
#define MAX_SHIFT_STEPS 0x1p40 /* keeps squared distances within a float's range */

/* The model's nodes in one pose. */
typedef struct Poser {
    const SceneDescription *description;
    Arena arena;
    AssetSceneNode *nodes;
    ScreeTransform *worlds;
    bool *is_joint;
    const AssetInstance **instances; /* per mesh */
} Poser;

static void bend_joints(const Poser *poser, uint32_t seed) {
    for (size_t i = 0; i < poser->description->nodes.count; i++) {
        AssetSceneNode *node = &poser->nodes[i];
        if (!poser->is_joint[i])
            continue;
        uint64_t hash = hash_mix(hash_mix(i + 1) + seed);
        DVec3 axis = {(double)(hash & 0xFF) - 127.5, (double)(hash >> 8 & 0xFF) - 127.5,
                      (double)(hash >> 16 & 0xFF) - 127.5};
        axis = dvec3_scale(dvec3_normalize(axis), sin(BEND_RADIANS / 2));
        ScreeTransform bend =
            scree_transform_compose(NULL, (double[]){axis.x, axis.y, axis.z, cos(BEND_RADIANS / 2)}, NULL);
        ScreeTransform local =
            node->has_matrix ? node->matrix : scree_transform_compose(node->translation, node->rotation, node->scale);
        node->matrix = transform_multiply(&local, &bend);
        node->has_matrix = true;
    }
}

/* The value of the last key at or before the time. Poses between keys lie between those at keys. */
static const float *key_at(const AssetChannel *channel, double seconds) {
    size_t key = 0;
    while (key + 1 < channel->key_count && channel->times[key + 1] <= seconds)
        key++;
    return channel->values + (channel->interpolation == INTERPOLATION_CUBIC ? 3 * key + 1 : key) * channel->width;
}

/* Sample `index` is at its share of all animations, laid end to end with equal lengths. */
static void play_clip(const Poser *poser, uint32_t index) {
    double place = (index + 0.5) / CLIP_POSES * (double)poser->description->animations.count, seconds = 0;
    const AssetAnimation *animation = &poser->description->animations.items[(size_t)place];
    for (uint32_t i = 0; i < animation->channel_count; i++)
        seconds = fmax(seconds, animation->channels[i].times[animation->channels[i].key_count - 1]);
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        const AssetChannel *channel = &animation->channels[i];
        AssetSceneNode *node = &poser->nodes[channel->node];
        const float *value = key_at(channel, seconds * (place - floor(place)));
        double *const parts[] = {
            [CHANNEL_TRANSLATION] = node->translation,
            [CHANNEL_ROTATION] = node->rotation,
            [CHANNEL_SCALE] = node->scale,
        };
        if (channel->path == CHANNEL_WEIGHTS)
            node->weights = value;
        for (uint32_t k = 0; channel->path != CHANNEL_WEIGHTS && k < channel->width; k++)
            parts[channel->path][k] = value[k];
    }
}

/* Leaves `out` NULL if the joints have no usable scale. */
static ScreeResult take_joints(const Poser *poser, const AssetSkin *skin, DeformedMesh *mesh, const PoseMatrix **out) {
    double scale = 0;
    DVec3 anchor = {0};
    for (uint32_t joint = 0; joint < mesh->joint_count; joint++) {
        if (!mesh->is_joint_used[joint])
            continue;
        ScreeTransform world = description_joint_world(skin, joint, poser->worlds);
        anchor = transform_point(&world, mesh->grid_origin);
        if (!transform_is_finite(&world) || !isfinite(dvec3_length(anchor)))
            return SCREE_OK;
        for (int column = 0; column < 3; column++)
            scale = fmax(scale, dvec3_length(transform_column(&world, column)));
    }
    if (!isnormal(scale))
        return SCREE_OK;
    PoseMatrix *joints = NULL;
    TRY(ARENA_ALLOCATE(&mesh->arena, joints, mesh->joint_count));
    for (uint32_t joint = 0; joint < mesh->joint_count; joint++) {
        ScreeTransform world = description_joint_world(skin, joint, poser->worlds);
        double shift[3];
        dvec3_store(shift, dvec3_sub(transform_point(&world, mesh->grid_origin), anchor));
        for (int row = 0; mesh->is_joint_used[joint] && row < 3; row++) {
            for (int column = 0; column < 3; column++)
                joints[joint].rows[row][column] = (float)(world.rows[row][column] / scale);
            double steps = shift[row] / scale / mesh->grid_step;
            joints[joint].rows[row][3] = (float)CLAMP(steps, -MAX_SHIFT_STEPS, MAX_SHIFT_STEPS);
        }
    }
    *out = joints;
    return SCREE_OK;
}

/* Scales weights above 1 down, as the renderer scales errors up for them. Leaves `out` NULL if all are 0. */
static ScreeResult take_weights(const AssetSceneNode *node, DeformedMesh *mesh, const float **out) {
    uint32_t count = MIN(node->weight_count, mesh->plain.morph_count);
    float largest = 0, *weights = NULL;
    for (uint32_t i = 0; i < count; i++)
        largest = fmaxf(largest, fabsf(node->weights[i]));
    if (largest == 0)
        return SCREE_OK;
    TRY(ARENA_ALLOCATE(&mesh->arena, weights, mesh->plain.morph_count));
    for (uint32_t i = 0; i < count; i++)
        weights[i] = node->weights[i] / fmaxf(largest, 1);
    *out = weights;
    return SCREE_OK;
}

static bool are_same(const void *a, const void *b, size_t bytes) {
    return a && b ? memcmp(a, b, bytes) == 0 : a == b;
}

static ScreeResult add_pose(const Poser *poser, const AssetInstance *instance, DeformedMesh *mesh) {
    SamplePose pose = {.target = NO_INDEX};
    if (instance->skin != NO_INDEX)
        TRY(take_joints(poser, &poser->description->skins.items[instance->skin], mesh, &pose.joints));
    if (instance->node != NO_INDEX)
        TRY(take_weights(&poser->nodes[instance->node], mesh, &pose.weights));
    bool is_new = pose.joints || pose.weights;
    for (size_t i = 0; is_new && i < mesh->poses.count; i++)
        is_new = !are_same(pose.joints, mesh->poses.items[i].joints, mesh->joint_count * sizeof *pose.joints) ||
                 !are_same(pose.weights, mesh->poses.items[i].weights, mesh->plain.morph_count * sizeof *pose.weights);
    return is_new ? ARRAY_PUSH(mesh->poses, pose) : SCREE_OK;
}

static ScreeResult mix_joints(DeformedMesh *mesh) {
    uint32_t count = 0;
    for (size_t i = 0; i < mesh->poses.count; i++)
        count += mesh->poses.items[i].joints != NULL;
    if (count)
        TRY(ARENA_ALLOCATE(&mesh->arena, mesh->mixes, mesh->joint_count));
    for (size_t i = 0; i < mesh->poses.count; i++) {
        const PoseMatrix *joints = mesh->poses.items[i].joints;
        for (uint32_t joint = 0; joints && joint < mesh->joint_count; joint++)
            for (uint32_t k = 0; k < POSE_ATTRIBUTES; k++)
                for (uint32_t cell = 0; cell < 12; cell++)
                    mesh->mixes[joint].rows[k][cell % 4] += random_sign(hash_mix(~i), k, cell / 4) *
                                                            joints[joint].rows[cell / 4][cell % 4] /
                                                            sqrtf((float)count);
    }
    return SCREE_OK;
}

static ScreeResult finish_poses(DeformedMesh *mesh) {
    mesh->rig_pose_count = (uint32_t)mesh->poses.count;
    for (uint32_t target = 0; target < mesh->plain.morph_count; target++)
        if (mesh->plain.morphs[target].positions)
            TRY(ARRAY_PUSH(mesh->poses, (SamplePose){.target = target}));
    return mix_joints(mesh);
}

static ScreeResult begin_posing(Poser *poser, uint32_t mesh_count) {
    const SceneDescription *description = poser->description;
    TRY(ARENA_ALLOCATE(&poser->arena, poser->nodes, description->nodes.count));
    TRY(ARENA_ALLOCATE(&poser->arena, poser->worlds, description->nodes.count));
    TRY(ARENA_ALLOCATE(&poser->arena, poser->is_joint, description->nodes.count));
    TRY(ARENA_ALLOCATE(&poser->arena, poser->instances, mesh_count));
    for (size_t i = 0; i < description->skins.count; i++)
        for (uint32_t joint = 0; joint < description->skins.items[i].joint_count; joint++)
            poser->is_joint[description->skins.items[i].joints[joint]] = true;
    for (size_t i = 0; i < description->instances.count; i++) {
        const AssetInstance *instance = &description->instances.items[i], **first = &poser->instances[instance->mesh];
        if (!*first || ((*first)->skin == NO_INDEX && instance->skin != NO_INDEX))
            *first = instance;
    }
    return SCREE_OK;
}

static ScreeResult sample(Poser *poser, const Body *bodies, uint32_t count) {
    const SceneDescription *description = poser->description;
    TRY(begin_posing(poser, count));
    uint32_t stored = BENT_POSES + (description->animations.count ? CLIP_POSES : 0);
    for (uint32_t pose = 0; pose <= stored; pose++) {
        for (size_t i = 0; i < description->nodes.count; i++)
            poser->nodes[i] = description->nodes.items[i];
        if (pose < BENT_POSES)
            bend_joints(poser, pose);
        else if (pose < stored)
            play_clip(poser, pose - BENT_POSES);
        description_world_transforms(poser->nodes, description->nodes.count, poser->worlds);
        for (uint32_t i = 0; i < count; i++)
            if (bodies[i].deformed && poser->instances[i])
                TRY(add_pose(poser, poser->instances[i], bodies[i].deformed));
    }
    for (uint32_t i = 0; i < count; i++)
        if (bodies[i].deformed)
            TRY(finish_poses(bodies[i].deformed));
    return SCREE_OK;
}

ScreeResult poses_sample(const SceneDescription *description, const Body *bodies, uint32_t count) {
    bool has_any = false;
    for (uint32_t i = 0; i < count; i++)
        has_any |= bodies[i].deformed != NULL;
    Poser poser = {.description = description};
    ScreeResult result = has_any ? sample(&poser, bodies, count) : SCREE_OK;
    arena_free(&poser.arena);
    return result;
}
