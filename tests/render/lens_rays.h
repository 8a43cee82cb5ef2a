/* The rays of the lenses that have an inverse in closed form. It shares no code with the renderer. */
#ifndef SCREE_TESTS_RENDER_LENS_RAYS_H
#define SCREE_TESTS_RENDER_LENS_RAYS_H

#include "base/maths.h"

#include <scree/content.h>

/* From the world to the camera's axes: x right, y down, z ahead. */
DVec3 in_camera_axes(const ScreeCamera *camera, DVec3 v);

/* A unit vector in the world, or zero if the point has no ray. Pixel centres lie at +0.5. A fisheye must have no
 * coefficients. */
DVec3 lens_ray(const ScreeCamera *camera, uint32_t width, uint32_t height, double x, double y);

#endif
