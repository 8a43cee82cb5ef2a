// The table of materials.
#ifndef SHADING_MATERIALS_GLSL
#define SHADING_MATERIALS_GLSL

#include "render/core/layout.h"

layout(binding = BIND_MATERIALS) restrict readonly buffer Materials {
    Material materials[];
};

// Where a blended surface is drawn as solid, it wins a tie with an opaque one, as it shows in front of it.
uint solid_depth_bits(uint bits) {
    return min(bits + 1, floatBitsToUint(1.0));
}

#endif
