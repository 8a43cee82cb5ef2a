#version 460
#include "rhi/table_storage.glsl"
layout(local_size_x = 1) in;
layout(binding = 0) writeonly buffer Seen {
    uvec4 seen[];
};
layout(push_constant) uniform Push {
    uint image_slot, buffer_slot, round;
};

void main() {
    uint stray = table_load_word(image_slot, 0) | table_load_word(buffer_slot, 1u << 28) |
                 packUnorm4x8(table_load_texel(buffer_slot, uvec2(0)) + table_load_texel(image_slot, uvec2(9)));
    uint usage = uint(table_has_storage_texture(image_slot)) + uint(table_has_buffer(buffer_slot)) +
                 uint(table_is_writable(image_slot)) + uint(table_is_writable(buffer_slot));
    seen[round] =
        uvec4(packUnorm4x8(table_load_texel(image_slot, uvec2(0))), table_load_word(buffer_slot, 0), usage, stray);
    table_store_texel(image_slot, uvec2(0), unpackUnorm4x8(100 + round));
    table_store_word(buffer_slot, 0, 200 + round);
    table_store_word(buffer_slot, 1u << 28, 1);
}
