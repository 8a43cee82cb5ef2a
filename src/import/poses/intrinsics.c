#include "import/poses/intrinsics.h"

#include <float.h>

enum {
    MAX_SIDE_PIXELS = 1 << 20
};

Intrinsics intrinsics_equirectangular(double width, double height) {
    return (Intrinsics){MODEL_EQUIRECTANGULAR, width,     height,     width / (2 * PI),
                        height / PI,           width / 2, height / 2, {0}};
}

ScreeResult intrinsics_from_parameters(CameraModelId model, const double size[2], const double *parameters,
                                       ScreeResult failure, Intrinsics *out) {
    if (model == MODEL_EQUIRECTANGULAR) {
        *out = intrinsics_equirectangular(size[0], size[1]);
        if (parameters[0] != size[0] || parameters[1] != size[1])
            return FAIL(failure, "the parameters of EQUIRECTANGULAR are %g and %g, not the image's size, %gx%g",
                        parameters[0], parameters[1], size[0], size[1]);
        return SCREE_OK;
    }
    const double *center = parameters + camera_models[model].focal_count;
    *out = (Intrinsics){model, size[0], size[1], parameters[0], center[-1], center[0], center[1], {0}};
    memcpy(out->distortion, center + 2, camera_models[model].distortion_count * sizeof *parameters);
    return SCREE_OK;
}

bool intrinsics_are_finite(const Intrinsics *in) {
    double zero = in->width * 0 + in->height * 0 + in->fx * 0 + in->fy * 0 + in->cx * 0 + in->cy * 0;
    for (int i = 0; i < SCREE_MAX_DISTORTION; i++)
        zero += in->distortion[i] * 0;
    return zero == 0;
}

static bool is_side(double pixels) {
    return pixels >= 1 && pixels <= (double)MAX_SIDE_PIXELS && pixels == floor(pixels);
}

static double fov_degrees(const Intrinsics *in) {
    return 2 * atan(in->height / 2 / in->fy) / (PI / 180);
}

static ScreeResult check_distortion(const Intrinsics *in, ScreeResult failure) {
    const double *k = in->distortion;
    for (int i = 0; i < SCREE_MAX_DISTORTION; i++)
        if (!(fabs(k[i]) <= FLT_MAX))
            return FAIL(failure, "a distortion coefficient is %g; it must be finite and fit a float", k[i]);
    if (in->model == MODEL_FOV && fabs(k[0]) >= PI)
        return FAIL(failure, "FOV's omega is %g, not an angle below pi radians", k[0]);
    if (in->model == MODEL_EUCM && (k[0] < 0 || k[0] > 1 || k[1] < FLT_MIN))
        return FAIL(failure, "EUCM's alpha is %g and its beta %g; alpha must be from 0 to 1, and beta above 0", k[0],
                    k[1]);
    return SCREE_OK;
}

ScreeResult intrinsics_check(const Intrinsics *in, ScreeResult failure) {
    if (!is_side(in->width) || !is_side(in->height))
        return FAIL(failure, "%gx%g is no size for an image: each side is a whole number from 1 to %d", in->width,
                    in->height, MAX_SIDE_PIXELS);
    if (!(in->fx >= FLT_MIN && in->fy >= FLT_MIN && in->fx + in->fy <= FLT_MAX))
        return FAIL(failure, "the focal lengths are %g and %g; they must be finite, above 0 and fit a float", in->fx,
                    in->fy);
    if (in->model != MODEL_ORTHOGRAPHIC && fov_degrees(in) >= 180)
        return FAIL(failure, "the focal length %g is too short for an image %g pixels high", in->fy, in->height);
    if (!(fabs(in->cx) + fabs(in->cy) <= FLT_MAX))
        return FAIL(failure, "the principal point is %g, %g; it must be finite and fit a float", in->cx, in->cy);
    return check_distortion(in, failure);
}

static bool is_zero_from(const ScreeCamera *camera, int first) {
    for (int i = first; i < SCREE_MAX_DISTORTION; i++)
        if (camera->distortion[i] != 0)
            return false;
    return true;
}

ScreeCamera intrinsics_to_camera(const Intrinsics *in, uint32_t width, uint32_t height) {
    ScreeCamera camera = {.lens = camera_models[in->model].lens};
    if (in->model == MODEL_EQUIRECTANGULAR)
        return camera;
    double scale_x = width / in->width, scale_y = height / in->height;
    if (in->model == MODEL_ORTHOGRAPHIC)
        camera.ortho_height = in->height / in->fy;
    else
        camera.fov_degrees = fov_degrees(in);
    camera.pixel_aspect = in->fx * scale_x / (in->fy * scale_y);
    camera.shift[0] = (in->cx - in->width / 2) * scale_x;
    camera.shift[1] = (in->cy - in->height / 2) * scale_y;
    for (int i = 0; i < SCREE_MAX_DISTORTION; i++)
        camera.distortion[i] = (float)in->distortion[i];
    /* Undistorted data sets often keep their model's name, and a pinhole is the fastest to draw. */
    if (camera.lens < SCREE_LENS_FISHEYE && is_zero_from(&camera, 0))
        camera.lens = SCREE_LENS_PINHOLE;
    return camera;
}

static CameraModelId model_of(const ScreeCamera *camera) {
    static const CameraModelId widest[] = {
        [SCREE_LENS_PINHOLE] = MODEL_PINHOLE,
        [SCREE_LENS_OPENCV] = MODEL_FULL_OPENCV,
        [SCREE_LENS_FOV] = MODEL_FOV,
        [SCREE_LENS_DIVISION] = MODEL_DIVISION,
        [SCREE_LENS_FISHEYE] = MODEL_OPENCV_FISHEYE,
        [SCREE_LENS_THIN_PRISM_FISHEYE] = MODEL_THIN_PRISM_FISHEYE,
        [SCREE_LENS_RAD_TAN_THIN_PRISM_FISHEYE] = MODEL_RAD_TAN_THIN_PRISM_FISHEYE,
        [SCREE_LENS_EUCM] = MODEL_EUCM,
        [SCREE_LENS_EQUIRECTANGULAR] = MODEL_EQUIRECTANGULAR,
    };
    if (camera->ortho_height > 0)
        return MODEL_ORTHOGRAPHIC;
    return camera->lens == SCREE_LENS_OPENCV && is_zero_from(camera, 4) ? MODEL_OPENCV : widest[camera->lens];
}

Intrinsics intrinsics_from_camera(const ScreeCamera *camera, uint32_t width, uint32_t height) {
    Intrinsics in = {.model = model_of(camera), .width = width, .height = height};
    if (in.model == MODEL_EQUIRECTANGULAR)
        return intrinsics_equirectangular(width, height);
    double degrees = camera->fov_degrees != 0 ? camera->fov_degrees : 60;
    in.fy = height / (in.model == MODEL_ORTHOGRAPHIC ? camera->ortho_height : 2 * tan(degrees * PI / 360));
    in.fx = camera->pixel_aspect != 0 ? in.fy * camera->pixel_aspect : in.fy;
    in.cx = in.width / 2 + camera->shift[0];
    in.cy = in.height / 2 + camera->shift[1];
    for (uint32_t i = 0; i < camera_models[in.model].distortion_count; i++)
        in.distortion[i] = camera->distortion[i];
    return in;
}
