#include "cook/baking/atlases.h"

/* An atlas has UVs within one repeat of its texture, and charts of at most this share of its width. Other maps keep
 * their seams, so a material with those gains less, and its charts must be smaller. */
#define MAX_UV_SPAN 1.01F
#define MAX_CHART_SHARE 0.125F
#define MAX_CHART_SHARE_WITH_OTHER_MAPS 0.02F
#define MIN_CHARTS 6.0F /* in the group, so that a corner of a large chart is not taken for a small one */

/* Mips bleed once a pixel is wider than a gutter. That shows if many pixels are on seams. */
#define BLEEDING_ERROR_TEXELS 3.0F
#define BLEEDING_CHART_ERRORS 48.0F

/* Charts of this few triangles across are mostly seam, and cannot be halved. */
#define STALLING_CHART_WIDTHS 5.0F

/* Of one material's triangles that are not baked. */
typedef struct Charts {
    double area, uv_area, seam_length;
    uint32_t triangle_count;
    Box uvs;
} Charts;

static void add_triangle(const SurfaceTriangle *triangle, Charts *charts) {
    const float (*uvs)[2] = triangle->uvs;
    charts->uvs = charts->triangle_count++ ? charts->uvs : box_empty();
    charts->area += vec3_length(triangle->cross) / 2;
    charts->uv_area +=
        fabsf((uvs[1][0] - uvs[0][0]) * (uvs[2][1] - uvs[0][1]) - (uvs[1][1] - uvs[0][1]) * (uvs[2][0] - uvs[0][0])) /
        2;
    for (uint32_t corner = 0; corner < 3; corner++) {
        charts->uvs = box_with_point(charts->uvs, (Vec3){uvs[corner][0], uvs[corner][1], 0});
        if (triangle->is_seam[corner])
            charts->seam_length +=
                vec3_length(vec3_sub(triangle->corners[(corner + 1) % 3], triangle->corners[corner]));
    }
}

/* The side of squares that have as much seam for their area. */
static double chart_width(const Charts *charts) {
    return 4 * charts->area / charts->seam_length;
}

static bool needs_baking(const Charts *charts, const SurfaceMaterial *material, float error) {
    Vec3 span = vec3_sub(charts->uvs.high, charts->uvs.low);
    if (!(charts->seam_length > 0 && charts->area > 0) || MAX(span.x, span.y) > MAX_UV_SPAN)
        return false;
    double width = chart_width(charts), uvs_per_step = sqrt(charts->uv_area / charts->area);
    double error_texels = error * uvs_per_step * sqrt((double)material->info.width * material->info.height);
    bool bleeds = error_texels >= BLEEDING_ERROR_TEXELS && width <= BLEEDING_CHART_ERRORS * error;
    bool stalls = width <= STALLING_CHART_WIDTHS * sqrt(charts->area / charts->triangle_count);
    float max_share = material->has_other_maps ? MAX_CHART_SHARE_WITH_OTHER_MAPS : MAX_CHART_SHARE;
    return width * uvs_per_step <= max_share && (bleeds || stalls);
}

ScreeResult atlases_choose(Arena *arena, Surface *surface, float error) {
    Charts *charts = NULL;
    bool *needs = NULL, has_baked = false;
    TRY(ARENA_ALLOCATE(arena, charts, surface->material_count));
    TRY(ARENA_ALLOCATE(arena, needs, surface->material_count));
    for (const SurfaceTriangle *t = surface->triangles; t < surface->triangles + surface->triangle_count; t++) {
        if (t->is_baked)
            has_baked = surface->materials[t->material].is_baked = true;
        else if (surface->materials[t->material].map)
            add_triangle(t, &charts[t->material]);
    }
    double chart_count = 0;
    for (uint32_t i = 0; i < surface->material_count; i++) {
        needs[i] = needs_baking(&charts[i], &surface->materials[i], error);
        if (needs[i]) /* a sliver is only one, however narrow */
            chart_count += MIN(charts[i].area / pow(chart_width(&charts[i]), 2), charts[i].triangle_count / 2.0);
    }
    for (uint32_t i = 0; i < surface->material_count && (has_baked || chart_count >= MIN_CHARTS); i++)
        surface->materials[i].is_baked |= needs[i];
    return SCREE_OK;
}
