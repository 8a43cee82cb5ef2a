/* A camera with its defaults filled in, for one image size. */
#ifndef SCREE_SCENE_CAMERA_H
#define SCREE_SCENE_CAMERA_H

#include <scree/content.h>

#include "base/maths.h"
#include "scene/distortion.h"

/* A point at (x, y, distance) along (right, up, forward) from the eye lands at
 * (center_x + focal_x * x / distance, center_y - focal_y * y / distance); if orthographic, without the division. */
typedef struct Lens {
    DVec3 eye, right, up, forward;
    uint32_t width, height;
    double focal_x, focal_y, center_x, center_y; /* in pixels */
    double near_distance, far_distance;          /* a perspective lens may have an infinite far distance */
    bool is_orthographic;
    Distortion distortion; /* if it has any, that takes the place of the division */
} Lens;

static inline bool lens_distorts(const Lens *lens) {
    return lens->distortion.model != SCREE_LENS_PINHOLE;
}

/* The largest view distance of anything that is drawn: along the axis or, if the lens distorts, along a ray. */
static inline double lens_max_distance(const Lens *lens) {
    return lens->far_distance / (distortion_is_wide(&lens->distortion) ? 1 : cos(lens->distortion.max_angle));
}

/* `bounds` is the scene's, from which the near and far distances take their defaults. */
ScreeResult lens_from_camera(const ScreeCamera *camera, uint32_t width, uint32_t height, DBox bounds, Lens *out);

#endif
