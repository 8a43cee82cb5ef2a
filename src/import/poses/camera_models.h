/* COLMAP's camera models, whose names nerfstudio uses too, and an orthographic one. */
#ifndef SCREE_IMPORT_POSES_CAMERA_MODELS_H
#define SCREE_IMPORT_POSES_CAMERA_MODELS_H

#include "import/text.h"

#include <scree/content.h>

/* COLMAP's model ids, up to MODEL_ORTHOGRAPHIC. */
typedef enum CameraModelId {
    MODEL_SIMPLE_PINHOLE,
    MODEL_PINHOLE,
    MODEL_SIMPLE_RADIAL,
    MODEL_RADIAL,
    MODEL_OPENCV,
    MODEL_OPENCV_FISHEYE,
    MODEL_FULL_OPENCV,
    MODEL_FOV,
    MODEL_SIMPLE_RADIAL_FISHEYE,
    MODEL_RADIAL_FISHEYE,
    MODEL_THIN_PRISM_FISHEYE,
    MODEL_RAD_TAN_THIN_PRISM_FISHEYE,
    MODEL_SIMPLE_DIVISION,
    MODEL_DIVISION,
    MODEL_SIMPLE_FISHEYE,
    MODEL_FISHEYE,
    MODEL_EUCM,
    MODEL_EQUIRECTANGULAR,
    MODEL_ORTHOGRAPHIC,
    MODEL_COUNT,
} CameraModelId;

enum {
    MODEL_MAX_PARAMETERS = 4 + SCREE_MAX_DISTORTION
};

/* The parameters are the focal lengths, the principal point, and then the first coefficients of `lens`.
 * EQUIRECTANGULAR has the image's width and height, and no others. */
typedef struct CameraModel {
    const char *name;
    ScreeLens lens;
    uint32_t focal_count, distortion_count;
    const char *coefficients; /* their names, for messages */
} CameraModel;

extern const CameraModel camera_models[MODEL_COUNT];

static inline uint32_t camera_model_parameter_count(CameraModelId model) {
    return camera_models[model].focal_count + 2 + camera_models[model].distortion_count;
}

/* The name may have any letter case. */
ScreeResult camera_model_named(Text name, CameraModelId *out);

#endif
