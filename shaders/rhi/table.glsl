// The resource table's textures and samplers, by slot number. Include it before any declaration.
// Any number is safe: without a readable texture the result is opaque white, and the default sampler is linear and
// repeats. Numbers may differ between neighbouring threads.
#ifndef SCREE_RHI_TABLE_GLSL
#define SCREE_RHI_TABLE_GLSL

#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require

#include "rhi/table_layout.h"

layout(set = TABLE_SET, binding = TABLE_WORDS, std430) readonly buffer TableWords {
    uint table_words[];
};
layout(set = TABLE_SET, binding = TABLE_TEXTURES) uniform texture2D table_textures[];
layout(set = TABLE_SET, binding = TABLE_SAMPLERS) uniform sampler table_samplers[];

uint table_word(uint slot) {
    return table_words[slot < TABLE_SLOT_COUNT ? slot : 0u];
}

// The slot's element of one array if its word has all of `bits`, else 0.
uint table_element(uint slot, uint bits) {
    uint word = table_word(slot);
    return (word & bits) == bits ? word & TABLE_ELEMENT_MASK : 0u;
}

bool table_has_texture(uint slot) {
    return table_element(slot, TABLE_READABLE(TABLE_TEXTURES)) != 0u;
}

bool table_has_sampler(uint slot) {
    return table_element(slot, TABLE_READABLE(TABLE_SAMPLERS)) != 0u;
}

// Macros, because GLSL cannot return these types: textureGrad(TABLE_SAMPLER2D(texture_slot, sampler_slot), uv, dx, dy).
#define TABLE_TEXTURE(slot) table_textures[nonuniformEXT(table_element(slot, TABLE_READABLE(TABLE_TEXTURES)))]
#define TABLE_SAMPLER(slot) table_samplers[nonuniformEXT(table_element(slot, TABLE_READABLE(TABLE_SAMPLERS)))]
#define TABLE_SAMPLER2D(texture_slot, sampler_slot)                                                                    \
    nonuniformEXT(sampler2D(TABLE_TEXTURE(texture_slot), TABLE_SAMPLER(sampler_slot)))

#endif
