/* The rays through a camera's image. Their parameter is depth along the view axis. */
#ifndef SCREE_TESTS_RAY_CAMERA_H
#define SCREE_TESTS_RAY_CAMERA_H

#include "support/ray_tree.h"

#include <scree/content.h>

typedef struct RayCamera {
    Ray axis;
    double axis_x, axis_y; /* where it meets the image */
    DVec3 right, down;     /* one pixel long, at a depth of 1 */
    bool is_orthographic;
} RayCamera;

/* A near distance of zero is taken as it stands. */
RayCamera ray_camera(const ScreeCamera *camera, uint32_t width, uint32_t height);

/* Pixel centres lie at +0.5. */
Ray ray_camera_ray(const RayCamera *camera, double x, double y);

#endif
