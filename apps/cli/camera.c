#include "camera.h"

#include <scree/poses.h>

#include <stdlib.h>
#include <string.h>

static const Vector default_up = {0, 1, 0};

Vector camera_view(const ScreeCamera *camera) {
    return vector_sub(vector_load(camera->target), vector_load(camera->eye));
}

static Vector scene_center(ScreeScene *scene) {
    double bounds[2][3];
    if (!scree_scene_bounds(scene, bounds))
        return (Vector){0};
    return vector_mix(vector_load(bounds[0]), vector_load(bounds[1]), 0.5);
}

static void aim(const Options *options, ScreeScene *scene, ScreeCamera *camera) {
    if (options->eye.given)
        vector_store(camera->eye, vector_load(options->eye.xyz));
    vector_store(camera->target, options->target.given ? vector_load(options->target.xyz) : scene_center(scene));
    if (!options->target.given && vector_length(camera_view(camera)) == 0)
        camera->target[2] -= 1;
}

static Status resolve_up(const Options *options, ScreeCamera *camera) {
    Vector forward = vector_normalize(camera_view(camera));
    if (vector_length(vector_cross(forward, vector_normalize(vector_load(camera->up)))) > 1e-6)
        return STATUS_DONE;
    if (options->up.given)
        return WRONG_USAGE("--up lies along the line from the eye to the target");
    /* Straight down shows a map: x to the right, -z at the top. */
    vector_store(camera->up, (Vector){0, 0, forward.y});
    return STATUS_DONE;
}

Status camera_from_model(const Options *options, ScreeCamera *out) {
    const NumberList *params = &options->camera_params;
    ScreeCalibration calibration;
    if (scree_calibration_from_parameters(options->camera_model, options->size[0], options->size[1], params->items,
                                          params->count, &calibration) == SCREE_OK &&
        scree_cameras_from_calibrations(&calibration, 1, out) == SCREE_OK)
        return STATUS_DONE;
    return WRONG_USAGE("--camera-model and --camera-params: %s", error_without_camera(0));
}

static Status choose_projection(const Options *options, ScreeCamera *camera) {
    if (options->fov_degrees > 0 || options->ortho_height > 0) {
        camera->fov_degrees = options->fov_degrees;
        camera->ortho_height = options->ortho_height;
    }
    if (!options->camera_model)
        return STATUS_DONE;
    ScreeCamera posed = *camera;
    TRY(camera_from_model(options, camera));
    memcpy(camera->eye, posed.eye, sizeof posed.eye);
    memcpy(camera->target, posed.target, sizeof posed.target);
    memcpy(camera->up, posed.up, sizeof posed.up);
    camera->near_distance = posed.near_distance;
    camera->far_distance = posed.far_distance;
    return STATUS_DONE;
}

/* The library would also fit an orthographic camera's height, which here is the user's. */
static void fit(const Options *options, ScreeScene *scene, ScreeCamera *camera) {
    double ortho_height = camera->ortho_height;
    scree_scene_fit_camera(scene, (double)options->size[0] / options->size[1], camera);
    camera->ortho_height = ortho_height;
}

Status camera_choose(const Options *options, ScreeScene *scene, const ScreeCamera *own, ScreeCamera *out) {
    bool moved = options->eye.given || options->target.given;
    *out = own ? *own : (ScreeCamera){0};
    if (options->up.given)
        vector_store(out->up, vector_load(options->up.xyz));
    else if (moved || vector_length(vector_load(out->up)) == 0)
        vector_store(out->up, default_up);
    TRY(choose_projection(options, out));
    if (options->near_distance > 0 || options->eye.given)
        out->near_distance = options->near_distance;
    if (options->far_distance > 0 || options->eye.given)
        out->far_distance = options->far_distance;
    if (!own)
        fit(options, scene, out);
    if (moved)
        aim(options, scene, out);
    if (vector_length(camera_view(out)) == 0)
        return WRONG_USAGE("--eye and --target are the same point");
    return resolve_up(options, out);
}

ScreeCamera camera_swing(const ScreeCamera *start, uint64_t frame) {
    const int reach = 10; /* frames from the middle to either end */
    int step = reach - abs((int)((frame + (uint64_t)reach) % (uint64_t)(4 * reach)) - 2 * reach);
    double angle = 0.1 * RADIANS_PER_DEGREE * step;

    Vector view = camera_view(start);
    Vector up = vector_normalize(vector_load(start->up));
    Vector right = vector_cross(view, up);
    Vector eye = vector_add(vector_load(start->eye), vector_scale(right, 0.0005 * step));

    ScreeCamera camera = *start;
    vector_store(camera.eye, eye);
    vector_store(camera.target, vector_add(eye, vector_rotate(view, up, -angle)));
    return camera;
}
