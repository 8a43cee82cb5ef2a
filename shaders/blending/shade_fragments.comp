#version 460
// Built around each user's shade_material(): shades that shader's fragments in place, before they are composited.

#extension GL_EXT_control_flow_attributes : require

#define WITHOUT_PIXELS
#include "blending/cluster_layer.glsl"

layout(local_size_x = SCREEN_GROUP_X, local_size_y = SCREEN_GROUP_Y) in;

layout(push_constant) uniform Push {
    uint shader_index;
};

// Passes over the fragments of other shaders, so that neighbouring threads shade together.
uint next_own_fragment(uint fragment, uint camera) {
    [[dont_unroll]] for (; fragment != 0; fragment = next_fragment(fragment))
        if (!fragment_is(fragment, FRAGMENT_FROM_DRAW_LIST) &&
            materials[hit_material(fragment_hit(fragment), camera)].shader == shader_index)
            break;
    return fragment;
}

void main() {
    uint camera = gl_WorkGroupID.z;
    uvec2 pixel = gl_GlobalInvocationID.xy;
    uint index = view_pixel_index(camera, pixel);
    if (any(greaterThanEqual(pixel, view_size(camera))) || !slice_has(index))
        return;
    sampling_camera = camera;
    uint fragment = first_fragment(index);
    [[dont_unroll]] while (fragment != 0) {
        fragment = next_own_fragment(fragment, camera);
        if (fragment == 0)
            break;
        store_layer(fragment, cluster_layer(fragment, camera, vec2(pixel) + 0.5));
        atomicOr(fragment_words[fragment + FRAGMENT_DEPTH], FRAGMENT_SHADED); // other shaders' dispatches read it
        fragment = next_fragment(fragment);
    }
}
