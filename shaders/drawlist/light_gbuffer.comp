#version 460
// Lights the pixels at which the G-buffer has the nearest surface.

#include "drawlist/screen.glsl"
#include "shading/lighting.glsl"
#include "shading/show.glsl"
#include "variant.glsl"

#define SHOW (VARIANT & SHOW_MASK)

layout(binding = BIND_GBUFFER_COLOR) uniform texture2D gbuffer_color;
layout(binding = BIND_GBUFFER_NORMAL) uniform texture2D gbuffer_normal;
layout(binding = BIND_GBUFFER_GLOW) uniform texture2D gbuffer_glow;
layout(binding = BIND_SECOND_INPUT) uniform texture2D gbuffer_mesh_normal;
layout(binding = BIND_OUTPUT, rgba16f) uniform restrict writeonly image2D scene_color;

vec3 shade(uvec2 pixel, float depth, vec4 glow) {
    vec4 color = texelFetch(gbuffer_color, ivec2(pixel), 0), normal = texelFetch(gbuffer_normal, ivec2(pixel), 0);
    Ray ray = view_ray(screen.view, vec2(pixel) + 0.5);
    Surface surface;
    surface.position = ray.start + ray.direction * view_distance(screen.view, depth);
    surface.normal = normal.xyz * inversesqrt(max(dot(normal.xyz, normal.xyz), 1e-6));
    surface.mesh_normal = texelFetch(gbuffer_mesh_normal, ivec2(pixel), 0).xyz * 2 - 1;
    surface.unlit = normal.w < 0;
    surface.base_color = vec4(surface.unlit ? glow.rgb : color.rgb, 1);
    surface.emissive = glow.rgb;
    surface.metallic = glow.a;
    surface.roughness = normal.w;
    surface.occlusion = color.a;
    return light_surface(surface, -normalize(ray.direction));
}

// The other views arrive finished in the glow, and so does the count of fragments.
void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    float depth = front_depth(pixel);
    if (SHOW == SHOW_OVERDRAW ? any(greaterThanEqual(pixel, view_size(screen.view))) : depth == 0)
        return;
    vec4 glow = texelFetch(gbuffer_glow, ivec2(pixel), 0);
    vec3 color = SHOW == SHOW_SHADED ? shade(pixel, depth, glow) : glow.rgb;
    if (SHOW == SHOW_OVERDRAW)
        color = color_of_count(uint(glow.r) + pixels[screen.pixel_count + view_pixel_index(screen.view, pixel)].x);
    imageStore(scene_color, ivec2(pixel), vec4(min(color, HALF_MAX), 1));
}
