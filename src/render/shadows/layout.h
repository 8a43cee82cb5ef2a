/* What the GPU needs to fit the sun's shadow cascades to a camera. C and GLSL both include this file. */
#ifndef SCREE_RENDER_SHADOWS_LAYOUT_H
#define SCREE_RENDER_SHADOWS_LAYOUT_H

#include "render/lighting/layout.h"

/* A log2 depth slice spans the view distances (see shaders/view.glsl) from one power of two to the next. Slice 0 holds
 * the farthest visible part of the scene. A camera's last slice also includes everything nearer. */
#define MAX_SLICES 32U

#define RECEIVER_GROUP 16U /* group width and height */
#define RECEIVER_BLOCK 4U  /* side of the block of pixels that one thread reads */
#define FIT_GROUP 256U

#define FILTER_MARGIN_TEXELS 5.0F /* border around the receivers, for the PCF kernel and depth error */
#define NORMAL_BIAS_SCALE 0.7F    /* times the caster and receiver LOD errors, as few points reach those bounds */

/* The light-space box of one slice's receivers, encoded for atomicMax as -x, x, -y, y and -z. Zero is empty. It has no
 * max z, as anything towards the sun may cast. */
#define RECEIVER_WORDS 8U

/* The depths of blended clusters come as two words for each run of this many pixels: the bits of the nearest, and the
 * inverted bits of the farthest. Both are 0 if there is none. */
#define BLENDED_RANGE_PIXELS RECEIVER_BLOCK

/* Light space has its origin at the camera's eye, and Lighting.sun_axes as its axes. */
SHARED_STRUCT(ShadowCamera) {
    vec4 eye_high, eye_low;
    vec4 ray, ray_dx, ray_dy, forward; /* those of its View, in light space */
    /* The eye's x and y on the world's texel grid, in units of `texel_size`, each as the sum of three floats. */
    vec4 grid_x, grid_y;
    vec4 blended_low, blended_high; /* around the blended surfaces, which receive shadows but have no depth */
    float depth_scale, depth_offset;
    U32 is_orthographic;
    U32 blended_slices;              /* a bit for each slice that may have blended surfaces */
    U32 top_exponent;                /* biased float exponent of slice 0's distances */
    U32 slice_count;                 /* 0 if the camera sees none of the scene */
    float texel_size, surface_error; /* at a distance of 1 or, if orthographic, at any */
    float scene_top;                 /* max light-space z of the scene's box */
    U32 first_texel;                 /* of its part of the shadow maps' buffer */
    U32 max_texels, max_side;        /* limits per cascade */
};
SHARED_SIZE(ShadowCamera, 208)

SHARED_STRUCT(ShadowPassConstants) {
    U32 width, height, pitch; /* of each camera's visibility buffer */
    U32 has_blended_ranges;
};

#endif
