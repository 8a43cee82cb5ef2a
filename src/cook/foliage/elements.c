#include "cook/foliage/elements.h"

#include "cook/hash.h"

enum {
    OPAQUE_SAMPLES = 4,
    MASKED_SAMPLES = 64,
    /* Samples are points, of a mip in which the triangle has at least this many texels for each. So few of them touch
     * another chart. */
    TEXELS_PER_SAMPLE = 64,
};

#define MIN_OPACITY 1e-4F
#define GRADIENT_CONTRAST 0.15F /* in the square roots of linear colours */

typedef struct Sampler {
    const Encoding *encoding;
    const ScreeMaterialDesc *factors;
    TexelReader *reader;
    bool has_map;
    MapMip map;
    float uvs[3][2];
    Vec3 tints[3];
    float alphas[3];
} Sampler;

static Vec3 vec3_multiply(Vec3 a, Vec3 b) {
    return (Vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static Vec3 interpolate(const Vec3 values[3], const float weights[3]) {
    return vec3_add(vec3_scale(values[0], weights[0]),
                    vec3_add(vec3_scale(values[1], weights[1]), vec3_scale(values[2], weights[2])));
}

/* A twin whose back has another map cannot be baked: it keeps its UVs and its mask. */
static bool may_bake(const Encoding *encoding, FaceState face_state) {
    const ScreeAsset *asset = encoding->baking->asset;
    uint32_t texture = asset_map_texture(asset, face_state.material, MAP_BASE_COLOR);
    uint32_t back = face_state.sides == SIDES_TWINNED
                        ? asset_map_texture(asset, face_state.back_material, MAP_BASE_COLOR)
                        : NO_INDEX;
    return texture != NO_INDEX && (back == NO_INDEX || back == texture);
}

static void choose_mip(Sampler *sampler, uint32_t material, const Vertex *const corners[3], uint32_t samples) {
    const Encoding *encoding = sampler->encoding;
    const AssetMap *map = &encoding->materials[material].maps[MAP_BASE_COLOR];
    uint32_t texture = asset_map_texture(encoding->baking->asset, material, MAP_BASE_COLOR), mip = 0;
    TextureInfo info = asset_texture_info(encoding->baking->asset, texture);
    double scale = 1.0 / (1U << encoding->uv_fraction_bits[map->uv_set]);
    float (*uvs)[2] = sampler->uvs;
    for (int i = 0; i < 3; i++)
        map_transform(map, corners[i]->uvs[map->uv_set][0] * scale, corners[i]->uvs[map->uv_set][1] * scale, uvs[i]);
    float texels =
        fabsf((uvs[1][0] - uvs[0][0]) * (uvs[2][1] - uvs[0][1]) - (uvs[1][1] - uvs[0][1]) * (uvs[2][0] - uvs[0][0])) *
        (float)info.width * (float)info.height / 2;
    for (; mip + 1 < info.mip_count && texels >= (float)(4 * TEXELS_PER_SAMPLE * samples); mip++)
        texels /= 4;
    sampler->map = map_mip(map, texture, info, mip);
}

/* Returns how opaque the point is. A blended material's own alpha is left out, as it applies to a flake too. */
static float sample_at(const Sampler *sampler, const float weights[3], Vec3 *texel) {
    float alpha = 1, uv[2] = {0}, vertex_alpha = sampler->alphas[0];
    for (int i = 0; i < 3; i++) {
        uv[0] += weights[i] * sampler->uvs[i][0];
        uv[1] += weights[i] * sampler->uvs[i][1];
        vertex_alpha += weights[i] * (sampler->alphas[i] - sampler->alphas[0]);
    }
    if (sampler->has_map)
        *texel = texel_reader_sample_alpha(sampler->reader, &sampler->map, uv, &alpha);
    const ScreeMaterialDesc *factors = sampler->factors;
    if (factors->alpha_mode == SCREE_ALPHA_MASK)
        return (float)(alpha * vertex_alpha * factors->base_color[3] >= factors->alpha_cutoff - 1e-6F);
    return factors->alpha_mode == SCREE_ALPHA_BLEND ? alpha * vertex_alpha : 1;
}

/* A point of the R2 sequence (Roberts, "The Unreasonable Effectiveness of Quasirandom Sequences", 2018), folded into
 * the triangle. */
static void sample_weights(uint64_t seed, uint32_t number, float weights[3]) {
    float u = (float)((uint32_t)seed + number * 0xC13FA9A9U) * 0x1p-32F;
    float v = (float)((uint32_t)(seed >> 32) + number * 0x91E10DA6U) * 0x1p-32F;
    weights[1] = u + v > 1 ? 1 - u : u;
    weights[2] = u + v > 1 ? 1 - v : v;
    weights[0] = 1 - weights[1] - weights[2];
}

static float contrast(Vec3 a, Vec3 b) {
    return fmaxf(fabsf(sqrtf(a.x) - sqrtf(b.x)), fmaxf(fabsf(sqrtf(a.y) - sqrtf(b.y)), fabsf(sqrtf(a.z) - sqrtf(b.z))));
}

/* `element` has the whole triangle's geometry. */
static void integrate(const Sampler *sampler, uint32_t samples, Element *element) {
    uint64_t seed = hash_position(element->center);
    Vec3 tint = {0}, color = {0}, shift = {0}, first = {0};
    Tensor moment = {0};
    float total = 0;
    for (uint32_t i = 0; i < samples; i++) {
        float weights[3];
        Vec3 texel = {1, 1, 1};
        sample_weights(seed, i, weights);
        float opacity = sample_at(sampler, weights, &texel);
        if (!(opacity > 0))
            continue;
        Vec3 own = interpolate(sampler->tints, weights), offset = interpolate(element->offsets, weights);
        first = total > 0 ? first : texel;
        element->has_gradient |= contrast(first, texel) > GRADIENT_CONTRAST;
        total += opacity;
        tint = vec3_add(tint, vec3_scale(own, opacity));
        color = vec3_add(color, vec3_scale(vec3_multiply(own, texel), opacity));
        shift = vec3_add(shift, vec3_scale(offset, opacity));
        moment = tensor_add(moment, tensor_scale(tensor_outer(offset), opacity));
    }
    float opacity = fmaxf(total / (float)samples, MIN_OPACITY);
    if (total > 0) {
        element->tint = vec3_scale(tint, 1 / total);
        element->color = vec3_scale(color, 1 / total);
    }
    if (opacity == 1)
        return;
    Tensor packed = tensor_scale(element->covariance, opacity);
    shift = vec3_scale(shift, total > 0 ? 1 / total : 0);
    moment = tensor_add(tensor_scale(moment, total > 0 ? 1 / total : 0), tensor_scale(tensor_outer(shift), -1));
    element->covariance = tensor_trace(moment) > tensor_trace(packed) ? moment : packed;
    element->center = vec3_add(element->center, shift);
    element->area *= opacity;
    for (int i = 0; i < 3; i++)
        element->offsets[i] = vec3_scale(element->offsets[i], sqrtf(opacity));
}

static void describe_shape(const Patch *patch, uint32_t triangle, Element *out) {
    Vec3 first = patch_corner(patch, triangle, 0);
    Vec3 sum =
        vec3_add(vec3_sub(patch_corner(patch, triangle, 1), first), vec3_sub(patch_corner(patch, triangle, 2), first));
    out->center = vec3_add(first, vec3_scale(sum, 1.0F / 3));
    for (uint32_t i = 0; i < 3; i++)
        out->offsets[i] = vec3_sub(patch_corner(patch, triangle, i), out->center);
    out->covariance = tensor_of_triangle(out->offsets);
    out->area = patch_triangle_area(patch, triangle);
    out->normal = out->area > 0 ? vec3_normalize(patch_triangle_cross(patch, triangle)) : (Vec3){0, 0, 1};
    out->area = fmaxf(out->area, MIN_OPACITY * MIN_OPACITY *
                                     fmaxf(tensor_trace(out->covariance), FINEST_QUANTUM * FINEST_QUANTUM));
}

static void describe(const Encoding *encoding, TexelReader *reader, const Patch *patch, uint32_t triangle,
                     const Vec3 *baked, Element *out) {
    FaceState face_state = face_state_of_key(encoding->face_states, patch->materials[triangle]);
    Sampler sampler = {
        .encoding = encoding, .factors = &encoding->materials[face_state.material].factors, .reader = reader};
    const Vertex *corners[3];
    const float *linear = encoding->baking->linear;
    bool has_colors = encoding->flags & CLUSTER_HAS_COLORS;
    for (uint32_t i = 0; i < 3; i++) {
        corners[i] = &patch->vertices[patch->indices[3 * triangle + i]];
        const uint8_t *color = corners[i]->color;
        sampler.tints[i] = has_colors ? (Vec3){linear[color[0]], linear[color[1]], linear[color[2]]} : (Vec3){1, 1, 1};
        sampler.alphas[i] = has_colors ? (float)color[3] / 255 : 1;
    }
    describe_shape(patch, triangle, out);
    out->is_two_sided =
        face_state.sides == SIDES_TWINNED || (face_state.sides == SIDES_OF_MATERIAL && sampler.factors->two_sided);
    out->is_baked = baked[triangle].x >= 0;
    out->bakes = sampler.has_map = may_bake(encoding, face_state);
    out->tint = interpolate(sampler.tints, (float[]){1.0F / 3, 1.0F / 3, 1.0F / 3});
    out->color = out->is_baked ? vec3_multiply(out->tint, baked[triangle]) : out->tint;
    for (int i = 0; i < 3; i++)
        out->has_gradient |= contrast(sampler.tints[i], sampler.tints[(i + 1) % 3]) > GRADIENT_CONTRAST;
    bool is_opaque = sampler.factors->alpha_mode == SCREE_ALPHA_OPAQUE;
    bool has_alphas = sampler.alphas[0] + sampler.alphas[1] + sampler.alphas[2] < 3;
    if (out->is_baked || (!sampler.has_map && (is_opaque || !has_alphas)))
        return;
    uint32_t samples = is_opaque ? OPAQUE_SAMPLES : MASKED_SAMPLES;
    if (sampler.has_map)
        choose_mip(&sampler, face_state.material, corners, samples);
    integrate(&sampler, samples, out);
}

ScreeResult elements_describe(Arena *arena, const Encoding *encoding, const Patch *patch, const Vec3 *baked,
                              Element **out) {
    TexelReader reader;
    TRY(ARENA_ALLOCATE(arena, *out, patch->triangle_count));
    TRY(texel_reader_create(arena, encoding->baking, &reader));
    for (uint32_t t = 0; t < patch->triangle_count; t++)
        describe(encoding, &reader, patch, t, baked, *out + t);
    return reader.result;
}

ScreeResult elements_read_baked(Arena *arena, const CookedCluster *clusters, const uint32_t *members, uint32_t count,
                                Vec3 **out) {
    TRY(ARENA_ALLOCATE(arena, *out, (size_t)count * CLUSTER_MAX_TRIANGLES));
    UnpackedCluster cluster;
    Vec3 *next = *out;
    for (uint32_t i = 0; i < count; i++) {
        cluster_unpack(clusters[members[i]].words, 0, &cluster);
        for (uint32_t t = 0; t < cluster.triangle_count; t++, next++) {
            next->x = -1;
            if (cluster.baked_colors && baked_colors_grid(cluster.baked_colors, t).rows) /* a flake has one sample */
                baked_colors_decode(cluster.baked_colors, cluster.triangle_count, t, next);
        }
    }
    return SCREE_OK;
}
