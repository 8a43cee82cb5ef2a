#include "cook/baking/colors.h"

#include <float.h>

/* The mip has at least this many texels between two samples. */
#define MIN_TEXELS_PER_SAMPLE 2.0F

/* A bilinear filter this many texels inside a chart takes next to nothing from outside it, even with no gutter. */
#define MARGIN_TEXELS 1.0F
#define MAX_MARGIN 0.3F

TriangleColors colors_of_samples(const Vec3 corners[3], BakedGrid grid, const Vec3 *samples) {
    Vec3 base = vec3_sub(corners[(grid.base_edge + 1) % 3], corners[grid.base_edge]);
    Vec3 side = vec3_sub(corners[(grid.base_edge + 2) % 3], corners[grid.base_edge]);
    float apex = vec3_dot(side, base) / MAX(vec3_dot(base, base), FLT_MIN);
    return (TriangleColors){.spacing = sqrtf(vec3_length(vec3_cross(base, side)) / 2 / (float)baked_sample_count(grid)),
                            .grid = grid,
                            .samples = samples,
                            .apex = CLAMP(apex, 0, 1)};
}

ScreeResult colors_take_baked(Arena *arena, const UnpackedCluster *cluster, uint32_t first, SurfaceColors *colors) {
    for (uint32_t t = 0; t < cluster->triangle_count; t++) {
        BakedGrid grid = baked_colors_grid(cluster->baked_colors, t);
        if (!grid.rows)
            continue;
        Vec3 *samples = NULL;
        TRY(ARENA_ALLOCATE(arena, samples, baked_sample_count(grid)));
        baked_colors_decode(cluster->baked_colors, cluster->triangle_count, t, samples);
        SurfaceTriangle *triangle = &colors->surface->triangles[first + t];
        triangle->is_baked = true;
        colors->triangles[first + t] = colors_of_samples(triangle->corners, grid, samples);
    }
    return SCREE_OK;
}

static void choose_mip(const SurfaceTriangle *triangle, const SurfaceMaterial *material, float spacing,
                       TriangleColors *out) {
    TextureInfo info = material->info;
    Vec3 edges[3]; /* in texels of the first mip */
    for (uint32_t i = 0; i < 3; i++)
        edges[i] = (Vec3){(triangle->uvs[(i + 1) % 3][0] - triangle->uvs[i][0]) * (float)info.width,
                          (triangle->uvs[(i + 1) % 3][1] - triangle->uvs[i][1]) * (float)info.height, 0};
    float doubled_area = MAX(fabsf(vec3_cross(edges[0], edges[1]).z), FLT_MIN);
    float texel = sqrtf(vec3_length(triangle->cross) / doubled_area);
    uint32_t mip = 0;
    while (mip + 1 < info.mip_count && texel * (float)(2U << mip) * MIN_TEXELS_PER_SAMPLE <= spacing)
        mip++;
    out->spacing = texel * (float)(1U << mip);
    out->map = map_mip(material->map, material->texture, info, mip);
    /* The first mip is what a close view shows, so it needs no margin. */
    for (uint32_t i = 0; i < 3 && mip; i++)
        if (triangle->is_seam[i] || triangle->neighbours[i] == NO_INDEX)
            out->margins[(i + 2) % 3] =
                fminf(MARGIN_TEXELS * (float)(1U << mip) * vec3_length(edges[i]) / doubled_area, MAX_MARGIN);
}

void colors_choose_mips(SurfaceColors *colors, float spacing) {
    const Surface *surface = colors->surface;
    for (uint32_t t = 0; t < surface->triangle_count; t++) {
        const SurfaceMaterial *material = &surface->materials[surface->triangles[t].material];
        if (material->is_baked && !surface->triangles[t].is_baked)
            choose_mip(&surface->triangles[t], material, spacing, &colors->triangles[t]);
    }
}

static Vec3 mix(Vec3 a, Vec3 b, float share) {
    return vec3_add(a, vec3_scale(vec3_sub(b, a), share));
}

/* Two neighbours among evenly spaced samples, and the share of the second. */
typedef struct Pair {
    uint32_t first, second;
    float share;
} Pair;

/* `place` runs from 0 to 1 over all their cells. */
static Pair find_pair(float place, uint32_t count) {
    place = CLAMP(place * (float)count - 0.5F, 0, (float)(count - 1));
    uint32_t first = MIN((uint32_t)place, count - 1);
    return (Pair){first, MIN(first + 1, count - 1), place - (float)first};
}

static Vec3 row_color(const TriangleColors *colors, uint32_t number, float x) {
    BakedRow row = baked_row(colors->grid, number);
    float y = ((float)number + 0.5F) / (float)colors->grid.rows;
    Pair columns = find_pair((x - colors->apex * y) / (1 - y), row.count);
    return mix(colors->samples[row.first + columns.first], colors->samples[row.first + columns.second], columns.share);
}

Vec3 colors_interpolate(const TriangleColors *colors, const float weights[3]) {
    BakedGrid grid = colors->grid;
    float y = weights[(grid.base_edge + 2) % 3], x = weights[(grid.base_edge + 1) % 3] + colors->apex * y;
    Pair rows = find_pair(y, grid.rows);
    return mix(row_color(colors, rows.first, x), row_color(colors, rows.second, x), rows.share);
}

Vec3 colors_at(SurfaceColors *colors, SurfacePoint point) {
    const TriangleColors *own = &colors->triangles[point.triangle];
    if (own->samples)
        return colors_interpolate(own, point.weights);
    /* The weights above their margins share what the margins leave. */
    float above[3], above_sum = FLT_MIN, rest = 1, uv[2] = {0};
    for (int corner = 0; corner < 3; corner++) {
        above_sum += above[corner] = MAX(point.weights[corner] - own->margins[corner], 0);
        rest -= own->margins[corner];
    }
    const SurfaceTriangle *triangle = &colors->surface->triangles[point.triangle];
    for (int corner = 0; corner < 3; corner++)
        for (int axis = 0; axis < 2; axis++)
            uv[axis] += (own->margins[corner] + above[corner] * (rest / above_sum)) * triangle->uvs[corner][axis];
    return texel_reader_sample(&colors->reader, &own->map, uv);
}
