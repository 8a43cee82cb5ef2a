// The rasterizers' hook for blended triangles (see clusters/raster.h): it appends their fragments to the A-buffer.

#include "blending/fragments.glsl"

// Alpha is left to compositing, so a triangle needs no setup.
struct Mask {
    bool unused;
};

Mask mask_setup(uint id, uint view, ivec2 pixel) {
    return Mask(false);
}

bool hook_draws(uint material) {
    return material_has(material, MATERIAL_BLENDED) &&
           (materials[material].base_color.a > 0 || material_has(material, MATERIAL_SHADER_MASK));
}

// The first slice does this for all, as the shadow maps are drawn before any is composited.
void widen_range(uint pixel, uint depth) {
    if (a_buffer.first_counter == 0 || a_buffer.slice != 0)
        return;
    uint range = pixel / BLENDED_RANGE_PIXELS * 2;
    atomicMax(fragment_words[range], depth);
    atomicMax(fragment_words[range + 1], ~depth);
}

void write_masked_fragment(Mask mask, ivec2 offset, uint pixel, float depth, uint id) {
    if (!(depth > 0) || fragment_is_hidden(pixel, depth))
        return;
    uint depth_bits = floatBitsToUint(min(depth, 1));
    widen_range(pixel, depth_bits);
#ifndef FULL_TIER
    id++; // see fragment_32.glsl
#endif
    if (slice_has(pixel))
        append_fragment(pixel, depth_bits, id);
}
