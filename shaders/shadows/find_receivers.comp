#version 460
// The depth reduction of sample distribution shadow maps (SDSM; see shadows/cascades.h): finds a light-space box around
// the receivers of each log2 depth slice. A thread bounds a block of pixels, and a group merges its threads' boxes in
// shared memory.

#extension GL_EXT_control_flow_attributes : require

#include "shadows/shadow_camera.glsl"

layout(local_size_x = RECEIVER_GROUP, local_size_y = RECEIVER_GROUP) in;

layout(binding = BIND_PIXELS) restrict readonly buffer Pixels {
    uvec4 pixel_pairs[];
};

layout(binding = BIND_INPUT) restrict readonly buffer BlendedRanges {
    uvec2 blended_ranges[];
};

layout(binding = BIND_OUTPUT) restrict buffer Receivers {
    uint receivers[];
};

shared uint group_words[MAX_SLICES * RECEIVER_WORDS];

uint slice_at(float distance) {
    int exponent = floatBitsToInt(max(distance, 0)) >> 23;
    return uint(clamp(int(CAMERA.top_exponent) - exponent, 0, int(CAMERA.slice_count) - 1));
}

void raise_bound(uint word, float value) {
    uint ordered = ordered_word(value);
    if (group_words[word] < ordered)
        atomicMax(group_words[word], ordered);
}

#ifdef LENS
#include "lenses/rays.glsl"

layout(binding = BIND_LIGHTING) uniform LightingBlock {
    Lighting lighting;
};

Box block_box(uvec2 corner, float near, float far) {
    mat3 to_light = mat3(lighting.sun_axes[0].xyz, lighting.sun_axes[1].xyz, lighting.sun_axes[2].xyz);
    Box rays = Box(vec3(1), vec3(-1));
    [[dont_unroll]] for (uint i = 0; i < RECEIVER_BLOCK * RECEIVER_BLOCK; i++) {
        vec3 ray = lens_ray(gl_WorkGroupID.z, ivec2(corner + uvec2(i % RECEIVER_BLOCK, i / RECEIVER_BLOCK))) * to_light;
        if (ray != vec3(0))
            rays = Box(min(rays.low, ray), max(rays.high, ray));
    }
    return Box(min(rays.low * near, rays.low * far), max(rays.high * near, rays.high * far));
}
#else
Box block_box(uvec2 corner, float near, float far) {
    return frustum_box(vec2(corner) + RECEIVER_BLOCK / 2, vec2(RECEIVER_BLOCK - 1) / 2, near, far);
}
#endif

vec4 distances_at(vec4 depths) {
    return CAMERA.is_orthographic != 0 ? (CAMERA.depth_offset - depths) / CAMERA.depth_scale
                                       : CAMERA.depth_scale / (depths + CAMERA.depth_offset);
}

// Layers may be anywhere between a block's nearest and farthest. Returns the bits of those slices.
uint add_blended(uvec2 corner, inout float nearest, inout float farthest) {
    uvec2 range = uvec2(0);
    [[unroll]] for (uint y = 0; y < RECEIVER_BLOCK; y++) {
        uint row = gl_WorkGroupID.z * image.height + min(corner.y + y, image.height - 1);
        range = max(range, blended_ranges[(row * image.pitch + corner.x) / BLENDED_RANGE_PIXELS]);
    }
    if (range.x == 0)
        return 0;
    vec2 distances = distances_at(uintBitsToFloat(uvec2(range.x, ~range.y)).xyxy).xy;
    nearest = min(nearest, distances.x);
    farthest = max(farthest, distances.y);
    return (2u << slice_at(distances.x)) - (1u << slice_at(distances.y / CASCADE_BLEND_FROM));
}

// A receiver near the far end of its slice also reads the next cascade, so it counts in both.
void add_block(uvec2 corner) {
    float nearest = 1e38, farthest = 0;
    uint slices = 0;
    mat4 block;
    [[unroll]] for (uint y = 0; y < RECEIVER_BLOCK; y++) {
        uint row = gl_WorkGroupID.z * image.height + min(corner.y + y, image.height - 1);
        uint pair = (row * image.pitch + corner.x) / 2; // the padding of a row is empty
        block[y] = uintBitsToFloat(uvec4(pixel_pairs[pair].yw, pixel_pairs[pair + 1].yw));
    }
    [[unroll]] for (uint y = 0; y < RECEIVER_BLOCK; y++) {
        vec4 depths = block[y];
        vec4 distances = distances_at(depths);
        for (uint x = 0; x < RECEIVER_BLOCK; x++) {
            if (depths[x] > 0) {
                nearest = min(nearest, distances[x]);
                farthest = max(farthest, distances[x]);
                slices |= 1u << slice_at(distances[x]) | 1u << slice_at(distances[x] / CASCADE_BLEND_FROM);
            }
        }
    }
    if (image.has_blended_ranges != 0)
        slices |= add_blended(corner, nearest, farthest);
    for (; slices != 0; slices &= slices - 1) {
        uint slice = uint(findLSB(slices)), first = slice * RECEIVER_WORDS;
        float end = slice_far_distance(slice);
        float near = slice + 1 == CAMERA.slice_count ? nearest : max(nearest, end / 2 * CASCADE_BLEND_FROM);
        float far = slice == 0 ? farthest : min(farthest, end);
        Box box = block_box(corner, near, far);
        raise_bound(first, -box.low.x);
        raise_bound(first + 1, box.high.x);
        raise_bound(first + 2, -box.low.y);
        raise_bound(first + 3, box.high.y);
        raise_bound(first + 4, -box.low.z);
    }
}

// The group has one thread per word of group_words.
void main() {
    uint word = gl_LocalInvocationIndex;
    uvec2 corner = gl_GlobalInvocationID.xy * RECEIVER_BLOCK;
    group_words[word] = 0;
    barrier();
    if (corner.x < image.width && corner.y < image.height && CAMERA.slice_count != 0)
        add_block(corner);
    barrier();
    if (group_words[word] != 0)
        atomicMax(receivers[first_receiver_word(0) + word], group_words[word]);
}
