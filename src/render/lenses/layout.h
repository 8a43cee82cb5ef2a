/* Lenses as shaders read them. C and GLSL both include this file. */
#ifndef SCREE_RENDER_LENSES_LAYOUT_H
#define SCREE_RENDER_LENSES_LAYOUT_H

#include "render/core/layout.h"

/* The values of ScreeLens that shaders tell apart. */
#define LENS_FOV 2U
#define LENS_DIVISION 3U
#define LENS_FIRST_WIDE 4U
#define LENS_RAD_TAN_THIN_PRISM_FISHEYE 6U
#define LENS_EUCM 7U
#define LENS_EQUIRECTANGULAR 8U

#define MAX_LENS_VIEWS 192U /* in a frame */

/* The bounds of the rays have two levels: tiles of LENS_TILE pixels a side, and blocks of LENS_TILE tiles a side. One
 * texture has a texel for each tile and, in the rows below, one for each block. */
#define LENS_TILE 8U
#define LENS_BLOCK 64U

/* Everything that decides a camera's rays in its own axes; see scene/distortion.h. */
SHARED_STRUCT(Optics) {
    vec4 radial;  /* the first four coefficients */
    vec4 divisor; /* three */
    vec4 prism;
    float radial_4, radial_5, tangential_0, tangential_1;
    float focal_x, focal_y, center_x, center_y;
    U32 width, height;
    U32 model;
    float max_radius;
};

SHARED_STRUCT(LensView) {
    vec4 right, down, forward; /* the camera's axes in the world */
    Optics optics;
    float near_distance, far_distance; /* along the ray if the lens is wide, else along the axis */
    U32 layer;                         /* of its rays, which cameras with the same optics share */
    U32 layer_owner;                   /* in view i: the first view that has layer i */
};
SHARED_SIZE(LensView, 160)

#endif
