// The surface that a cluster's triangle shows at a pixel:
//
//     Surface triangle_surface(TriangleSetup t, uint view, vec2 position, uint maps)
//
// `position` is in pixels, and `maps` is as for material_surface. With MATERIAL_SHADER, it samples all maps and runs
// the user's shader; where that discards, the alpha is DISCARDED_ALPHA.
#ifndef SHADING_TRIANGLE_SURFACE_GLSL
#define SHADING_TRIANGLE_SURFACE_GLSL

#include "shading/cluster_point.glsl"
#include "shadows/flakes.glsl"

Surface standard_surface(TriangleSetup t, MeshPoint point, Weights weights, uint maps) {
#ifdef TEXTURED
    if (is_baked(t.baked)) {
        point.color.rgb *= baked_color(t.baked, t.shape, weights);
        maps &= ~MATERIAL_BASE_COLOR_MAP;
    }
#endif
    Surface surface = material_surface(t.material, point, maps);
    if (material_has(t.material, MATERIAL_FOLIAGE))
        surface.leaf_width = flake_leaf_width(t.cluster, read_instance(t.instance));
    return surface;
}

#ifdef MATERIAL_SHADER
#include "clusters/source_instance.glsl"
#include "shading/fragment_built_ins.glsl"
#include "shading/user_shader.glsl"

const float DISCARDED_ALPHA = -3e38; // below any cutoff; wgpu takes no infinite constant

// Drivers drop what the shader does not read.
ShaderContext triangle_context(TriangleSetup t, Weights weights) {
    Instance instance = read_instance(t.instance);
    ClusterData data = cluster_decode(t.cluster, instance);
    uvec3 corners = cluster_corners(data, t.triangle);
    vec3 first = bind_position(data, corners.x);
    mat2x3 edges = mat2x3(bind_position(data, corners.y) - first, bind_position(data, corners.z) - first);
    return ShaderContext(t.material, source_instance(t.instance, instance, data, t.triangle),
                         mat3(first + edges * weights.value.yz, edges * weights.dx.yz, edges * weights.dy.yz));
}

// gl_FragCoord. `point` is relative to the eye.
vec4 frag_coord_at(uint view, vec2 position, vec3 point) {
    float distance = view_distance_to(view, point), scale = VIEW(view, depth_scale), offset = VIEW(view, depth_offset);
    return VIEW(view, is_orthographic) != 0 ? vec4(position, offset - scale * distance, 1)
                                            : vec4(position, scale / distance - offset, 1 / distance);
}

Surface run_at(uint place, float side, TriangleSetup t, uint view, vec2 position, WeightPlanes planes) {
    vec2 offset = vec2(place == RUN_TO_RIGHT, place == RUN_BELOW) * side;
    Weights weights = weights_at(planes, vec2(0));
    if (place != RUN_AT_PIXEL) // perhaps beyond the triangle's edges
        weights.value += mat2x3(weights.dx, weights.dy) * offset;
    MeshPoint point = triangle_point(t, planes, weights);
    Surface surface = standard_surface(t, point, weights, MATERIAL_ANY_MAP);
    shader_context = triangle_context(t, weights);
    shader_run = ShaderRun(place, side, frag_coord_at(view, position + offset, point.position),
                           point.is_front != t.is_mirrored, 0, 0, false, false);
    run_user_shader(surface, point, VIEW(view, now).eye_high.xyz);
    return surface;
}

Surface triangle_surface(TriangleSetup t, uint view, vec2 position, uint maps) {
    WeightPlanes planes = triangle_planes(t, view, position);
    reset_derivatives();
    Surface surface;
    float side = 1;
    [[dont_unroll]] for (uint place = RUN_AT_PIXEL, rounds = 0, path = 0;;) {
        surface = run_at(place, side, t, view, position, planes);
        if (SHADER_DERIVATIVES == 0)
            break;
        if (place == RUN_AT_PIXEL) {
            if (shader_run.derivative_count == 0 || (rounds > 0 && !shader_run.has_new_arguments) ||
                rounds == SHADER_DERIVATIVES)
                break;
            path = shader_run.path;
            rounds++;
        }
        side = side > 0 && shader_run.path != path ? -1 : 1;
        place = side < 0 ? place : (place + 1) % 3;
    }
    if (shader_run.discards)
        surface.base_color.a = DISCARDED_ALPHA;
    return surface;
}
#else
Surface triangle_surface(TriangleSetup t, uint view, vec2 position, uint maps) {
    WeightPlanes planes = triangle_planes(t, view, position);
    Weights weights = weights_at(planes, vec2(0));
    return standard_surface(t, triangle_point(t, planes, weights), weights, maps);
}
#endif

#endif
