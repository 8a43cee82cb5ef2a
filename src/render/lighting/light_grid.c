#include "render/lighting/light_grid.h"

#include "render/core/view_set.h"

#include <float.h>
#include <string.h>

/* A light without a range is cut off at this irradiance, which lights a white surface to about 0.001. */
static const double FAINTEST_IRRADIANCE = 0.003;
static const double MAX_LOG2_RANGE = 12; /* depth range of the slices, ending at the farthest light */

/* A light that overlaps the view frustum. */
typedef struct PlacedLight {
    Light light;
    double low[3], high[3]; /* in columns, rows and distance */
} PlacedLight;

static double light_range(const ScreeLightDesc *light, double exposure) {
    double fades_at = sqrt(light_peak(light) * exposure / FAINTEST_IRRADIANCE);
    return light->range > 0 ? light->range : fades_at;
}

/* The cone's formula is that of KHR_lights_punctual. */
static Light light_for_gpu(const ScreeLightDesc *from, const LightGridDesc *desc, const Lens *lens) {
    Light light;
    DVec3 direction = dvec3_load(from->direction);
    double scale = 0, offset = 1, range = light_range(from, desc->exposure);
    if (from->kind == SCREE_LIGHT_SPOT) {
        double outer = cos(from->outer_degrees * PI / 180);
        scale = 1 / fmax(cos(from->inner_degrees * PI / 180) - outer, 0.001);
        offset = -outer * scale;
    }
    if (from->kind == SCREE_LIGHT_DIRECTIONAL)
        vec4_store(light.position, dvec3_scale(direction, -1), 0);
    else
        vec4_store(light.position, dvec3_sub(dvec3_load(from->position), lens->eye),
                   fmax(1 / (range * range), FLT_MIN));
    vec4_store(light.color, light_color(from, desc->exposure), offset);
    vec4_store(light.cone, dvec3_scale(direction, scale), 0);
    return light;
}

/* A cell's index along an image axis is center + scale * dot(axis, position) / distance. A distorting lens measures
 * distance along the ray, so there the grid spans all directions, and each cell has its mirror image behind the eye. */
typedef struct GridAxis {
    DVec3 axis;
    double scale, center;
} GridAxis;

static GridAxis grid_axis(const Lens *lens, int which) {
    if (lens_distorts(lens))
        return (GridAxis){which ? lens->up : lens->right, LIGHT_CELLS / 2.0, LIGHT_CELLS / 2.0};
    double per_pixel = (double)LIGHT_CELLS / (which ? lens->height : lens->width);
    return which ? (GridAxis){dvec3_scale(lens->up, -1), lens->focal_y * per_pixel, lens->center_y * per_pixel}
                 : (GridAxis){lens->right, lens->focal_x * per_pixel, lens->center_x * per_pixel};
}

/* Projects the box around the light's sphere into grid cells. False if it is outside the view. */
static bool place_light(const ScreeLightDesc *from, const LightGridDesc *desc, const Lens *lens, PlacedLight *out) {
    *out = (PlacedLight){light_for_gpu(from, desc, lens), {0}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}};
    if (from->kind == SCREE_LIGHT_DIRECTIONAL)
        return true;
    DVec3 position = dvec3_sub(dvec3_load(from->position), lens->eye);
    double range = light_range(from, desc->exposure);
    double distance = lens_distorts(lens) ? dvec3_length(position) : dvec3_dot(position, lens->forward);
    out->low[2] = fmax(distance - range, lens->near_distance);
    out->high[2] = distance + range;
    double near = lens->is_orthographic ? 1 : out->low[2], far = lens->is_orthographic ? 1 : out->high[2];
    bool is_seen = out->low[2] < out->high[2];
    for (int which = 0; which < 2 && is_seen; which++) {
        GridAxis grid = grid_axis(lens, which);
        double low = dvec3_dot(position, grid.axis) - range, high = low + 2 * range;
        out->low[which] = grid.center + grid.scale * fmin(low / near, low / far);
        out->high[which] = grid.center + grid.scale * fmax(high / near, high / far);
        is_seen = out->high[which] >= 0 && out->low[which] <= LIGHT_CELLS;
    }
    return is_seen;
}

static LightGrid make_grid(const Lens *lens, const PlacedLight *lights, uint32_t count) {
    double nearest = HUGE_VAL, furthest = 2 * lens->near_distance;
    for (uint32_t i = 0; i < count; i++) {
        if (isfinite(lights[i].high[2])) {
            nearest = fmin(nearest, lights[i].low[2]);
            furthest = fmax(furthest, lights[i].high[2]);
        }
    }
    double log2_range = CLAMP(log2(furthest) - log2(nearest), 1, MAX_LOG2_RANGE), scale = LIGHT_CELLS / log2_range;
    LightGrid grid = {.slice_scale = (float)scale,
                      .slice_offset = (float)(LIGHT_CELLS - scale * log2(furthest)),
                      .is_orthographic = lens->is_orthographic,
                      .mask_length = DIVIDE_UP(count, LIGHTS_PER_MASK)};
    for (int which = 0; which < 2; which++) {
        GridAxis along = grid_axis(lens, which);
        DVec3 centered = dvec3_scale(lens->forward, lens->is_orthographic || lens_distorts(lens) ? 0 : along.center);
        vec4_store(which ? grid.row : grid.column, dvec3_add(dvec3_scale(along.axis, along.scale), centered),
                   lens->is_orthographic ? along.center : 0);
    }
    return grid;
}

static uint32_t cell_of(const LightGrid *grid, int which, double value) {
    double cell = which < 2 ? value : log2(value) * grid->slice_scale + grid->slice_offset;
    return (uint32_t)CLAMP(cell, 0, LIGHT_CELLS - 1);
}

static void mark_light(const LightGrid *grid, const PlacedLight *light, uint32_t index, uint32_t *masks) {
    for (int which = 0; which < 3; which++) {
        uint32_t last = cell_of(grid, which, light->high[which]);
        for (uint32_t cell = cell_of(grid, which, light->low[which]); cell <= last; cell++)
            masks[((size_t)which * LIGHT_CELLS + cell) * grid->mask_length * 4 + index / 32] |= 1U << index % 32;
    }
}

static size_t mask_bytes(uint32_t light_count) {
    return DIVIDE_UP((size_t)light_count, LIGHTS_PER_MASK) * 3 * LIGHT_CELLS * sizeof(uvec4);
}

static bool is_in_grid(const LightGridDesc *desc, uint32_t slot) {
    const ScreeLightDesc *light = scene_light(desc->scene, slot);
    return slots_is_live(&desc->scene->lights, slot) && light != desc->excluded && light_peak(light) > 0;
}

uint64_t light_grid_bytes(const LightGridDesc *desc) {
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < desc->scene->lights.count; slot++)
        count += is_in_grid(desc, slot);
    return count ? sizeof(LightGrid) + mask_bytes(count) + count * sizeof(Light) : 0;
}

/* `placed` is scratch for all lights, and `grid` starts the camera's zeroed part of the buffer. */
static void fill_grid(const LightGridDesc *desc, const Lens *lens, PlacedLight *placed, LightGrid *grid) {
    uint32_t count = 0, *masks = (uint32_t *)(grid + 1);
    for (uint32_t slot = 0; slot < desc->scene->lights.count; slot++)
        if (is_in_grid(desc, slot))
            count += place_light(scene_light(desc->scene, slot), desc, lens, &placed[count]);
    *grid = make_grid(lens, placed, count);
    for (uint32_t i = 0; i < count; i++) {
        mark_light(grid, &placed[i], i, masks);
        memcpy((uint8_t *)masks + mask_bytes(count) + i * sizeof(Light), &placed[i].light, sizeof(Light));
    }
}

ScreeResource light_grid_upload(PassBuilder *builder, Transfers *transfers, const LightGridDesc *desc,
                                const Lens *lenses, uint32_t camera_count) {
    uint64_t stride = light_grid_bytes(desc);
    PlacedLight *placed =
        stride ? scree_graph_allocate(builder->graph, desc->scene->lights.count * sizeof *placed) : NULL;
    uint8_t *bytes = placed ? scree_graph_allocate(builder->graph, stride * camera_count) : NULL;
    if (!bytes)
        return (ScreeResource){0};
    for (uint32_t camera = 0; camera < camera_count; camera++)
        fill_grid(desc, &lenses[camera], placed, (void *)(bytes + camera * stride));
    ScreeResource buffer = pass_buffer(builder, "lights", stride * camera_count);
    transfers_upload(transfers, &buffer, 0, bytes, stride * camera_count);
    return buffer;
}
