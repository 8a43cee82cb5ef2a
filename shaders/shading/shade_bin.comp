#version 460
// The second half of the binned material pass: shades the pixels of one shader. It is built around each user's
// shade_material(), and once without, for the other materials.

#define WITHOUT_PIXELS
#include "shading/shade_pixel.glsl"

#include "render/shading/layout.h"

layout(local_size_x = BIN_GROUP) in;

layout(push_constant) uniform Push {
    BinConstants bin_constants;
};
layout(binding = BIND_INPUT) restrict readonly buffer Bins {
    uint bin_words[];
};

void main() {
    uint index = gl_GlobalInvocationID.x / PACKET_LENGTH, lane = gl_GlobalInvocationID.x % PACKET_LENGTH;
    uint packet = bin_words[bin_constants.packets + index];
    if (index >= bin_words[bin_constants.counters + BIN_PACKET_COUNT] || lane > packet % PACKET_LENGTH)
        return;
    uint entry = packet / PACKET_LENGTH + lane, word = bin_constants.entries + 2 * entry;
    uint camera = (bin_constants.first_tile + entry / BIN_TILE_PIXELS) / bin_constants.camera_tiles;
    uvec2 pixel = uvec2(bin_words[word + 1] & 0xFFFF, bin_words[word + 1] >> 16);
    vec2 position = vec2(pixel) + 0.5;
    sampling_camera = camera;
    TriangleSetup triangle = set_up(decode_hit(uvec2(bin_words[word], 1)), camera);
    store_shaded(camera, pixel,
                 shade_triangle(triangle, camera, position, -normalize(view_ray(camera, position).direction)));
}
