#version 460
// Sorts each pixel's fragments, shades them from the front, and composites them over the opaque images.

#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_samplerless_texture_functions : require

#define WITHOUT_PIXELS
#include "blending/sort.glsl"
#include "shading/scene_images.glsl"

layout(local_size_x = SCREEN_GROUP_X, local_size_y = SCREEN_GROUP_Y) in;

layout(binding = BIND_INPUT) uniform texture2DArray opaque_color;
layout(binding = BIND_SECOND_INPUT) uniform texture2DArray opaque_coverage;
layout(binding = BIND_SECOND_OUTPUT, rg32ui) uniform restrict writeonly uimage2DArray solid_fragments;

// Layers behind less than this are not shaded. Even one that is 64 times as bright as white would add under 1/255.
const float MIN_TRANSMITTANCE = 1.0 / 16384;

vec2 layer_coverage(Layer layer, uint camera, Ray ray, uint depth) {
    Surface surface;
    surface.position = ray.start + ray.direction * view_distance(camera, uintBitsToFloat(depth));
    surface.unlit = layer.unlit;
    return surface_coverage(surface, -normalize(ray.direction));
}

// Returns the nearest solid fragment of a cluster, as the visibility buffer would hold it; or zero.
uvec2 composite(uint head, uint camera, vec2 position, inout Shaded shaded) {
    Ray ray = view_ray(camera, position);
    Shaded sum = Shaded(vec3(0), vec2(0));
    float transmittance = 1;
    uvec2 solid = uvec2(0);
    bool seeks_solid = a_buffer.finds_solid != 0;
    [[dont_unroll]] for (uint fragment = sort_fragments(head);
                         fragment != 0 && (transmittance >= MIN_TRANSMITTANCE || seeks_solid);
                         fragment = next_fragment(fragment)) {
        Layer layer;
        if (fragment_is(fragment, FRAGMENT_SHADED))
            layer = load_layer(fragment);
        else
            layer = cluster_layer(fragment, camera, position);
        if (transmittance >= MIN_TRANSMITTANCE) {
            float weight = transmittance * layer.color.a;
            sum.color += weight * layer.color.rgb;
            if ((VARIANT & LIT_COVERAGE) != 0)
                sum.coverage += weight * layer_coverage(layer, camera, ray, fragment_depth(fragment));
            transmittance *= 1 - layer.color.a;
        }
        if (seeks_solid && layer.color.a >= MIN_SOLID_ALPHA && !fragment_is(fragment, FRAGMENT_FROM_DRAW_LIST)) {
            solid = uvec2(fragment_words[fragment + FRAGMENT_ID], solid_depth_bits(fragment_depth(fragment)));
            seeks_solid = false;
        }
    }
    shaded = Shaded(sum.color + transmittance * shaded.color, sum.coverage + transmittance * shaded.coverage);
    return solid;
}

void main() {
    uint camera = gl_WorkGroupID.z;
    uvec2 pixel = gl_GlobalInvocationID.xy, solid = uvec2(0);
    uint index = view_pixel_index(camera, pixel);
    if (any(greaterThanEqual(pixel, view_size(camera))) || !slice_has(index))
        return;
    sampling_camera = camera;
    uint head = first_fragment(index);
    Shaded shaded = Shaded(texelFetch(opaque_color, ivec3(pixel, camera), 0).rgb, vec2(0));
    if ((VARIANT & LIT_COVERAGE) != 0)
        shaded.coverage = texelFetch(opaque_coverage, ivec3(pixel, camera), 0).rg;
    if (head != 0)
        solid = composite(head, camera, vec2(pixel) + 0.5, shaded);
    store_shaded(camera, pixel, shaded);
    if (a_buffer.finds_solid != 0)
        imageStore(solid_fragments, ivec3(pixel, camera), uvec4(solid, 0, 0));
}
