/* A camera without its pose, as calibrations and files of poses give it. */
#ifndef SCREE_IMPORT_POSES_INTRINSICS_H
#define SCREE_IMPORT_POSES_INTRINSICS_H

#include "import/poses/camera_models.h"

/* In pixels from the top left corner of the top left pixel. */
typedef struct Intrinsics {
    CameraModelId model;
    double width, height, fx, fy, cx, cy;
    double distortion[SCREE_MAX_DISTORTION]; /* those of the model's ScreeLens */
} Intrinsics;

/* `parameters` are all of the model's, in COLMAP's order. `failure` is the code for a panorama of another size. */
ScreeResult intrinsics_from_parameters(CameraModelId model, const double size[2], const double *parameters,
                                       ScreeResult failure, Intrinsics *out);

/* The whole sphere in an image of this size. Its focal lengths are pixels per radian. */
Intrinsics intrinsics_equirectangular(double width, double height);

bool intrinsics_are_finite(const Intrinsics *intrinsics);

/* Fails with the code `failure` unless a ScreeCamera can hold them. */
ScreeResult intrinsics_check(const Intrinsics *intrinsics, ScreeResult failure);

/* A camera with no pose yet, for checked intrinsics. Its image is theirs, scaled to `width` by `height`. */
ScreeCamera intrinsics_to_camera(const Intrinsics *intrinsics, uint32_t width, uint32_t height);

/* The reverse, which does not scale. The camera's lens must be a ScreeLens. */
Intrinsics intrinsics_from_camera(const ScreeCamera *camera, uint32_t width, uint32_t height);

#endif
