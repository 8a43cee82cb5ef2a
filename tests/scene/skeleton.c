#include "skeleton.h"

#include "cook/cook.h"
#include "support/shapes.h"

#include <stdio.h>
#include <string.h>

static float *random_floats(Random *random, Arena *arena, size_t count, double low, double high) {
    float *values = arena_allocate(arena, count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)random_between(random, low, high);
    return values;
}

static void add_nodes(Random *random, SkeletonDesc desc, SceneDescription *description) {
    for (uint32_t i = 0; i < desc.node_count; i++) {
        char name[32];
        snprintf(name, sizeof name, "joint %u", i);
        AssetSceneNode node = {i ? random_below(random, i) : NO_INDEX, .name = arena_string(&description->arena, name)};
        for (int axis = 0; axis < 4; axis++)
            node.rotation[axis] = random_between(random, -1, 1);
        for (int axis = 0; axis < 3; axis++) {
            node.translation[axis] = random_between(random, -1, 1);
            node.scale[axis] = random_between(random, 0.8, 1.2);
        }
        node.parent = i > 1 ? MAX(node.parent, 1) : node.parent;
        if (i == 1) {
            node.scale[1] *= -1;
            dvec3_store(node.translation, desc.offset);
            node.matrix = scree_transform_compose(node.translation, node.rotation, node.scale);
            node.has_matrix = true;
        }
        if (i == SKELETON_MORPHED_NODE) {
            node.weight_count = SKELETON_MORPHS;
            node.weights = random_floats(random, &description->arena, SKELETON_MORPHS, 0, 1);
        }
        assert_ok(ARRAY_PUSH(description->nodes, node));
    }
}

/* Half of the channels have equal times. Keys of rotations are far apart, and of any length. */
static AssetChannel random_channel(Random *random, Arena *arena, uint32_t node, ChannelPath path) {
    bool is_common = random_below(random, 2);
    AssetChannel channel = {node, path, random_below(random, 2) ? INTERPOLATION_LINEAR : random_below(random, 3),
                            is_common ? 5 : 1 + random_below(random, 6), path == CHANNEL_ROTATION ? 4 : 3};
    float *times = random_floats(random, arena, channel.key_count, 0, 0.5);
    for (uint32_t key = 0; key < channel.key_count; key++)
        times[key] = 0.5F * (float)key + (is_common ? 0 : times[key]);
    channel.times = times;
    channel.values =
        random_floats(random, arena, (size_t)12 * channel.key_count, path == CHANNEL_SCALE ? 0.8 : -1, 1.2);
    return channel;
}

static void add_animation(Random *random, SceneDescription *description, const char *name) {
    AssetChannel *channels = arena_allocate(&description->arena, 4 * description->nodes.count, sizeof *channels);
    uint32_t count = 0;
    for (uint32_t node = 0; node < description->nodes.count; node++)
        for (ChannelPath path = 0; path <= CHANNEL_WEIGHTS && node != 1; path++)
            if (path == CHANNEL_WEIGHTS ? node == SKELETON_MORPHED_NODE : random_below(random, 3))
                channels[count++] = random_channel(random, &description->arena, node, path);
    assert_ok(ARRAY_PUSH(description->animations, (AssetAnimation){name, count, channels}));
}

static void add_skin(Random *random, SkeletonDesc desc, SceneDescription *description, PlainMesh *mesh) {
    uint32_t *joints = arena_allocate(&description->arena, desc.node_count, sizeof *joints);
    ScreeTransform *binds = arena_allocate(&description->arena, desc.node_count, sizeof *binds);
    for (uint32_t i = 0; i < desc.node_count; i++) {
        joints[i] = desc.node_count - 1 - i;
        binds[i] = scree_transform_compose((double[]){desc.offset.x + i * 0.01, desc.offset.y, desc.offset.z},
                                           (double[]){random_between(random, -1, 1), 0.3, 0, 1}, NULL);
        binds[i] = transform_invert(&binds[i]);
    }
    assert_ok(ARRAY_PUSH(description->skins, (AssetSkin){desc.node_count, joints, binds}));
    mesh->origin = dvec3_add(mesh->origin, desc.offset);
    mesh->joints = memory_allocate(mesh->vertex_count, sizeof *mesh->joints);
    mesh->weights = memory_allocate(mesh->vertex_count, sizeof *mesh->weights);
    mesh->morphs = memory_allocate(SKELETON_MORPHS, sizeof *mesh->morphs);
    mesh->morph_count = SKELETON_MORPHS;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        for (int i = 0; i < 3; i++) {
            mesh->joints[vertex][i] = (uint16_t)random_below(random, desc.node_count - 1); /* not the far root */
            mesh->weights[vertex][i] = i ? 0.25F : 0.5F;
        }
    for (MorphTarget *target = mesh->morphs; target < mesh->morphs + SKELETON_MORPHS; target++) {
        target->positions = memory_allocate(mesh->vertex_count, sizeof(Vec3));
        for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
            target->positions[vertex] = (Vec3){(float)random_between(random, -0.1, 0.4), 0.1F, 0};
    }
}

ScreeAsset *skeleton_make(SkeletonDesc desc) {
    Random random = {desc.node_count};
    Shape shape = shape_cube(1);
    ScreeMeshDesc cube = shape_desc(&shape);
    Source source, prop;
    assert_ok(source_from_mesh(&cube, NULL, NULL, &source));
    assert_ok(source_from_mesh(&cube, NULL, NULL, &prop));
    shape_free(&shape);
    SceneDescription *description = &source.description;
    add_nodes(&random, desc, description);
    add_skin(&random, desc, description, source.meshes.items);
    static const char *const NAMES[SKELETON_ANIMATIONS] = {"walk", "run", "wave"};
    for (int i = 0; i < SKELETON_ANIMATIONS; i++)
        add_animation(&random, description, NAMES[i]);
    description->instances.items->node = SKELETON_MORPHED_NODE;
    description->instances.items->skin = 0;
    if (desc.has_prop) {
        assert_ok(ARRAY_PUSH(source.meshes, prop.meshes.items[--prop.meshes.count]));
        ScreeTransform identity = scree_transform_compose(NULL, NULL, NULL);
        assert_ok(ARRAY_PUSH(description->instances, (AssetInstance){identity, 1, desc.node_count - 1, NO_INDEX}));
    }
    source_free(&prop);
    ScreeAsset *asset = NULL;
    assert_ok(cook_source(&source, &(ScreeCookDesc){.threads = 1}, &asset));
    return asset;
}

static double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

static void normalize(double *quaternion) {
    double length = sqrt(dot(quaternion, quaternion));
    for (int i = 0; i < 4; i++)
        quaternion[i] /= length;
}

static void slerp(double *from, double *to, double t, double *out) {
    normalize(from);
    normalize(to);
    double angle = acos(fabs(dot(from, to))), sign = dot(from, to) < 0 ? -1 : 1;
    for (int i = 0; i < 4; i++)
        out[i] = (sin((1 - t) * angle) * from[i] + sign * sin(t * angle) * to[i]) / sin(angle);
}

static void sample_channel(const AssetChannel *channel, double seconds, double *out) {
    size_t key = 0, width = channel->width, stride = channel->interpolation == INTERPOLATION_CUBIC ? 3 * width : width;
    while (key + 1 < channel->key_count && channel->times[key + 1] <= seconds)
        key++;
    const float *at = channel->values + key * stride + (stride > width ? width : 0), *next = at + stride;
    for (size_t i = 0; i < width; i++)
        out[i] = at[i];
    if (key + 1 == channel->key_count || seconds <= channel->times[key] || channel->interpolation == INTERPOLATION_STEP)
        return;
    double span = (double)channel->times[key + 1] - channel->times[key], t = (seconds - channel->times[key]) / span;
    for (size_t i = 0; i < width; i++)
        out[i] = stride == width ? at[i] + t * ((double)next[i] - at[i])
                                 : (2 * t * t * t - 3 * t * t + 1) * at[i] + (3 * t * t - 2 * t * t * t) * next[i] +
                                       span * (t * t * t - 2 * t * t + t) * at[width + i] +
                                       span * (t * t * t - t * t) * (next - width)[i];
    if (stride == width && channel->path == CHANNEL_ROTATION)
        slerp((double[]){at[0], at[1], at[2], at[3]}, (double[]){next[0], next[1], next[2], next[3]}, t, out);
}

static void sample_clip(const SceneDescription *description, const ScreeClip *clip, ReferencePose *out) {
    memcpy(out->nodes, description->nodes.items, description->nodes.count * sizeof *out->nodes);
    for (int i = 0; i < SKELETON_MORPHS; i++)
        out->weights[i] = out->nodes[SKELETON_MORPHED_NODE].weights[i];
    if (clip->animation == SCREE_STORED_POSE)
        return;
    const AssetAnimation *animation = &description->animations.items[clip->animation];
    for (const AssetChannel *channel = animation->channels; channel < animation->channels + animation->channel_count;
         channel++) {
        AssetSceneNode *node = &out->nodes[channel->node];
        double *targets[] = {node->translation, node->rotation, node->scale, out->weights};
        sample_channel(channel, clip->seconds, targets[channel->path]);
    }
}

static void add_scaled(double *to, const double *from, int count, double weight) {
    for (int i = 0; i < count; i++)
        to[i] += weight * from[i];
}

static void add_clip(const SceneDescription *description, const ScreeClip *clip, double weight, ReferencePose *sum) {
    static ReferencePose one;
    sample_clip(description, clip, &one);
    add_scaled(sum->weights, one.weights, SKELETON_MORPHS, weight);
    for (size_t i = 0; i < description->nodes.count; i++) {
        AssetSceneNode *to = &sum->nodes[i], *from = &one.nodes[i];
        normalize(from->rotation);
        add_scaled(to->rotation, from->rotation, 4, dot(to->rotation, from->rotation) < 0 ? -weight : weight);
        add_scaled(to->translation, from->translation, 3, weight);
        add_scaled(to->scale, from->scale, 3, weight);
    }
}

static void edit_node(const ScreeJointEdit *edit, ReferencePose *pose) {
    AssetSceneNode *node = &pose->nodes[edit->joint];
    for (int i = 0; i < 3; i++) {
        if (edit->translation)
            node->translation[i] = edit->translation[i] + edit->is_relative * node->translation[i];
        if (edit->scale)
            node->scale[i] = edit->is_relative ? node->scale[i] * edit->scale[i] : edit->scale[i];
        if (edit->morph_weights)
            pose->weights[i] = edit->morph_weights[i] + edit->is_relative * pose->weights[i];
    }
    const double *a = edit->is_relative ? node->rotation : (double[]){0, 0, 0, 1}, *b = edit->rotation;
    if (!b)
        return;
    double product[4] = {
        a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1], a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
        a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3], a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]};
    memcpy(node->rotation, product, sizeof product);
}

void reference_pose(const ScreeAsset *asset, const ScreeModelPose *desc, ReferencePose *out) {
    const SceneDescription *description = &asset->description;
    memset(out, 0, sizeof *out);
    for (size_t i = 0; i < description->nodes.count; i++) {
        const AssetSceneNode *stored = &description->nodes.items[i];
        out->nodes[i] = (AssetSceneNode){stored->parent, stored->has_matrix, stored->matrix};
    }
    double total = 0;
    for (uint32_t i = 0; i < desc->clip_count; i++)
        total += desc->clips[i].weight;
    for (uint32_t i = 0; i < desc->clip_count; i++)
        add_clip(description, &desc->clips[i], desc->clips[i].weight / fmax(total, 1), out);
    add_clip(description, &(ScreeClip){SCREE_STORED_POSE}, fmax(1 - total, 0), out);
    for (uint32_t i = 0; i < desc->edit_count; i++)
        edit_node(&desc->edits[i], out);
    description_world_transforms(out->nodes, description->nodes.count, out->worlds);
}

DVec3 reference_vertex(const ScreeAsset *asset, const ReferencePose *pose, uint32_t vertex) {
    const PlainMesh *mesh = &asset->meshes.items->plain;
    DVec3 point = dvec3_add(mesh->origin, vec3_widen(mesh->positions[vertex])), sum = {0};
    for (int i = 0; i < SKELETON_MORPHS; i++)
        point = dvec3_add(point, dvec3_scale(vec3_widen(mesh->morphs[i].positions[vertex]), pose->weights[i]));
    for (int i = 0; i < MESH_MAX_INFLUENCES; i++) {
        ScreeTransform joint =
            description_joint_world(asset->description.skins.items, mesh->joints[vertex][i], pose->worlds);
        sum = dvec3_add(sum, dvec3_scale(transform_point(&joint, point), mesh->weights[vertex][i]));
    }
    return sum;
}
