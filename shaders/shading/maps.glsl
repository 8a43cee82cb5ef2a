// Samples a material's maps. Only a shader built with TEXTURED defined reaches textures, and it needs the device's
// resource table; in any other, no map is ever ready.
#ifndef SHADING_MAPS_GLSL
#define SHADING_MAPS_GLSL

#include "render/layout.h"

// Coordinates in a map, and how they change from one pixel to the next.
struct MapPoint {
    vec2 uv, dx, dy;
};

#ifdef TEXTURED
#include "rhi/table.glsl"

bool map_is_ready(MaterialMap map) {
    return table_has_texture(map.slots & MAP_TEXTURE_MASK);
}

vec4 map_sample(MaterialMap map, MapPoint at) {
    return textureGrad(TABLE_SAMPLER2D(map.slots & MAP_TEXTURE_MASK, map.slots >> MAP_SAMPLER_SHIFT), at.uv, at.dx,
                       at.dy);
}
#else
bool map_is_ready(MaterialMap map) {
    return false;
}

vec4 map_sample(MaterialMap map, MapPoint at) {
    return vec4(1);
}
#endif

#endif
