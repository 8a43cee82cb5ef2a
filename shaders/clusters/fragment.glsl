// How a fragment reaches the visibility buffer.
#ifndef CLUSTERS_FRAGMENT_GLSL
#define CLUSTERS_FRAGMENT_GLSL

#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require

#include "clusters/cluster.glsl"
#include "clusters/lists.glsl"

layout(constant_id = 0) const uint VARIANT = 0;

// A variant uses one of the two.
layout(binding = BIND_PIXELS) restrict buffer Pixels {
    uint64_t pixels[];
};
layout(binding = BIND_PIXELS) restrict buffer Depths {
    uint depths[];
};

// Slots are handed out in a different order each frame, so this goes by what they hold.
bool wins_tie(uint id, uint other_id) {
    uvec2 item = id_item(id), other = id_item(other_id);
    if (item.x != other.x)
        return item.x < other.x;
    return item.y != other.y ? clusters[item.y].id < clusters[other.y].id : id < other_id;
}

void write_exactly(uint pixel, uint64_t fragment) {
    uint64_t held = pixels[pixel];
    while (fragment >> 32 > held >> 32 || (fragment >> 32 == held >> 32 && wins_tie(uint(fragment), uint(held)))) {
        uint64_t found = atomicCompSwap(pixels[pixel], held, fragment);
        if (found == held)
            break;
        held = found;
    }
}

// True only if write_fragment would have no effect.
bool fragment_is_hidden(uint pixel, float depth) {
    uint held = (VARIANT & VARIANT_DEPTH_ONLY) != 0 ? depths[pixel] : uint(pixels[pixel] >> 32);
    return (VARIANT & VARIANT_OVERDRAW) == 0 && depth < uintBitsToFloat(held);
}

// Depth is reversed: 1 at the near plane, and 0 or less from the far plane on.
void write_fragment(uint pixel, float depth, uint id) {
    if (!(depth > 0))
        return;
    if ((VARIANT & VARIANT_DEPTH_ONLY) != 0) {
        atomicMax(depths[pixel], floatBitsToUint(depth));
        return;
    }
    uint64_t fragment = pack64(uvec2(id, floatBitsToUint(depth)));
    if ((VARIANT & VARIANT_EXACT_TIES) != 0)
        write_exactly(pixel, fragment);
    else
        atomicMax(pixels[pixel], fragment);
    if ((VARIANT & VARIANT_OVERDRAW) != 0)
        atomicAdd(pixels[setup.pixel_count + pixel], 1ul);
}

#endif
