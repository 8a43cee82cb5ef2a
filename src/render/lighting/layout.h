/* What shading needs beyond the scene. C and GLSL both include this file. */
#ifndef SCREE_RENDER_LIGHTING_LAYOUT_H
#define SCREE_RENDER_LIGHTING_LAYOUT_H

#include "render/core/layout.h"

/* ScreeShow, as the low bits of specialization constant 0. */
#define SHOW_MASK 7U
#define SHOW_SHADED 0U
#define SHOW_ALBEDO 1U
#define SHOW_NORMALS 2U
#define SHOW_CLUSTERS 3U
#define SHOW_TRIANGLES 4U
#define SHOW_LOD 5U
#define SHOW_OVERDRAW 6U

/* More bits of that constant, in every shader that does lighting. */
#define LIT_SHADOWS 32U
#define LIT_FOG 64U
#define LIT_COVERAGE 128U /* it writes SceneImages.coverage; for blended surfaces, in place of the colour */

/* In the material pass: the scene has no maps but base colours, on the first UV set. */
#define VARIANT_BASE_MAPS_ONLY 0x200000U

#define SHADING_STRIP 8U /* pixels per thread in the material pass, with VARIANT_MANY_VIEWS */

SHARED_STRUCT(Light) {
    vec4 position; /* relative to the eye; w is 1 over its range squared, or 0 for a directional light */
    vec4 color;    /* times its intensity; w is the offset of its cone */
    vec4 cone;     /* its direction, scaled so that its dot with a ray, plus the offset, is 0 to 1 across the edge */
};
SHARED_SIZE(Light, 48)

/* The light grid has this many columns, rows and log2 depth slices. Each has a bitmask of the lights that touch it. A
 * point's lights are the AND of its three masks. */
#define LIGHT_CELLS 32U
#define LIGHTS_PER_MASK 128U /* in a uvec4 */

SHARED_STRUCT(LightGrid) {
    vec4 column, row;                /* cell = dot with (position, 1), over the distance if perspective */
    float slice_scale, slice_offset; /* slice = log2(distance) * scale + offset */
    U32 is_orthographic;
    U32 mask_length; /* in uvec4s */
};
/* Each camera's part of the buffer of lights has its LightGrid, its masks and its Lights. */
#define LIGHT_GRID_QUADS 3U
SHARED_SIZE(LightGrid, 16 * LIGHT_GRID_QUADS)

#define MAX_CASCADES 8U

/* From this fraction of its far distance on, a cascade blends into the next farther one. */
#define CASCADE_BLEND_FROM 0.85F

/* One shadow map. Its texels are reversed float depths, which the rasterizers write with atomicMax on their bits. */
SHARED_STRUCT(Cascade) {
    /* xyz is the min corner in light space. w is the normal-offset bias: how far a receiver moves along its normal, so
     * that its coarser LOD in the map does not shadow it. */
    vec4 low_and_bias;
    float texels_per_unit, depth_per_unit;
    float far_distance; /* along the camera's view axis */
    float unused_0;
    U32 first_texel, width, height;
    U32 unused_1;
};

/* The farthest comes first, and unused ones last, with no size and a far distance of 0. */
SHARED_STRUCT(CameraCascades) {
    float far_distances[MAX_CASCADES];
    Cascade cascades[MAX_CASCADES];
};
SHARED_SIZE(CameraCascades, 416)

/* What all of a frame's cameras share. */
SHARED_STRUCT(Lighting) {
    vec4 to_sun;
    vec4 sun_color; /* irradiance on a surface that faces it */
    vec4 sky_up;
    vec4 background;  /* w is 1 if this colour replaces the sky */
    vec4 sun_axes[3]; /* of light space: right and down in the shadow maps, and towards the sun */
    float sky_brightness, fog_density;
    U32 light_stride; /* uvec4s for each camera in the buffer of lights; 0 if there is no light but the sun */
    U32 unused_0;
};

#endif
