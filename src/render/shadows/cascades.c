#include "render/shadows/cascades.h"

#include "render/core/view_set.h"
#include "render/shadows/slice.h"

static const double TEXEL_PX = 1.4; /* pixels per texel at a cascade's far end; twice that at its near end */
static const double SHARPEST_PIXELS = 1920 * 1080; /* shadow resolution stops growing at this image size */
static const double MAX_SIDE_TEXELS = 8192;

enum {
    EXPONENT_BIAS = 127,
    MAX_EXPONENT = 2 * EXPONENT_BIAS - 2, /* leaves a slice's far distance finite */
};

static double pixel_size(const Lens *lens) {
    return 1 / MAX(lens->focal_x, lens->focal_y);
}

static double texel_size(const Lens *lens) {
    return TEXEL_PX * fmax(sqrt((double)lens->width * lens->height / SHARPEST_PIXELS), 1) * pixel_size(lens);
}

/* The receivers' LOD error. It is at least a pixel, as concave surfaces need that much bias even at full detail. */
static double surface_error(const CascadesDesc *desc, const Lens *lens) {
    return CLAMP(desc->error_px, 1, 1e6) * pixel_size(lens);
}

/* The border that a map needs on each side of its receivers. */
static double margin_texels(const CascadesDesc *desc, const Lens *lens) {
    double error = surface_error(desc, lens) / texel_size(lens);
    return NORMAL_BIAS_SCALE * (fmax(error, 1) + error) + FILTER_MARGIN_TEXELS + RECEIVER_BLOCK;
}

/* The max side of a map. It comes from the frustum's diameter up to a distance of 1, so it holds for any sun
 * direction. */
static uint32_t max_side(const CascadesDesc *desc, const Lens *lens) {
    double diameter = hypot(lens->width / lens->focal_x, lens->height / lens->focal_y);
    double reach_x = fmax(lens->center_x, lens->width - lens->center_x) / lens->focal_x;
    double reach_y = fmax(lens->center_y, lens->height - lens->center_y) / lens->focal_y;
    diameter =
        lens->is_orthographic ? hypot(diameter, lens->far_distance) : fmax(diameter, hypot(1, hypot(reach_x, reach_y)));
    if (lens_distorts(lens))
        diameter = fmax(2 * sin(fmin(lens->distortion.max_angle, PI / 2)), 1);
    double side = diameter / texel_size(lens) + 2 * margin_texels(desc, lens);
    return ALIGN_UP((uint32_t)fmin(side, fmin(MAX_SIDE_TEXELS, desc->max_side)), 4);
}

static uint32_t max_texels(uint32_t side) {
    return MIN(side * side, (uint32_t)CASCADE_MAX_TEXELS);
}

uint64_t cascades_max_texels(const CascadesDesc *desc, const Lens *lens) {
    return (uint64_t)max_texels(max_side(desc, lens)) * (lens->is_orthographic ? 1 : MAX_CASCADES);
}

static DVec3 in_light_space(const CascadesDesc *desc, DVec3 v) {
    return (DVec3){dvec3_dot(v, desc->sun_axes[0]), dvec3_dot(v, desc->sun_axes[1]), dvec3_dot(v, desc->sun_axes[2])};
}

static void store_in_three_floats(vec4 out, double value) {
    for (int i = 0; i < 3; i++) {
        out[i] = (float)value;
        value -= out[i];
    }
}

static int exponent_of(double distance) {
    return distance > 0 ? CLAMP(ilogb(fmin(distance, 0x1p200)) + EXPONENT_BIAS, 1, MAX_EXPONENT) : 1;
}

static uint32_t slice_at(const ShadowCamera *camera, double distance) {
    uint32_t slice = (uint32_t)MAX((int)camera->top_exponent - exponent_of(distance), 0);
    return MIN(slice, camera->slice_count - 1);
}

/* The view distances of the part of the scene's box that the lens may see. */
static Interval seen_distances(const CascadesDesc *desc, const Lens *lens) {
    if (lens_distorts(lens)) {
        Interval all = dbox_distances(desc->bounds, lens->eye);
        return (Interval){all.min, fmin(all.max, lens_max_distance(lens))};
    }
    const DVec3 axes[3] = {lens->right, lens->up, lens->forward};
    double far = fmin(bounds_extent(lens->eye, desc->bounds, axes).max.z * 1.01, lens->far_distance);
    DBox seen = far > 0 ? slice_extent(lens, far, desc->bounds, axes) : dbox_empty();
    return (Interval){seen.min.z, seen.max.z};
}

static void choose_slices(const CascadesDesc *desc, const Lens *lens, ShadowCamera *camera) {
    Interval seen = seen_distances(desc, lens);
    if (!(seen.min <= seen.max))
        return;
    int top = exponent_of(seen.max / CASCADE_BLEND_FROM);
    camera->top_exponent = (uint32_t)top;
    camera->slice_count = lens->is_orthographic ? 1 : MIN((uint32_t)(top - exponent_of(seen.min)) + 1, MAX_SLICES);
}

/* For a distorting lens these only have to span its rays, so they run across the cube around all unit vectors. */
static void set_rays(const CascadesDesc *desc, const Lens *lens, const View *view, ShadowCamera *camera) {
    const DVec3 DIAGONAL = {1, 1, 1};
    if (lens_distorts(lens)) {
        vec4_store(camera->ray, dvec3_scale(DIAGONAL, -1), 0);
        vec4_store(camera->ray_dx, dvec3_scale(DIAGONAL, 2.0 / lens->width), 0);
        return;
    }
    vec4_store(camera->ray, in_light_space(desc, vec4_load(view->ray)), 0);
    vec4_store(camera->ray_dx, in_light_space(desc, vec4_load(view->ray_dx)), 0);
    vec4_store(camera->ray_dy, in_light_space(desc, vec4_load(view->ray_dy)), 0);
    vec4_store(camera->forward, in_light_space(desc, lens->forward), 0);
}

ShadowCamera cascades_camera(const CascadesDesc *desc, const Lens *lens) {
    if (desc->bounds.min.x > desc->bounds.max.x)
        return (ShadowCamera){0};
    View view = view_from_lens(lens, 0, 1);
    ShadowCamera camera = {
        .depth_scale = view.depth_scale,
        .depth_offset = view.depth_offset,
        .is_orthographic = lens->is_orthographic,
        .texel_size = (float)texel_size(lens),
        .surface_error = (float)surface_error(desc, lens),
        .scene_top = (float)bounds_extent(lens->eye, desc->bounds, desc->sun_axes).max.z,
        .max_side = max_side(desc, lens),
    };
    camera.max_texels = max_texels(camera.max_side);
    vec4_store(camera.eye_high, vec4_load(view.now.eye_high), 0);
    vec4_store(camera.eye_low, vec4_load(view.now.eye_low), 0);
    set_rays(desc, lens, &view, &camera);
    DVec3 eye = in_light_space(desc, lens->eye);
    store_in_three_floats(camera.grid_x, eye.x / camera.texel_size);
    store_in_three_floats(camera.grid_y, eye.y / camera.texel_size);
    choose_slices(desc, lens, &camera);
    return camera;
}

void cascades_add_blended(const CascadesDesc *desc, const Lens *lens, DBox box, double near_distance,
                          double far_distance, ShadowCamera *camera) {
    if (!camera->slice_count)
        return;
    DBox extent = bounds_extent(lens->eye, box, desc->sun_axes);
    vec4_store(camera->blended_low, extent.min, 0);
    vec4_store(camera->blended_high, extent.max, 0);
    uint32_t first = slice_at(camera, far_distance / CASCADE_BLEND_FROM), last = slice_at(camera, near_distance);
    for (uint32_t slice = 0; slice < MAX_SLICES; slice++)
        camera->blended_slices |= (uint32_t)(slice >= first && slice <= last) << slice;
}

uint32_t cascades_max_size(const CascadesDesc *desc, const Lens *lens, const ShadowCamera *camera, int axis) {
    const double ROUNDING_TEXELS = 8;
    double corner = camera->ray[axis], across = (double)camera->ray_dx[axis] * lens->width,
           down = (double)camera->ray_dy[axis] * lens->height;
    double low = corner + fmin(across, 0) + fmin(down, 0), high = corner + fmax(across, 0) + fmax(down, 0);
    double extent = lens->is_orthographic ? high - low + fabs(camera->forward[axis] * lens->far_distance)
                                          : fmax(high, 0) - fmin(low, 0);
    return (uint32_t)fmin(extent / camera->texel_size + 2 * margin_texels(desc, lens) + ROUNDING_TEXELS,
                          camera->max_side);
}

bool cascades_caster_frustum(const CascadesDesc *desc, const Lens *lens, const ShadowCamera *camera, uint32_t index,
                             ScreeFrustum *out) {
    const double MAX_COARSENING = 4; /* how much an oversized map's texels may grow */
    double far = ldexp(2, (int)camera->top_exponent - EXPONENT_BIAS - (int)index);
    DBox receivers = slice_extent(lens, fmin(far, lens_max_distance(lens)), desc->bounds, desc->sun_axes);
    if (!(receivers.min.x <= receivers.max.x))
        return false;
    double margin = MAX_COARSENING * margin_texels(desc, lens) * camera->texel_size * (lens->is_orthographic ? 1 : far);
    double low[3], high[3];
    dvec3_store(low, receivers.min);
    dvec3_store(high, (DVec3){receivers.max.x, receivers.max.y, camera->scene_top});
    for (size_t axis = 0; axis < 3; axis++) {
        vec4_store(out->planes[2 * axis], desc->sun_axes[axis], margin - low[axis]);
        vec4_store(out->planes[2 * axis + 1], dvec3_scale(desc->sun_axes[axis], -1), margin + high[axis]);
    }
    return true;
}
