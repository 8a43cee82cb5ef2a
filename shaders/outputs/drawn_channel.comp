#version 460
// Fills in a channel at the draw list's pixels, from the words that STAGE_IDS of draw.frag left there.

#extension GL_EXT_samplerless_texture_functions : require

#include "octahedral.glsl"
#include "outputs/depth.glsl"

layout(binding = BIND_INPUT) uniform utexture2DArray drawn;

uvec3 drawn_value(uint camera, uvec2 pixel) {
    uvec3 texel = texelFetch(drawn, ivec3(pixel, camera), 0).xyz;
    if (CHANNEL == CHANNEL_DEPTH) {
        float rasterized = view_distance(camera, scene_depth(camera, pixel));
        return depth_words(camera, pixel, corrected_distance(rasterized, uintBitsToFloat(texel.z)));
    }
    uvec2 pair = texel.xy;
    vec2 floats = uintBitsToFloat(pair);
    uvec3 value = id_words(pair.x, pair.y);
    if (CHANNEL == CHANNEL_NORMAL)
        value = normal_words(camera, octahedral_to_vector(floats));
    if (CHANNEL == CHANNEL_BARYCENTRIC)
        value = pair.x == NO_ID ? uvec3(0) : floatBitsToUint(vec3(max(1 - floats.x - floats.y, 0), floats));
    return value;
}

void main() {
    uint camera = gl_WorkGroupID.z;
    for (uint row = 0; row < ROWS_PER_THREAD; row++) {
        uvec2 pixel = thread_pixel(row);
        if (all(lessThan(pixel, view_size(camera))) && is_draw_list_pixel(camera, pixel) &&
            (CHANNEL != CHANNEL_DEPTH || has_steep_depth(camera, pixel, scene_depth(camera, pixel))))
            store_pixel(camera, pixel, drawn_value(camera, pixel));
    }
}
