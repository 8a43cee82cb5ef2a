// The A-buffer's lists; see blending/layout.h.
#ifndef BLENDING_FRAGMENTS_GLSL
#define BLENDING_FRAGMENTS_GLSL

#include "render/blending/layout.h"

layout(binding = BIND_FRAGMENT_SETUP) uniform FragmentSetupBlock {
    FragmentSetup fragment_setup;
};
layout(binding = BIND_FRAGMENTS) restrict buffer Fragments {
    uint fragment_words[];
};

// A copy, as lavapipe crashes if a uniform buffer is first read inside a loop that no thread enters.
FragmentSetup a_buffer = fragment_setup;

uint pixel_run_hash(uint pixel) {
    const uint GOLDEN_RATIO = 0x9E3779B9u;
    return pixel / FRAGMENT_RUN_PIXELS * GOLDEN_RATIO;
}

// Whether the slice that is being drawn has this pixel.
bool slice_has(uint pixel) {
    uint below_shard = pixel_run_hash(pixel) << FRAGMENT_SHARD_BITS >> 16;
    return below_shard * a_buffer.slice_count >> 16 == a_buffer.slice;
}

// Returns the new fragment, or 0 if there is no room. The CPU sees that in the counter, and grows the buffer.
uint append_fragment(uint pixel, uint depth_word, uint id) {
    uint shard = pixel_run_hash(pixel) >> 32 - FRAGMENT_SHARD_BITS;
    uint place = atomicAdd(fragment_words[a_buffer.first_counter + FRAGMENT_COUNTER(shard, a_buffer.slice)], 1);
    if (place >= a_buffer.capacity)
        return 0;
    uint fragment = a_buffer.first_fragment + (shard * a_buffer.capacity + place) * a_buffer.stride;
    uint next = atomicExchange(fragment_words[a_buffer.first_head + pixel], fragment);
    fragment_words[fragment + FRAGMENT_DEPTH] = depth_word;
    fragment_words[fragment + FRAGMENT_NEXT] = next;
    fragment_words[fragment + FRAGMENT_ID] = id;
    return fragment;
}

uint first_fragment(uint pixel) {
    return fragment_words[a_buffer.first_head + pixel];
}

uint next_fragment(uint fragment) {
    return fragment_words[fragment + FRAGMENT_NEXT];
}

// The bits of the float, which sort as it does.
uint fragment_depth(uint fragment) {
    return fragment_words[fragment + FRAGMENT_DEPTH] & FRAGMENT_DEPTH_MASK;
}

bool fragment_is(uint fragment, uint flag) {
    return (fragment_words[fragment + FRAGMENT_DEPTH] & flag) != 0;
}

// A shaded fragment.
struct Layer {
    vec4 color; // alpha is straight, from 0 to 1
    bool unlit;
};

// The caller sets FRAGMENT_SHADED.
void store_layer(uint fragment, Layer layer) {
    fragment_words[fragment + FRAGMENT_COLOR] = packHalf2x16(layer.color.rg);
    fragment_words[fragment + FRAGMENT_COLOR + 1] = packHalf2x16(layer.color.ba) | (layer.unlit ? 1u << 31 : 0);
}

uvec2 layer_words(uint fragment) {
    return uvec2(fragment_words[fragment + FRAGMENT_COLOR], fragment_words[fragment + FRAGMENT_COLOR + 1]);
}

Layer load_layer(uint fragment) {
    uvec2 words = layer_words(fragment);
    return Layer(vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y & 0x7FFFFFFF)), words.y >> 31 != 0);
}

#endif
