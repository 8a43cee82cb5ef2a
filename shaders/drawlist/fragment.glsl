// The point of a triangle that a fragment of the draw list shows. Without a lens, the hardware has interpolated it.
#ifndef DRAWLIST_FRAGMENT_GLSL
#define DRAWLIST_FRAGMENT_GLSL

#define VARYING in
#include "drawlist/varyings.glsl"
#include "face_id.glsl"
#include "shading/material_surface.glsl"
#include "view.glsl"

struct Fragment {
    MeshPoint point;
    float depth;         // 0 if the pixel's ray misses the triangle
    vec2 source_weights; // with DRAW_BARYCENTRICS: those of the source triangle's second and third corners
    mat3 on_grid;        // the point before any deformation, and its two derivatives
};

bool shows_front() {
    return gl_FrontFacing == ((v_ids.y & ITEM_MIRRORED) == 0);
}

#ifdef LENS
#include "shading/barycentrics.glsl"

Fragment read_fragment() {
    mat3 corners = mat3(v_position_0.xyz, v_position_1.xyz, v_position_2.xyz);
    mat2x3 edges = mat2x3(corners[1] - corners[0], corners[2] - corners[0]);
    WeightPlanes planes = weight_planes(view, gl_FragCoord.xy, corners[0], edges[0], edges[1]);
    Weights weights = weights_at(planes, vec2(0));
    vec3 at = weights.value;
#ifdef MATERIAL_SHADER // it may take derivatives, which need the plane beyond the triangle's edges
    at.yz = planes.value.xy / (planes.value.z != 0 ? planes.value.z : 1);
    at.x = 1 - at.y - at.z;
#endif
    mat2x4 uv_edges = mat2x4(v_uvs_1 - v_uvs_0, v_uvs_2 - v_uvs_0);
    mat3x4 colors = mat3x4(vertex_color(v_colors.x), vertex_color(v_colors.y), vertex_color(v_colors.z));
    MeshPoint point = MeshPoint(
        corners[0] + edges * at.yz, edges * weights.dx.yz, edges * weights.dy.yz,
        mat3(v_normal_0.xyz, v_normal_1.xyz, v_normal_2.xyz) * at, mat3x4(v_tangent_0, v_tangent_1, v_tangent_2) * at,
        colors[0] + mat2x4(colors[1] - colors[0], colors[2] - colors[0]) * at.yz,
        Uvs(v_uvs_0 + uv_edges * at.yz, uv_edges * weights.dx.yz, uv_edges * weights.dy.yz), shows_front());
    float depth = ray_depth(drawn_triangle(corners), view, lens_ray(view, ivec2(gl_FragCoord.xy)));
    mat2x3 grid_edges =
        mat2x3(v_position_0.w, v_position_1.w, v_position_2.w, v_normal_0.w, v_normal_1.w, v_normal_2.w);
    mat3 on_grid = mat3(v_on_grid_0 + grid_edges * at.yz, grid_edges * weights.dx.yz, grid_edges * weights.dy.yz);
    return Fragment(point, depth, source_corner_weights(v_ids.z, weights.value).yz, on_grid);
}
#else
Fragment read_fragment() {
    vec4 color = vec4(v_color.rgb, max(1 - v_color.a, 0));
    return Fragment(MeshPoint(v_position, dFdx(v_position), dFdy(v_position), v_normal, v_tangent, color,
                              Uvs(v_uvs, dFdx(v_uvs), dFdy(v_uvs)), shows_front()),
                    gl_FragCoord.z, v_weights, mat3(v_on_grid, dFdx(v_on_grid), dFdy(v_on_grid)));
}
#endif

#endif
