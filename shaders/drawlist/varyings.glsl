// The varyings from draw.vert or, with LENS, draw_lens.vert to draw.frag. Define VARYING as `out` or `in` first.
#ifndef DRAWLIST_VARYINGS_GLSL
#define DRAWLIST_VARYINGS_GLSL

#include "color.glsl"
#include "render/drawlist/layout.h"
#include "variant.glsl"

layout(push_constant) uniform Push {
    uint view; // these are DrawConstants
    float viewport_width, viewport_height;
    uvec4 pushed_item;
};

// The instance; DrawItem.material; the source triangle, with DRAW_BY_TRIANGLE; and a number for the false colours.
layout(location = 0) flat VARYING uvec4 v_ids;

#ifdef LENS
// The same attributes as below, of all three corners. The w of the positions and of the normals are the two edges
// from v_on_grid_0, as WebGPU has no more locations.
layout(location = 1) flat VARYING vec4 v_position_0;
layout(location = 2) flat VARYING vec4 v_position_1;
layout(location = 3) flat VARYING vec4 v_position_2;
layout(location = 4) flat VARYING vec4 v_normal_0;
layout(location = 5) flat VARYING vec4 v_normal_1;
layout(location = 6) flat VARYING vec4 v_normal_2;
layout(location = 7) flat VARYING vec4 v_tangent_0;
layout(location = 8) flat VARYING vec4 v_tangent_1;
layout(location = 9) flat VARYING vec4 v_tangent_2;
layout(location = 10) flat VARYING vec4 v_uvs_0;
layout(location = 11) flat VARYING vec4 v_uvs_1;
layout(location = 12) flat VARYING vec4 v_uvs_2;
layout(location = 13) flat VARYING uvec3 v_colors;
layout(location = 14) flat VARYING vec3 v_on_grid_0;

#include "lenses/ray_triangle.glsl"

RayTriangle drawn_triangle(mat3 corners) {
    return ray_triangle(corners, (VARIANT & DRAW_BLENDED) != 0 ? NO_MARGIN : OPAQUE_MARGIN);
}
#else
layout(location = 1) VARYING vec3 v_position; // relative to the eye
layout(location = 2) VARYING vec3 v_normal;
layout(location = 3) VARYING vec4 v_tangent;
layout(location = 4) VARYING vec4 v_color; // with 1 - alpha, as only 0 interpolates exactly
layout(location = 5) VARYING vec4 v_uvs;
// With DRAW_BARYCENTRICS: the weights of the source triangle's second and third corners.
layout(location = 6) VARYING vec2 v_weights;
layout(location = 7) VARYING vec3 v_on_grid; // before any deformation
#endif

uvec4 drawn_ids(DrawItem item, uint face_word, uint triangle) {
    bool by_triangle = (VARIANT & DRAW_BY_TRIANGLE) != 0;
    return uvec4(item.instance, item.material & ~ITEM_CROSSES_EYE_PLANE, by_triangle ? face_word : NO_ID,
                 item.piece + (by_triangle ? triangle : 0));
}

vec4 vertex_color(uint bytes) {
    if (bytes == WHITE_VERTEX)
        return vec4(1);
    vec4 color = unpackUnorm4x8(bytes);
    return vec4(srgb_to_linear(color.rgb), color.a);
}

#endif
