/* The A-buffer as shaders read it. C and GLSL both include this file.
 *
 * It is one buffer of words, as the portable tier has no binding for a second:
 *
 *   ranges     for the shadows, if there are any; see BLENDED_RANGE_PIXELS
 *   counters   for each shard and slice, how many fragments asked for a place. It may exceed the capacity.
 *   heads      for each pixel, its latest fragment
 *   fragments  `capacity` places for each shard
 *
 * A fragment is named by its first word's index, and 0 is none. Runs of pixels are hashed to shards, because atomics on
 * one counter would run one at a time. They are also hashed to slices. A frame whose fragments would not fit is drawn
 * one slice after the other, in the same memory. */
#ifndef SCREE_RENDER_BLENDING_LAYOUT_H
#define SCREE_RENDER_BLENDING_LAYOUT_H

#include "render/shadows/layout.h"

#define BIND_FRAGMENTS BIND_HZB
#define BIND_FRAGMENT_SETUP BIND_IMAGE_INDICES

#define FRAGMENT_SHARD_BITS 6U
#define FRAGMENT_SHARDS (1U << FRAGMENT_SHARD_BITS)
#define FRAGMENT_MAX_SLICES 64U
#define FRAGMENT_COUNTER(shard, slice) ((shard) * FRAGMENT_MAX_SLICES + (slice))
#define FRAGMENT_RUN_PIXELS 32U

/* The words of a fragment. */
#define FRAGMENT_DEPTH 0U /* the float's bits, with the two flags below */
#define FRAGMENT_NEXT 1U
#define FRAGMENT_ID 2U    /* as the visibility buffer has it; with FRAGMENT_FROM_DRAW_LIST, the instance */
#define FRAGMENT_COLOR 3U /* two words, with FRAGMENT_SHADED: four halves. Alpha is negative if it is unlit. */
#define FRAGMENT_WORDS 3U
#define SHADED_FRAGMENT_WORDS 5U

/* A depth is at most 1, which leaves these bits free. */
#define FRAGMENT_FROM_DRAW_LIST 0x80000000U
#define FRAGMENT_SHADED 0x40000000U
#define FRAGMENT_DEPTH_MASK 0x3FFFFFFFU

SHARED_STRUCT(FragmentSetup) {
    U32 first_counter, first_head, first_fragment; /* first_counter is 0 if there are no ranges */
    U32 capacity;                                  /* of a shard, in fragments */
    U32 stride;                                    /* words in a fragment */
    U32 slice, slice_count;
    U32 finds_solid; /* compositing also writes each pixel's nearest fragment that counts as solid */
};
SHARED_SIZE(FragmentSetup, 32)

#endif
