#include "support/posing.h"

/* Number `i` of a key's value. Part -1 is its in-tangent, and part 1 its out-tangent. */
static double key_number(const AssetChannel *channel, size_t key, int part, uint32_t i) {
    size_t row = channel->interpolation == INTERPOLATION_CUBIC ? 3 * key + (size_t)(1 + part) : key;
    return channel->values[row * channel->width + i];
}

static void sample_channel(const AssetChannel *channel, double seconds, double *out) {
    uint32_t key = 0;
    while (key + 1 < channel->key_count && channel->times[key + 1] <= seconds)
        key++;
    uint32_t next = MIN(key + 1, channel->key_count - 1);
    double span = channel->times[next] - channel->times[key], cosine = 0;
    double t =
        span > 0 && channel->interpolation != INTERPOLATION_STEP ? fmax(seconds - channel->times[key], 0) / span : 0;
    bool is_cubic = channel->interpolation == INTERPOLATION_CUBIC;
    double to = is_cubic ? t * t * (3 - 2 * t) : t, from = 1 - to;
    if (channel->path == CHANNEL_ROTATION && !is_cubic) {
        for (uint32_t i = 0; i < 4; i++)
            cosine += key_number(channel, key, 0, i) * key_number(channel, next, 0, i);
        double angle = acos(fmin(fabs(cosine), 1 - 1e-12));
        from = sin(angle * (1 - t)) / sin(angle);
        to = copysign(sin(angle * t) / sin(angle), cosine);
    }
    for (uint32_t i = 0; i < channel->width; i++) {
        out[i] = from * key_number(channel, key, 0, i) + to * key_number(channel, next, 0, i);
        if (is_cubic)
            out[i] +=
                span * t * (1 - t) * ((1 - t) * key_number(channel, key, 1, i) - t * key_number(channel, next, -1, i));
    }
}

ScreeResult posing_create(const SceneDescription *description, const AssetAnimation *animation, double seconds,
                          Posing *out) {
    *out = (Posing){.description = description};
    TRY(ARENA_ALLOCATE(&out->arena, out->nodes, description->nodes.count));
    TRY(ARENA_ALLOCATE(&out->arena, out->weights, description->nodes.count));
    TRY(ARENA_ALLOCATE(&out->arena, out->worlds, description->nodes.count));
    for (size_t i = 0; i < description->nodes.count; i++) {
        out->nodes[i] = description->nodes.items[i];
        TRY(ARENA_ALLOCATE(&out->arena, out->weights[i], out->nodes[i].weight_count));
        for (uint32_t target = 0; target < out->nodes[i].weight_count; target++)
            out->weights[i][target] = out->nodes[i].weights[target];
    }
    for (uint32_t i = 0; animation && i < animation->channel_count; i++) {
        const AssetChannel *channel = &animation->channels[i];
        AssetSceneNode *node = &out->nodes[channel->node];
        double *const targets[] = {node->translation, node->rotation, node->scale, out->weights[channel->node]};
        sample_channel(channel, seconds, targets[channel->path]);
    }
    posing_update(out);
    return SCREE_OK;
}

void posing_update(Posing *posing) {
    description_world_transforms(posing->nodes, posing->description->nodes.count, posing->worlds);
}

void posing_free(Posing *posing) {
    arena_free(&posing->arena);
}

ScreeTransform posing_transform(const Posing *posing, const AssetInstance *instance, const uint16_t *joints,
                                const float *weights) {
    if (instance->skin == NO_INDEX || !joints)
        return description_instance_world(instance, posing->worlds);
    ScreeTransform blend = {0};
    for (int i = 0; i < MESH_MAX_INFLUENCES; i++) {
        ScreeTransform joint =
            description_joint_world(&posing->description->skins.items[instance->skin], joints[i], posing->worlds);
        for (int cell = 0; cell < 12; cell++)
            blend.rows[cell / 4][cell % 4] += weights[i] * joint.rows[cell / 4][cell % 4];
    }
    return blend;
}

DVec3 posing_displacement(const Posing *posing, const AssetInstance *instance, const PlainMesh *mesh, uint32_t vertex) {
    DVec3 sum = {0};
    for (uint32_t i = 0; instance->node != NO_INDEX && i < mesh->morph_count; i++)
        if (mesh->morphs[i].positions)
            sum = dvec3_add(
                sum, dvec3_scale(vec3_widen(mesh->morphs[i].positions[vertex]), posing->weights[instance->node][i]));
    return sum;
}

DVec3 posing_vertex(const Posing *posing, const AssetInstance *instance, const PlainMesh *mesh, uint32_t vertex,
                    bool *is_mirrored) {
    ScreeTransform transform = posing_transform(posing, instance, mesh->joints ? mesh->joints[vertex] : NULL,
                                                mesh->joints ? mesh->weights[vertex] : NULL);
    if (is_mirrored)
        *is_mirrored = transform_determinant(&transform) < 0;
    DVec3 rest = dvec3_add(mesh->origin, vec3_widen(mesh->positions[vertex]));
    return transform_point(&transform, dvec3_add(rest, posing_displacement(posing, instance, mesh, vertex)));
}
