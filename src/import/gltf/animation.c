/* Animations. A channel that cannot be played is skipped. */
#include "import/gltf/accessor.h"

typedef struct Target {
    uint32_t node; /* NO_INDEX for anything but a node's pose or weights */
    ChannelPath path;
} Target;

/* KHR_animation_pointer can name the same targets, as in "/nodes/3/rotation", and many that we cannot animate. */
static ScreeResult find_target(const Gltf *gltf, const Json *channel, Target *out) {
    static const char *const path_names[] = {[CHANNEL_TRANSLATION] = "translation",
                                             [CHANNEL_ROTATION] = "rotation",
                                             [CHANNEL_SCALE] = "scale",
                                             [CHANNEL_WEIGHTS] = "weights"};
    const Json *target = field_get(channel, "target");
    const char *path = field_text(target, "path");
    const char *pointer = field_text(field_extension(target, "KHR_animation_pointer"), "pointer");
    const char *digits = name_after(pointer, "/nodes/");
    TRY(field_index(target, "node", gltf->nodes.count, &out->node));
    if (digits && *digits >= '0' && *digits <= '9') {
        char *rest = NULL;
        unsigned long long node = strtoull(digits, &rest, 10);
        if (node >= gltf->nodes.count)
            return FAIL(SCREE_ERROR_FORMAT, "%.200s is out of range: there are %zu", pointer, gltf->nodes.count);
        out->node = (uint32_t)node;
        path = name_after(rest, "/");
    }
    for (out->path = CHANNEL_TRANSLATION; out->path <= CHANNEL_WEIGHTS; out->path++)
        if (name_is(path, path_names[out->path]))
            return SCREE_OK;
    out->node = NO_INDEX;
    if (*pointer && gltf->requires_pointers)
        return FAIL(SCREE_ERROR_UNSUPPORTED, "the required extension KHR_animation_pointer is not supported for %.200s",
                    pointer);
    return SCREE_OK;
}

static ScreeResult mark_targets(Gltf *gltf, const Json *animation) {
    const Json *channels = NULL;
    TRY(field_list(animation, "channels", &channels));
    for (size_t i = 0; i < json_count(channels); i++) {
        Target target;
        TRY(gltf_within("channel", i, find_target(gltf, json_at(channels, i), &target)));
        if (target.node != NO_INDEX)
            gltf->nodes.items[target.node].moves = true;
    }
    return SCREE_OK;
}

ScreeResult gltf_mark_animated(Gltf *gltf) {
    for (size_t i = 0; i < json_count(gltf->json.animations); i++)
        TRY(gltf_within("animation", i, mark_targets(gltf, json_at(gltf->json.animations, i))));
    return SCREE_OK;
}

static ScreeResult copy_keys(Gltf *gltf, const GltfAccessor *accessor, const float **out) {
    size_t count = (size_t)accessor->count * accessor->width;
    float *values = NULL;
    TRY(gltf_hold(gltf, count * sizeof *values, "keeping its animations"));
    TRY(ARENA_ALLOCATE(&gltf->source->description.arena, values, count));
    gltf_floats(accessor, values);
    *out = values;
    return SCREE_OK;
}

static bool keys_can_play(const AssetChannel *channel, size_t value_count) {
    for (uint32_t i = 0; i < channel->key_count; i++)
        if (!isfinite(channel->times[i]) || (i && channel->times[i] < channel->times[i - 1]))
            return false;
    for (size_t i = 0; i < value_count; i++)
        if (!isfinite(channel->values[i]))
            return false;
    return true;
}

/* Sets `fault` if the accessors are well formed but their keyframes are not a valid curve. */
static ScreeResult read_sampler(Gltf *gltf, const Json *json, AssetChannel *channel, const char **fault) {
    static const char *const names[] = {
        [INTERPOLATION_LINEAR] = "LINEAR", [INTERPOLATION_STEP] = "STEP", [INTERPOLATION_CUBIC] = "CUBICSPLINE", NULL};
    uint32_t interpolation = INTERPOLATION_LINEAR;
    GltfAccessor times, values;
    TRY(field_choice(json, "interpolation", names, &interpolation));
    TRY(gltf_accessor(gltf, json, "input", 1, &times));
    TRY(gltf_accessor(gltf, json, "output", 0, &values));
    channel->interpolation = (Interpolation)interpolation;
    channel->key_count = times.count;
    uint64_t value_count = (uint64_t)values.count * values.width;
    if (!times.count ||
        value_count != (uint64_t)times.count * channel->width * (interpolation == INTERPOLATION_CUBIC ? 3 : 1)) {
        *fault = "have no keys, or not a value for each";
        return SCREE_OK;
    }
    TRY(copy_keys(gltf, &times, &channel->times));
    TRY(copy_keys(gltf, &values, &channel->values));
    if (!keys_can_play(channel, value_count))
        *fault = "go back in time or are not finite";
    return SCREE_OK;
}

/* A channel that cannot be played sets `fault`: the model is still worth showing without it. */
static ScreeResult read_channel(Gltf *gltf, const Json *json, const Json *samplers, AssetChannel *channel,
                                const char **fault) {
    Target target;
    TRY(find_target(gltf, json, &target));
    if (target.node == NO_INDEX) {
        *fault = field_extension(field_get(json, "target"), "KHR_animation_pointer")
                     ? "use KHR_animation_pointer for something other than a node's pose or weights"
                     : "target something other than a node's pose or weights";
        return SCREE_OK;
    }
    uint32_t sampler = 0;
    TRY(field_required_index(json, "sampler", json_count(samplers), &sampler));
    const GltfNode *node = &gltf->nodes.items[target.node];
    ChannelPath path = target.path;
    const uint32_t widths[] = {[CHANNEL_TRANSLATION] = 3,
                               [CHANNEL_ROTATION] = 4,
                               [CHANNEL_SCALE] = 3,
                               [CHANNEL_WEIGHTS] = node->pose.weight_count};
    *channel = (AssetChannel){.node = node->scene_node, .path = path, .width = widths[path]};
    if (path == CHANNEL_WEIGHTS ? !channel->width : node->pose.has_matrix) {
        *fault = "morph a node without targets, or move one that has a matrix";
        return SCREE_OK;
    }
    if (path == CHANNEL_WEIGHTS && gltf->meshes[node->mesh].morphs_surface)
        gltf_warn(gltf, "animations do not morph UVs or vertex colours");
    return read_sampler(gltf, json_at(samplers, sampler), channel, fault);
}

static ScreeResult read_animation(Gltf *gltf, const Json *json) {
    SceneDescription *description = &gltf->source->description;
    const Json *list = field_get(json, "channels"), *samplers = field_get(json, "samplers");
    AssetChannel *channels = NULL;
    TRY(ARENA_ALLOCATE(&description->arena, channels, json_count(list)));
    uint32_t count = 0;
    for (size_t i = 0; i < json_count(list); i++) {
        const char *fault = NULL;
        TRY(gltf_within("channel", i, read_channel(gltf, json_at(list, i), samplers, &channels[count], &fault)));
        if (fault)
            gltf_warn(gltf, "skipped animation channels that %s", fault);
        else
            count++;
    }
    const char *name = arena_string(&description->arena, field_text(json, "name"));
    return name ? ARRAY_PUSH(description->animations, (AssetAnimation){name, count, channels}) : SCREE_ERROR_MEMORY;
}

ScreeResult gltf_read_animations(Gltf *gltf) {
    for (size_t i = 0; i < json_count(gltf->json.animations); i++)
        TRY(gltf_within("animation", i, read_animation(gltf, json_at(gltf->json.animations, i))));
    return SCREE_OK;
}
