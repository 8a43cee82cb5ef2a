#include "render/core/view_set.h"

#include <float.h>

/* The LOD factor for full detail: large enough to reject any error on the finest grid, small enough to keep sums
 * finite. */
static const double FULL_DETAIL_FACTOR = 1e20;

static DVec3 combine(DVec3 a, double a_weight, DVec3 b, double b_weight) {
    return dvec3_add(dvec3_scale(a, a_weight), dvec3_scale(b, b_weight));
}

/* Side planes around a distorting lens's rays. A lens that sees sideways gets planes that cull nothing. */
static void set_enclosing_frustum(vec4 rows[4], const Lens *lens) {
    const double MAX_ANGLE = 88 * PI / 180, MARGIN = 1.01;
    const Distortion *d = &lens->distortion;
    if (d->max_angle > MAX_ANGLE) {
        rows[3][3] = 1;
        return;
    }
    /* The ratio of a point's radius on the plane to its ideal radius grows outwards. */
    double limit = tan(d->max_angle), stretch = d->max_stretch * (d->max_radius > 0 ? limit / d->max_radius : 1);
    const DVec3 axes[2] = {lens->right, dvec3_scale(lens->up, -1)};
    const double before[2] = {(lens->center_x + 1) / lens->focal_x, (lens->center_y + 1) / lens->focal_y};
    const double after[2] = {(lens->width + 1 - lens->center_x) / lens->focal_x,
                             (lens->height + 1 - lens->center_y) / lens->focal_y};
    for (int i = 0; i < 2; i++) {
        double low = -MARGIN * CLAMP((before[i] + d->decentering) * stretch, 0, limit);
        double high = MARGIN * CLAMP((after[i] + d->decentering) * stretch, 0, limit) + 1e-6;
        vec4_store(rows[i], combine(axes[i], 2 / (high - low), lens->forward, -(high + low) / (high - low)), 0);
    }
    vec4_store(rows[3], lens->forward, 0);
}

/* Reversed Z: depth is 1 at the near plane and 0 at the far plane. */
static void set_projection(View *view, const Lens *lens) {
    double near = lens->near_distance, range = lens->far_distance - near;
    double scale_x = 2 * lens->focal_x / lens->width, scale_y = 2 * lens->focal_y / lens->height;
    double shift_x = 2 * lens->center_x / lens->width - 1, shift_y = 1 - 2 * lens->center_y / lens->height;
    vec4 *rows = view->now.rows;
    if (lens_distorts(lens)) {
        view->depth_scale = (float)near;
        view->cone_cosine = (float)cos(lens->distortion.max_angle);
        view->cone_sine = (float)sin(lens->distortion.max_angle);
        view->max_distance = (float)fmin(lens_max_distance(lens), FLT_MAX);
        set_enclosing_frustum(rows, lens);
    } else if (lens->is_orthographic) {
        view->depth_scale = (float)(1 / range);
        view->depth_offset = (float)(1 + near / range);
        vec4_store(rows[0], dvec3_scale(lens->right, scale_x), shift_x);
        vec4_store(rows[1], dvec3_scale(lens->up, scale_y), shift_y);
        vec4_store(rows[2], dvec3_scale(lens->forward, -view->depth_scale), view->depth_offset);
        vec4_store(rows[3], (DVec3){0}, 1);
    } else {
        view->depth_offset = (float)(near / range);
        view->depth_scale = (float)(near * (1 + near / range));
        vec4_store(rows[0], combine(lens->right, scale_x, lens->forward, shift_x), 0);
        vec4_store(rows[1], combine(lens->up, scale_y, lens->forward, shift_y), 0);
        vec4_store(rows[2], dvec3_scale(lens->forward, -view->depth_offset), view->depth_scale);
        vec4_store(rows[3], lens->forward, 0);
    }
    const float *high = view->now.eye_high;
    vec4_store(view->now.eye_high, lens->eye, 0);
    vec4_store(view->now.eye_low, dvec3_sub(lens->eye, (DVec3){high[0], high[1], high[2]}), 0);
    view->before = view->now;
}

static void set_rays(View *view, const Lens *lens) {
    DVec3 dx = dvec3_scale(lens->right, 1 / lens->focal_x), dy = dvec3_scale(lens->up, -1 / lens->focal_y);
    DVec3 corner = combine(dx, -lens->center_x, dy, -lens->center_y);
    vec4_store(view->ray, lens->is_orthographic ? corner : dvec3_add(corner, lens->forward), 0);
    vec4_store(view->ray_dx, dx, 0);
    vec4_store(view->ray_dy, dy, 0);
    vec4_store(view->forward, lens->forward, 0);
    view->is_orthographic = lens->is_orthographic;
}

View view_from_lens(const Lens *lens, uint32_t camera, float error_px) {
    double focal = MAX(lens->focal_x, lens->focal_y) * fmax(lens->distortion.magnification, 1);
    View view = {
        .width = lens->width,
        .height = lens->height,
        .half_width = (float)lens->width / 2,
        .half_height = (float)lens->height / 2,
        .lod_factor = (float)(error_px > 0 ? MIN(focal / error_px, FULL_DETAIL_FACTOR) : FULL_DETAIL_FACTOR),
        .first_pixel = (uint32_t)(camera * view_pixel_count(lens->width, lens->height)),
        .pitch = view_pitch(lens->width),
        .tiles_x = DIVIDE_UP(lens->width, HZB_TILE),
    };
    view.tile_count = view.tiles_x * DIVIDE_UP(lens->height, HZB_TILE);
    view.first_texel = camera * view.tile_count * HZB_TILE_TEXELS;
    set_projection(&view, lens);
    set_rays(&view, lens);
    return view;
}

ScreeResource view_set_buffer(PassBuilder *builder, const char *name, uint32_t count) {
    return pass_buffer(builder, name, MAX(count, MAX_UNIFORM_VIEWS) * sizeof(View));
}

ScreeResource view_set_upload(PassBuilder *builder, Transfers *transfers, const char *name, const View *views,
                              uint32_t count) {
    ScreeResource buffer = view_set_buffer(builder, name, count);
    transfers_upload(transfers, &buffer, 0, views, count * sizeof(View));
    return buffer;
}
