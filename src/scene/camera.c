#include "scene/camera.h"

#include "scene/scene.h"

/* Reversed-Z float depth is equally precise with any near plane, so the default is too close to clip anything. It only
 * has to keep depths, and their slopes across a triangle, from underflowing. */
static const double NEAR_FRACTION_OF_SCENE = 0x1p-40, MIN_NEAR = 0x1p-100, MAX_NEAR = 0x1p-20;

static double or_default(double value, double fallback) {
    return value != 0 ? value : fallback;
}

static double tan_half_fov(const ScreeCamera *camera) {
    return tan(or_default(camera->fov_degrees, 60) * PI / 360);
}

static DVec3 box_corner(DBox box, int corner) {
    return (DVec3){corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                   corner & 4 ? box.max.z : box.min.z};
}

static ScreeResult check_camera(const ScreeCamera *c) {
    TRY(CHECK_RESERVED(c));
    double sum = c->fov_degrees + c->ortho_height + c->near_distance + c->shift[0] + c->shift[1] + c->pixel_aspect;
    for (int axis = 0; axis < 3; axis++)
        sum += c->eye[axis] + c->target[axis] + c->up[axis];
    if (!isfinite(sum) || isnan(c->far_distance))
        return FAIL(SCREE_ERROR_ARGUMENT, "the camera has a number that is not finite");
    if (dvec3_length(dvec3_sub(dvec3_load(c->target), dvec3_load(c->eye))) == 0)
        return FAIL(SCREE_ERROR_ARGUMENT, "the camera's eye and target are the same point");
    if (c->fov_degrees < 0 || c->fov_degrees >= 180)
        return FAIL(SCREE_ERROR_ARGUMENT, "the field of view is %g degrees, not between 0 and 180", c->fov_degrees);
    if (c->ortho_height < 0 || c->near_distance < 0 || c->pixel_aspect < 0)
        return FAIL(SCREE_ERROR_ARGUMENT, "the camera's height, near distance or pixel aspect is negative");
    if (c->far_distance != 0 && c->far_distance <= c->near_distance)
        return FAIL(SCREE_ERROR_ARGUMENT, "the far distance, %g, is not beyond the near distance, %g", c->far_distance,
                    c->near_distance);
    return SCREE_OK;
}

/* The distance at which the last orthographic ray leaves the box. Orthographic depth is linear, so a range that covered
 * all of a wide ground plane would cost precision for what stands on it. */
static double orthographic_reach(const Lens *lens, DBox bounds) {
    double pose_bounds = 0;
    for (int corner = 0; corner < 8; corner++)
        pose_bounds = fmax(pose_bounds, dvec3_dot(dvec3_sub(box_corner(bounds, corner), lens->eye), lens->forward));
    double half_width = (fmax(lens->center_x, lens->width - lens->center_x) + 1) / lens->focal_x;
    double half_height = (fmax(lens->center_y, lens->height - lens->center_y) + 1) / lens->focal_y;
    double low[3], high[3], right[3], up[3], forward[3];
    dvec3_store(low, dvec3_sub(bounds.min, lens->eye));
    dvec3_store(high, dvec3_sub(bounds.max, lens->eye));
    dvec3_store(right, lens->right);
    dvec3_store(up, lens->up);
    dvec3_store(forward, lens->forward);
    double rounding = 1e-5 * dvec3_length(dvec3_sub(bounds.max, bounds.min)); /* vertex quantization and floats */
    for (int axis = 0; axis < 3; axis++) {
        double spread = half_width * fabs(right[axis]) + half_height * fabs(up[axis]) + rounding;
        if (forward[axis] != 0)
            pose_bounds =
                fmin(pose_bounds, ((forward[axis] > 0 ? high[axis] : -low[axis]) + spread) / fabs(forward[axis]));
    }
    return pose_bounds;
}

/* Defaults are powers of two, so that small changes to the scene leave depths as they were. */
static void choose_depth_range(const ScreeCamera *camera, DBox bounds, Lens *lens) {
    if (bounds.min.x > bounds.max.x)
        bounds = (DBox){lens->eye, dvec3_add(lens->eye, (DVec3){1, 1, 1})};
    double size = or_default(dvec3_length(dvec3_sub(bounds.max, bounds.min)), 1);
    lens->far_distance = or_default(camera->far_distance, HUGE_VAL);
    double near = CLAMP(MIN(size, lens->far_distance) * NEAR_FRACTION_OF_SCENE, MIN_NEAR, MAX_NEAR);
    lens->near_distance = or_default(camera->near_distance, exp2(floor(log2(near))));
    if (!lens->is_orthographic)
        return;
    double pose_bounds = fmax(orthographic_reach(lens, bounds), fmax(lens->near_distance, 1e-6 * size));
    lens->far_distance = MIN(lens->far_distance, exp2(ceil(log2(pose_bounds * 1.01))));
}

/* A pixel more on each side leaves room for the jitter of samples. */
static double image_radius(const Lens *lens) {
    return hypot((fmax(lens->center_x, lens->width - lens->center_x) + 1) / lens->focal_x,
                 (fmax(lens->center_y, lens->height - lens->center_y) + 1) / lens->focal_y);
}

ScreeResult lens_from_camera(const ScreeCamera *camera, uint32_t width, uint32_t height, DBox bounds, Lens *out) {
    TRY(check_camera(camera));
    Lens lens = {
        .eye = dvec3_load(camera->eye), .width = width, .height = height, .is_orthographic = camera->ortho_height > 0};
    lens.forward = dvec3_normalize(dvec3_sub(dvec3_load(camera->target), lens.eye));
    lens.right = right_of(lens.forward, up_or_default(camera->up));
    lens.up = dvec3_cross(lens.right, lens.forward);
    lens.focal_y = height / (lens.is_orthographic ? camera->ortho_height : 2 * tan_half_fov(camera));
    lens.focal_x = lens.focal_y * or_default(camera->pixel_aspect, 1);
    lens.center_x = width / 2.0 + camera->shift[0];
    lens.center_y = height / 2.0 + camera->shift[1];
    TRY(distortion_from_camera(camera, &lens.distortion));
    if (camera->lens == SCREE_LENS_EQUIRECTANGULAR) {
        lens.focal_x = width / (2 * PI);
        lens.focal_y = height / PI;
    }
    if (lens_distorts(&lens))
        distortion_fit_image(&lens.distortion, image_radius(&lens));
    choose_depth_range(camera, bounds, &lens);
    *out = lens;
    return SCREE_OK;
}

void scree_scene_fit_camera(ScreeScene *scene, double aspect, ScreeCamera *camera) {
    const double MARGIN = 1.06, YAW = 30 * PI / 180, PITCH = 20 * PI / 180;
    double corners[2][3];
    scree_scene_bounds(scene, corners);
    DBox box = {dvec3_load(corners[0]), dvec3_load(corners[1])};
    DVec3 center = dvec3_scale(dvec3_add(box.min, box.max), 0.5);

    /* Models face +z when y is up, and -y when z is. */
    DVec3 world_up = up_or_default(camera->up), side = right_of(world_up, world_up),
          front = dvec3_cross(side, world_up);
    DVec3 level = dvec3_add(dvec3_scale(front, cos(YAW)), dvec3_scale(side, sin(YAW)));
    DVec3 back = dvec3_add(dvec3_scale(level, cos(PITCH)), dvec3_scale(world_up, sin(PITCH)));
    DVec3 right = dvec3_cross(world_up, level), up = dvec3_cross(back, right);

    double wide = (aspect > 0 ? aspect : 1) / or_default(camera->pixel_aspect, 1), distance = 0, half_height = 0;
    for (int corner = 0; corner < 8; corner++) {
        DVec3 offset = dvec3_sub(box_corner(box, corner), center);
        double pose_bounds = MARGIN * fmax(fabs(dvec3_dot(offset, up)), fabs(dvec3_dot(offset, right)) / wide);
        half_height = fmax(half_height, pose_bounds);
        distance = fmax(distance, MARGIN * dvec3_dot(offset, back) + pose_bounds / tan_half_fov(camera));
    }
    if (camera->ortho_height > 0)
        camera->ortho_height = or_default(2 * half_height, 1);
    dvec3_store(camera->target, center);
    dvec3_store(camera->eye, dvec3_add(center, dvec3_scale(back, or_default(distance, 1))));
}
