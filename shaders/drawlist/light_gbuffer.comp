#version 460
// Deferred lighting of the pixels at which the draw list's G-buffer has the nearest surface.

#extension GL_EXT_samplerless_texture_functions : require

#include "shading/lighting.glsl"
#include "shading/scene_images.glsl"
#include "variant.glsl"
#include "visibility.glsl"

layout(local_size_x = SCREEN_GROUP_X, local_size_y = SCREEN_GROUP_Y) in;

layout(push_constant) uniform Push {
    uint first_count; // offset of the clusters' overdraw counts in the visibility buffer
};

#define SHOW (VARIANT & SHOW_MASK)

layout(binding = BIND_GBUFFER_COLOR) uniform texture2DArray gbuffer_color;
layout(binding = BIND_GBUFFER_NORMAL) uniform texture2DArray gbuffer_normal;
layout(binding = BIND_GBUFFER_EMISSIVE) uniform texture2DArray gbuffer_emissive;
layout(binding = BIND_SECOND_INPUT) uniform texture2DArray gbuffer_mesh_normal;

Shaded shade(uint camera, uvec2 pixel, vec4 emissive) {
    vec4 color = texelFetch(gbuffer_color, ivec3(pixel, camera), 0),
         normal = texelFetch(gbuffer_normal, ivec3(pixel, camera), 0);
    Ray ray = view_ray(camera, vec2(pixel) + 0.5);
    Surface surface;
    surface.position = ray.start + ray.direction * view_distance(camera, scene_depth(camera, pixel));
    surface.normal = normal.xyz * inversesqrt(max(dot(normal.xyz, normal.xyz), 1e-6));
    surface.mesh_normal = texelFetch(gbuffer_mesh_normal, ivec3(pixel, camera), 0).xyz * 2 - 1;
    surface.unlit = normal.w < 0;
    surface.base_color = vec4(surface.unlit ? emissive.rgb : color.rgb, 1);
    surface.emissive = emissive.rgb;
    surface.metallic = emissive.a;
    surface.roughness = normal.w;
    surface.occlusion = color.a;
    surface.leaf_width = 0;
    vec3 to_eye = -normalize(ray.direction);
    return Shaded(light_surface(camera, surface, to_eye), surface_coverage(surface, to_eye));
}

// For debug views, the emissive target already holds the final colour or the overdraw count.
void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    uint camera = gl_WorkGroupID.z;
    if (any(greaterThanEqual(pixel, view_size(camera))) ||
        (SHOW != SHOW_OVERDRAW && !is_draw_list_pixel(camera, pixel)))
        return;
    vec4 emissive = texelFetch(gbuffer_emissive, ivec3(pixel, camera), 0);
    Shaded shaded = Shaded(emissive.rgb, OPAQUE_COVERAGE);
    if (SHOW == SHOW_SHADED)
        shaded = shade(camera, pixel, emissive);
    if (SHOW == SHOW_OVERDRAW) {
        uint count = uint(emissive.r) + pixels[first_count + view_pixel_index(camera, pixel)].x;
        shaded = shaded_overdraw(count, lighting.background.rgb);
    }
    store_shaded(camera, pixel, shaded);
}
