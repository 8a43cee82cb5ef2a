// The resource table's storage textures and buffers, by slot number. Include it before any declaration.
// Any slot and position are safe: a load that is not allowed gives zero, and such a store does nothing.
#ifndef SCREE_RHI_TABLE_STORAGE_GLSL
#define SCREE_RHI_TABLE_STORAGE_GLSL

#extension GL_EXT_shader_image_load_formatted : require

#include "rhi/table.glsl"

layout(set = TABLE_SET, binding = TABLE_STORAGE_TEXTURES) uniform image2D table_images[];
layout(set = TABLE_SET, binding = TABLE_BUFFERS, std430) buffer TableBuffer {
    uint words[];
}
table_buffers[];

bool table_has_storage_texture(uint slot) {
    return table_element(slot, TABLE_READABLE(TABLE_STORAGE_TEXTURES)) != 0u;
}

bool table_has_buffer(uint slot) {
    return table_element(slot, TABLE_READABLE(TABLE_BUFFERS)) != 0u;
}

bool table_is_writable(uint slot) {
    return table_element(slot, TABLE_WRITABLE) != 0u;
}

bool table_reaches_texel(uint element, uvec2 texel) {
    if (element == 0u)
        return false;
    return all(lessThan(texel, uvec2(imageSize(table_images[nonuniformEXT(element)]))));
}

bool table_reaches_word(uint element, uint index) {
    if (element == 0u)
        return false;
    return index < uint(table_buffers[nonuniformEXT(element)].words.length());
}

vec4 table_load_texel(uint slot, uvec2 texel) {
    uint element = table_element(slot, TABLE_READABLE(TABLE_STORAGE_TEXTURES));
    if (!table_reaches_texel(element, texel))
        return vec4(0);
    return imageLoad(table_images[nonuniformEXT(element)], ivec2(texel));
}

void table_store_texel(uint slot, uvec2 texel, vec4 value) {
    uint element = table_element(slot, TABLE_READABLE(TABLE_STORAGE_TEXTURES) | TABLE_WRITABLE);
    if (table_reaches_texel(element, texel))
        imageStore(table_images[nonuniformEXT(element)], ivec2(texel), value);
}

uint table_load_word(uint slot, uint index) {
    uint element = table_element(slot, TABLE_READABLE(TABLE_BUFFERS));
    if (!table_reaches_word(element, index))
        return 0u;
    return table_buffers[nonuniformEXT(element)].words[index];
}

void table_store_word(uint slot, uint index, uint value) {
    uint element = table_element(slot, TABLE_READABLE(TABLE_BUFFERS) | TABLE_WRITABLE);
    if (table_reaches_word(element, index))
        table_buffers[nonuniformEXT(element)].words[index] = value;
}

#endif
