// Finds a virtual texture's tiles in the pool, and writes the feedback that streams them; see textures/layout.h.
#ifndef SHADING_TILES_GLSL
#define SHADING_TILES_GLSL

#extension GL_EXT_samplerless_texture_functions : require

#include "render/textures/layout.h"

layout(binding = BIND_TILE_TABLE) uniform utexture2D tile_table;
layout(binding = BIND_TILE_FEEDBACK, r32ui) uniform restrict uimage2D tile_feedback;

uint tail_mip(MaterialMap map) {
    return map.grid >> 16;
}

uint tile_key(MaterialMap map, uint mip, uvec2 tile) {
    uvec2 bits = max(uvec2(map.grid, map.grid >> 8) & 0xFF, mip) - mip;
    return map.first_key + max(tail_mip(map), mip) - mip + ((1u << bits.y | tile.y) << bits.x | tile.x);
}

ivec2 key_texel(uint index) {
    return ivec2(index % KEY_ROW, index / KEY_ROW);
}

struct TileSearch {
    uint index; // of the entry where it ended
    uint place;
    bool is_resident;
};

// The number of entries, and the pool's height << 16 | width.
uvec2 table_header() {
    return texelFetch(tile_table, ivec2(0), 0).xy;
}

TileSearch find_tile(uint key, uint entries) {
    uint index = key * KEY_HASH_FACTOR >> 32 - uint(findMSB(entries));
    uvec2 entry;
    [[dont_unroll]] for (;; index = index + 1 & entries - 1) {
        entry = texelFetch(tile_table, key_texel(index + KEY_ROW), 0).xy;
        if (entry.x == key || entry.x == 0)
            break;
    }
    return TileSearch(index, entry.y, entry.x != 0);
}

// Most threads find the word written already, and stores to one address would queue up.
void write_feedback(uint index, uint word) {
    if (imageLoad(tile_feedback, key_texel(index)).x != word)
        imageStore(tile_feedback, key_texel(index), uvec4(word));
}

// Where a tile's mip begins in the pool: in texels, and the layer.
uvec3 mip_corner(MaterialMap map, uint mip, uint place) {
    uvec3 corner = uvec3(place % POOL_SIDE, (place >> PLACE_BITS) % POOL_SIDE, place >> 2 * PLACE_BITS);
    if (mip > tail_mip(map))
        corner.xy += uvec2(TAIL_LEFT, (mip - tail_mip(map) - 1) * TAIL_STEP);
    return corner;
}

#endif
