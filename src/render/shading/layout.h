/* What shading needs beyond the scene. C and GLSL both include this file. */
#ifndef SCREE_RENDER_SHADING_LAYOUT_H
#define SCREE_RENDER_SHADING_LAYOUT_H

#include "base/shader_types.h"

/* ScreeShow, as specialization constant 0. */
#define SHOW_SHADED 0U
#define SHOW_ALBEDO 1U
#define SHOW_NORMALS 2U
#define SHOW_CLUSTERS 3U
#define SHOW_TRIANGLES 4U
#define SHOW_LOD 5U
#define SHOW_OVERDRAW 6U

SHARED_STRUCT(Lighting) {
    vec4 to_sun;
    vec4 sun_color; /* irradiance on a surface that faces it */
    vec4 sky_up;
    vec4 background; /* w is 1 if it stands in for the sky */
};

#endif
