/* Converts between ScreeCalibration and ScreeCamera. */
#include "base/memory.h"
#include "import/poses/intrinsics.h"

#include <scree/poses.h>

#include <float.h>
#include <inttypes.h>

/* Rounding a rotation to three decimals changes the dot products of its rows by up to 0.0018. */
static const double ROTATION_TOLERANCE = 0.003;

enum {
    OPENCV_COEFFICIENTS = 8 /* after these come OpenCV's thin prism and tilt, which COLMAP has no model for */
};

static bool takes_coefficients(CameraModelId model, uint64_t count) {
    if (camera_models[model].distortion_count == count)
        return true;
    bool is_opencv_count = count == 4 || count == 5 || count == 8 || count == 12 || count == 14;
    return (model == MODEL_OPENCV || model == MODEL_FULL_OPENCV) && is_opencv_count;
}

/* ---- Calibration to camera ---- */

static ScreeResult read_distortion(const ScreeCalibration *calibration, Intrinsics *intrinsics) {
    const CameraModel *model = &camera_models[intrinsics->model];
    uint64_t count = calibration->distortion_count;
    if (count && !model->distortion_count)
        return FAIL(SCREE_ERROR_ARGUMENT,
                    "%s has no distortion coefficients; name the model that the %" PRIu64
                    " given belong to, such as OPENCV or OPENCV_FISHEYE",
                    model->name, count);
    if (!takes_coefficients(intrinsics->model, count))
        return FAIL(SCREE_ERROR_ARGUMENT, "%s has %u distortion coefficient%s (%s), not %" PRIu64, model->name,
                    model->distortion_count, model->distortion_count == 1 ? "" : "s", model->coefficients, count);
    for (uint64_t i = 0; i < count; i++) {
        if (model->lens != SCREE_LENS_OPENCV || i < OPENCV_COEFFICIENTS)
            intrinsics->distortion[i] = calibration->distortion[i];
        else if (calibration->distortion[i] != 0)
            return FAIL(SCREE_ERROR_UNSUPPORTED,
                        "OpenCV's thin prism and tilt coefficients, those after the eighth, must be 0");
    }
    return SCREE_OK;
}

static ScreeResult read_intrinsics(const ScreeCalibration *c, Intrinsics *out) {
    TRY(CHECK_RESERVED(c));
    const char *name_end = memchr(c->model, 0, sizeof c->model);
    CameraModelId model = MODEL_PINHOLE;
    if (*c->model)
        TRY(camera_model_named((Text){c->model, name_end ? name_end : c->model + sizeof c->model}, &model));
    *out = model == MODEL_EQUIRECTANGULAR ? intrinsics_equirectangular(c->width, c->height)
                                          : (Intrinsics){model, c->width, c->height, c->fx, c->fy, c->cx, c->cy, {0}};
    TRY(read_distortion(c, out));
    return intrinsics_check(out, SCREE_ERROR_ARGUMENT);
}

/* Fails unless the matrix is a rotation times `scale`, and a translation. */
static ScreeResult check_similarity(const ScreeTransform *matrix, double *scale) {
    if (!transform_is_finite(matrix))
        return FAIL(SCREE_ERROR_ARGUMENT, "world_to_camera has a number that is not finite");
    DVec3 rows[3] = {dvec3_load(matrix->rows[0]), dvec3_load(matrix->rows[1]), dvec3_load(matrix->rows[2])};
    double lengths[3] = {dvec3_length(rows[0]), dvec3_length(rows[1]), dvec3_length(rows[2])};
    double volume = transform_determinant(matrix) / (lengths[0] * lengths[1] * lengths[2]);
    if (!(fabs(volume) > 1e-6))
        return FAIL(SCREE_ERROR_ARGUMENT, "world_to_camera is singular");
    *scale = (lengths[0] + lengths[1] + lengths[2]) / 3;
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3;
        if (fabs(dvec3_dot(rows[i], rows[next])) > ROTATION_TOLERANCE * lengths[i] * lengths[next])
            return FAIL(SCREE_ERROR_ARGUMENT,
                        "world_to_camera is sheared: its rows %d and %d are not perpendicular; does it include the "
                        "intrinsics?",
                        MIN(i, next), MAX(i, next));
    }
    for (int i = 0; i < 3; i++)
        if (fabs(lengths[i] - lengths[(i + 1) % 3]) > ROTATION_TOLERANCE * *scale)
            return FAIL(SCREE_ERROR_ARGUMENT, "world_to_camera scales its axes unequally, by %g, %g and %g", lengths[0],
                        lengths[1], lengths[2]);
    if (volume < 0)
        return FAIL(SCREE_ERROR_ARGUMENT, "world_to_camera is mirrored; its axes must be x right, y down and z ahead");
    return SCREE_OK;
}

static ScreeResult make_camera(const ScreeCalibration *calibration, ScreeCamera *out) {
    const ScreeTransform *matrix = &calibration->world_to_camera;
    Intrinsics intrinsics;
    double scale = 1;
    TRY(read_intrinsics(calibration, &intrinsics));
    TRY(check_similarity(matrix, &scale));
    /* The transpose of a rounded rotation is not its inverse, and would misplace an eye that is far from the origin. */
    ScreeTransform to_world = transform_invert(matrix);
    DVec3 eye = transform_column(&to_world, 3);
    if (!(dvec3_length(eye) <= FLT_MAX))
        return FAIL(SCREE_ERROR_ARGUMENT, "world_to_camera puts the camera's position out of range");
    *out = intrinsics_to_camera(&intrinsics, calibration->width, calibration->height);
    out->ortho_height /= scale;
    dvec3_store(out->eye, eye);
    dvec3_store(out->target, dvec3_add(eye, dvec3_normalize(dvec3_load(matrix->rows[2]))));
    dvec3_store(out->up, dvec3_scale(dvec3_normalize(dvec3_load(matrix->rows[1])), -1));
    return SCREE_OK;
}

ScreeResult scree_cameras_from_calibrations(const ScreeCalibration *calibrations, size_t count,
                                            ScreeCamera *out_cameras) {
    if (count && (!calibrations || !out_cameras))
        return FAIL(SCREE_ERROR_ARGUMENT, "scree_cameras_from_calibrations needs calibrations and a place for cameras");
    for (size_t i = 0; i < count; i++) {
        ScreeResult result = make_camera(&calibrations[i], &out_cameras[i]);
        if (result != SCREE_OK) {
            memset(out_cameras, 0, count * sizeof *out_cameras);
            error_prefix("camera %zu", i);
            return result;
        }
    }
    return SCREE_OK;
}

/* ---- Camera or parameters to calibration ---- */

static ScreeCalibration make_calibration(const Intrinsics *in) {
    const CameraModel *model = &camera_models[in->model];
    ScreeCalibration calibration = {.width = (uint32_t)in->width,
                                    .height = (uint32_t)in->height,
                                    .fx = in->fx,
                                    .fy = in->fy,
                                    .cx = in->cx,
                                    .cy = in->cy,
                                    .distortion_count = model->distortion_count,
                                    .world_to_camera = scree_transform_compose(NULL, NULL, NULL)};
    memcpy(calibration.model, model->name, strlen(model->name) + 1);
    memcpy(calibration.distortion, in->distortion, sizeof in->distortion);
    return calibration;
}

static ScreeResult find_world_to_camera(const ScreeCamera *camera, ScreeTransform *out) {
    DVec3 eye = dvec3_load(camera->eye), forward = dvec3_normalize(dvec3_sub(dvec3_load(camera->target), eye));
    DVec3 up = dvec3_normalize(dvec3_load(camera->up));
    if (!isfinite(dvec3_length(forward) + dvec3_length(up)))
        return FAIL(SCREE_ERROR_ARGUMENT, "the camera has a number that is not finite");
    if (dvec3_length(forward) == 0)
        return FAIL(SCREE_ERROR_ARGUMENT, "the camera's eye and target are the same point");
    DVec3 right = right_of(forward, up_or_default(camera->up));
    const DVec3 axes[3] = {right, dvec3_cross(forward, right), forward};
    for (int i = 0; i < 3; i++) {
        dvec3_store(out->rows[i], axes[i]);
        out->rows[i][3] = -dvec3_dot(axes[i], eye);
    }
    return SCREE_OK;
}

static ScreeResult check_projection(const ScreeCamera *camera) {
    if (camera->lens > SCREE_LENS_EQUIRECTANGULAR)
        return FAIL(SCREE_ERROR_ARGUMENT, "the camera's lens is %u, which is no ScreeLens", camera->lens);
    if (!(camera->fov_degrees >= 0 && camera->fov_degrees < 180))
        return FAIL(SCREE_ERROR_ARGUMENT, "the field of view is %g degrees, not between 0 and 180",
                    camera->fov_degrees);
    if (!(camera->ortho_height >= 0) || (camera->ortho_height > 0 && camera->lens != SCREE_LENS_PINHOLE))
        return FAIL(SCREE_ERROR_ARGUMENT, "an orthographic camera needs a height above 0, and no lens");
    if (camera->lens == SCREE_LENS_EQUIRECTANGULAR && (camera->shift[0] != 0 || camera->shift[1] != 0))
        return FAIL(SCREE_ERROR_UNSUPPORTED, "no calibration describes an equirectangular camera with a shift");
    return SCREE_OK;
}

ScreeResult scree_calibration_from_camera(const ScreeCamera *camera, uint32_t width, uint32_t height,
                                          ScreeCalibration *out) {
    if (out)
        *out = (ScreeCalibration){0};
    if (!camera || !out)
        return FAIL(SCREE_ERROR_ARGUMENT, "scree_calibration_from_camera needs a camera and a place for the result");
    TRY(CHECK_RESERVED(camera));
    TRY(check_projection(camera));
    Intrinsics intrinsics = intrinsics_from_camera(camera, width, height);
    TRY(intrinsics_check(&intrinsics, SCREE_ERROR_ARGUMENT));
    ScreeCalibration calibration = make_calibration(&intrinsics);
    TRY(find_world_to_camera(camera, &calibration.world_to_camera));
    *out = calibration;
    return SCREE_OK;
}

static ScreeResult check_parameter_count(CameraModelId id, size_t count) {
    const CameraModel *model = &camera_models[id];
    const char *first_names = model->focal_count == 2 ? "fx, fy, cx, cy" : model->focal_count ? "f, cx, cy" : "w, h";
    if (count >= model->focal_count + 2 && takes_coefficients(id, count - model->focal_count - 2))
        return SCREE_OK;
    return FAIL(SCREE_ERROR_ARGUMENT, "%s has %u parameters (%s%s%s), not %zu", model->name,
                camera_model_parameter_count(id), first_names, model->distortion_count ? ", " : "", model->coefficients,
                count);
}

ScreeResult scree_calibration_from_parameters(const char *model, uint32_t width, uint32_t height,
                                              const double *parameters, size_t count, ScreeCalibration *out) {
    if (out)
        *out = (ScreeCalibration){0};
    if (!model || (count && !parameters) || !out)
        return FAIL(SCREE_ERROR_ARGUMENT,
                    "scree_calibration_from_parameters needs a model, its parameters and a place for the result");
    CameraModelId id = MODEL_PINHOLE;
    TRY(camera_model_named(text_of(model), &id));
    const double size[2] = {width, height};
    if (id == MODEL_EQUIRECTANGULAR && !count) {
        parameters = size;
        count = COUNT_OF(size);
    }
    TRY(check_parameter_count(id, count));
    double padded[4 + SCREE_MAX_COEFFICIENTS] = {0}; /* OpenCV's lists may be shorter or longer than the model's */
    memcpy(padded, parameters, count * sizeof *parameters);
    Intrinsics intrinsics;
    TRY(intrinsics_from_parameters(id, size, padded, SCREE_ERROR_ARGUMENT, &intrinsics));
    ScreeCalibration calibration = make_calibration(&intrinsics);
    size_t first_coefficient = camera_models[id].focal_count + 2;
    calibration.distortion_count = count - first_coefficient;
    memcpy(calibration.distortion, padded + first_coefficient, sizeof calibration.distortion);
    TRY(read_intrinsics(&calibration, &intrinsics));
    *out = calibration;
    return SCREE_OK;
}
