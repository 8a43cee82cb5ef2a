#version 460
// The fragment shader of every pass of the draw list. It is built for each STAGE_, with and without LENS.
// MATERIAL_SHADER brings in the user's shade_material().

#define UNIFORM_VIEWS
#include "drawlist/fragment.glsl"
#include "shading/show.glsl"

#ifdef MATERIAL_SHADER
#include "shading/user_shader.glsl"
#endif

#define SHOW (VARIANT >> DRAW_SHOW_SHIFT)

uint drawn_material() {
    return v_ids.y & ~ITEM_MIRRORED;
}

vec3 direction_to_eye() {
    return -normalize(view_ray(view, gl_FragCoord.xy).direction);
}

Fragment drawn_fragment;

#if defined(STAGE_FORWARD) || defined(STAGE_APPEND)
#include "visibility.glsl"

bool is_hidden() {
    return drawn_fragment.depth < scene_depth(view, uvec2(gl_FragCoord.xy));
}
#endif

// With a lens, the hardware draws a larger triangle, whose depths mean nothing.
void resolve_lens_depth() {
#ifdef LENS
    if (drawn_fragment.depth == 0)
        discard;
#if defined(STAGE_DEPTH) || defined(STAGE_IDS)
    gl_FragDepth = drawn_fragment.depth;
#elif defined(STAGE_GBUFFER) // a little nearer, in case the prepass rounded differently
    gl_FragDepth = min(drawn_fragment.depth * (1 + 1e-6), 1);
#endif
#endif
}

// The MATERIAL_ bits of the maps that this stage needs.
uint needed_maps() {
    uint for_alpha = (VARIANT & (DRAW_MASKED | DRAW_BLENDED)) != 0 ? MATERIAL_BASE_COLOR_MAP : 0;
#if defined(STAGE_GBUFFER)
    return for_alpha | shown_maps(SHOW);
#elif defined(STAGE_FORWARD) || defined(STAGE_APPEND)
    return is_hidden() ? 0 : MATERIAL_BASE_COLOR_MAP | shown_maps(SHOW);
#else
    return for_alpha;
#endif
}

Surface drawn_surface() {
    drawn_fragment = read_fragment();
    sampling_camera = (VARIANT & DRAW_CASTS) != 0 ? view / MAX_CASCADES : view;
#ifdef MATERIAL_SHADER // it may take derivatives, so nothing is discarded before it
    Surface surface = material_surface(drawn_material(), drawn_fragment.point, MATERIAL_ANY_MAP);
    shader_context = ShaderContext(drawn_material(), v_ids.x, drawn_fragment.on_grid);
    vec3 mesh_normal = surface.mesh_normal;
    run_user_shader(surface, drawn_fragment.point, VIEW(view, now).eye_high.xyz);
#ifdef STAGE_IDS // the normals of a batch are the mesh's own, as they are for clusters
    surface.mesh_normal = mesh_normal;
#endif
    resolve_lens_depth();
#else
    resolve_lens_depth();
    Surface surface = material_surface(drawn_material(), drawn_fragment.point, needed_maps());
#endif
    return surface;
}

// Discards the fragment if it fails the alpha test, or if a blended surface is mostly transparent.
Surface solid_surface() {
    Surface surface = drawn_surface();
    if ((VARIANT & DRAW_MASKED) != 0 && material_cuts(drawn_material(), surface.base_color.a))
        discard;
    if ((VARIANT & DRAW_BLENDED) != 0 && surface.base_color.a < MIN_SOLID_ALPHA)
        discard;
    return surface;
}

#if defined(STAGE_DEPTH)

void main() {
    solid_surface();
}

#elif defined(STAGE_GBUFFER)

#ifndef LENS
layout(early_fragment_tests) in;
#endif
layout(location = 0) out vec4 out_color;
layout(location = 1) out vec4 out_normal;
layout(location = 2) out vec4 out_emissive;
layout(location = 3) out vec4 out_mesh_normal;

void main() {
    Surface surface = solid_surface();
    out_color = vec4(surface.base_color.rgb, surface.occlusion);
    out_normal = vec4(surface.normal, surface.unlit ? -1 : max(surface.roughness, 0));
    out_mesh_normal = vec4(surface.mesh_normal * 0.5 + 0.5, 0);
    out_emissive = vec4(min(surface.unlit ? surface.base_color.rgb : surface.emissive, HALF_MAX), surface.metallic);
    if (SHOW != SHOW_SHADED) {
        vec3 false_color = SHOW == SHOW_LOD ? color_of_level(0) : color_of_id(hash_uint(v_ids.x) + v_ids.w);
        out_emissive.rgb = shown_color(SHOW, surface, direction_to_eye(), false_color);
    }
}

#elif defined(STAGE_FORWARD)

#include "shading/lighting.glsl"
layout(location = 0) out vec4 out_color;

void main() {
    Surface surface = drawn_surface();
    if (is_hidden() || !(surface.base_color.a > 0))
        discard;
    vec3 value = surface.base_color.rgb;
    if ((VARIANT & LIT_COVERAGE) != 0)
        value = vec3(surface_coverage(surface, direction_to_eye()), 0);
    else if (SHOW == SHOW_SHADED)
        value = light_surface(view, surface, direction_to_eye());
    out_color = vec4(min(value, HALF_MAX), min(surface.base_color.a, 1));
}

#elif defined(STAGE_APPEND)

#include "blending/layer.glsl"

void main() {
    Surface surface = drawn_surface();
    uint pixel = view_pixel_index(view, uvec2(gl_FragCoord.xy));
    if (is_hidden() || !(surface.base_color.a > 0) || !slice_has(pixel))
        discard;
    uint depth = floatBitsToUint(clamp(drawn_fragment.depth, 1e-36, 1));
    uint fragment = append_fragment(pixel, depth | FRAGMENT_FROM_DRAW_LIST | FRAGMENT_SHADED, v_ids.x);
    if (fragment != 0)
        store_layer(fragment, shade_layer(SHOW, view, surface, direction_to_eye()));
}

#elif defined(STAGE_IDS)

#include "octahedral.glsl"

layout(location = 0) out uvec4 attributes; // two words of the pass's attribute, and the distance to the plane

void main() {
    Surface surface = solid_surface();
    uvec2 words = v_ids.xz;
    if ((VARIANT & DRAW_NORMALS) != 0)
        words = floatBitsToUint(octahedral_from_vector(surface.mesh_normal));
    if ((VARIANT & DRAW_BARYCENTRICS) != 0)
        words = face_has_source_corners(v_ids.z) ? floatBitsToUint(clamp(drawn_fragment.source_weights, 0, 1))
                                                 : uvec2(NO_ID);
    MeshPoint point = drawn_fragment.point;
    vec3 normal = cross(normalize(point.position_dx), normalize(point.position_dy));
    attributes =
        uvec4(words, floatBitsToUint(view_distance_to_plane(view, gl_FragCoord.xy, point.position, normal)), 0);
}

#elif defined(STAGE_SHADOW)

layout(binding = BIND_PIXELS) restrict buffer Depths {
    uint depths[];
};

void main() {
    solid_surface();
    if (all(lessThan(uvec2(gl_FragCoord.xy), view_size(view))))
        atomicMax(depths[view_pixel_index(view, uvec2(gl_FragCoord.xy))], floatBitsToUint(abs(gl_FragCoord.z)));
}

#elif defined(STAGE_OVERDRAW)

layout(location = 0) out vec4 count;

void main() {
#ifndef LENS
    if ((VARIANT & DRAW_MASKED) != 0)
#endif
        solid_surface();
    count = vec4(1);
}

#endif
