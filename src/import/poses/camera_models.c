#include "import/poses/camera_models.h"

#define MODEL(name, lens, ...) [MODEL_##name] = {#name, SCREE_LENS_##lens, __VA_ARGS__}

const CameraModel camera_models[MODEL_COUNT] = {
    MODEL(SIMPLE_PINHOLE, PINHOLE, 1, 0, ""),
    MODEL(PINHOLE, PINHOLE, 2, 0, ""),
    MODEL(SIMPLE_RADIAL, OPENCV, 1, 1, "k"),
    MODEL(RADIAL, OPENCV, 1, 2, "k1, k2"),
    MODEL(OPENCV, OPENCV, 2, 4, "k1, k2, p1, p2"),
    MODEL(OPENCV_FISHEYE, FISHEYE, 2, 4, "k1, k2, k3, k4"),
    MODEL(FULL_OPENCV, OPENCV, 2, 8, "k1, k2, p1, p2, k3, k4, k5, k6"),
    MODEL(FOV, FOV, 2, 1, "omega"),
    MODEL(SIMPLE_RADIAL_FISHEYE, FISHEYE, 1, 1, "k"),
    MODEL(RADIAL_FISHEYE, FISHEYE, 1, 2, "k1, k2"),
    MODEL(THIN_PRISM_FISHEYE, THIN_PRISM_FISHEYE, 2, 8, "k1, k2, p1, p2, k3, k4, sx1, sy1"),
    MODEL(RAD_TAN_THIN_PRISM_FISHEYE, RAD_TAN_THIN_PRISM_FISHEYE, 2, 12, "k0 to k5, p0, p1, s0 to s3"),
    MODEL(SIMPLE_DIVISION, DIVISION, 1, 1, "k"),
    MODEL(DIVISION, DIVISION, 2, 1, "k"),
    MODEL(SIMPLE_FISHEYE, FISHEYE, 1, 0, ""),
    MODEL(FISHEYE, FISHEYE, 2, 0, ""),
    MODEL(EUCM, EUCM, 2, 2, "alpha, beta"),
    MODEL(EQUIRECTANGULAR, EQUIRECTANGULAR, 0, 0, ""),
    MODEL(ORTHOGRAPHIC, PINHOLE, 2, 0, ""),
};

static bool is_called(const CameraModel *model, Text name) {
    const char *letter = model->name;
    for (; *letter && name.at < name.end && text_lower(*letter) == text_lower(*name.at); letter++)
        name.at++;
    return !*letter && name.at == name.end;
}

ScreeResult camera_model_named(Text name, CameraModelId *out) {
    for (*out = 0; *out < MODEL_COUNT; ++*out)
        if (is_called(&camera_models[*out], name))
            return SCREE_OK;
    *out = MODEL_PINHOLE;
    return FAIL(SCREE_ERROR_UNSUPPORTED,
                "the camera model '%.*s' is neither one of COLMAP's, such as PINHOLE, OPENCV or OPENCV_FISHEYE, nor "
                "ORTHOGRAPHIC%s",
                TEXT_QUOTE(name), text_ascii_note(name));
}
