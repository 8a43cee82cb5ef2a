// The layout of the pyramid of furthest depths. Each level covers whole tiles; texels outside the picture are nearest.
#ifndef CLUSTERS_PYRAMID_GLSL
#define CLUSTERS_PYRAMID_GLSL

#include "render/clusters/layout.h"
#include "view.glsl"

// A texel of `level` is 1 << level pixels a side.
uint pyramid_pitch(uint view, uint level) {
    return views[view].tiles_x * (PYRAMID_TILE >> level);
}

uint pyramid_index(uint view, uint level, uvec2 texel) {
    const uint TILE_PIXELS = PYRAMID_TILE * PYRAMID_TILE;
    uint finer_texels_per_tile = (4 * TILE_PIXELS - (4 * TILE_PIXELS >> 2 * level)) / 3;
    uint first = views[view].first_texel + views[view].tile_count * finer_texels_per_tile;
    return first + texel.y * pyramid_pitch(view, level) + texel.x;
}

#endif
