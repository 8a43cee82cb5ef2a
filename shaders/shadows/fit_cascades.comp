#version 460
// Fits each camera's cascades around its receivers, and clears their maps. Every group of a camera computes the same
// cascades, so that none waits for another. The first group stores them.

#extension GL_EXT_control_flow_attributes : require

#include "shadows/shadow_camera.glsl"

layout(local_size_x = FIT_GROUP) in;

layout(binding = BIND_LIGHTING) uniform LightingBlock {
    Lighting lighting;
};

layout(binding = BIND_INPUT) restrict readonly buffer Receivers {
    uint receivers[];
};

layout(binding = BIND_VIEWS) restrict buffer Views {
    View views[];
};

layout(binding = BIND_CASCADES) restrict buffer Cascades {
    CameraCascades camera_cascades[];
};

layout(binding = BIND_SHADOW_MAPS) restrict buffer ShadowMaps {
    uvec4 texel_quads[];
};

const float FAR_AWAY = 3e38;
const Box NO_BOX = Box(vec3(FAR_AWAY), vec3(-FAR_AWAY));

shared Box slice_boxes[MAX_SLICES];
shared uint used_slices;
shared uint map_texels[MAX_CASCADES];

// A cascade's shadow map, in light space.
struct ShadowMap {
    vec3 low;
    uvec2 size; // 0 if the cascade is unused
    float texel, depth_range;
    float caster_error, normal_bias;
};

Box box_union(Box a, Box b) {
    return Box(min(a.low, b.low), max(a.high, b.high));
}

// Blended surfaces may come nearer than the slices that are marked for them, and then use whatever cascade is there.
Box slice_receivers(uint slice) {
    uint first = first_receiver_word(slice);
    bool has_opaque = receivers[first] != 0;
    Box box = NO_BOX;
    if (has_opaque)
        box = Box(-vec3(ordered_float(receivers[first]), ordered_float(receivers[first + 2]),
                        ordered_float(receivers[first + 4])),
                  vec3(ordered_float(receivers[first + 1]), ordered_float(receivers[first + 3]), CAMERA.scene_top));
    uint from_far_end = CAMERA.blended_slices << (MAX_SLICES - 1 - slice);
    if (has_opaque ? from_far_end == 0 : from_far_end >> (MAX_SLICES - 1) == 0)
        return box;
    vec2 half_size = vec2(image.width, image.height) / 2;
    Box blended = frustum_box(half_size, half_size, 0, slice_far_distance(slice));
    blended = Box(max(blended.low, CAMERA.blended_low.xyz), min(blended.high, CAMERA.blended_high.xyz));
    return any(greaterThan(blended.low, blended.high)) ? box : box_union(box, blended);
}

// The slices at which cascades begin. If there are too many, far slices join their farther neighbours first.
uint choose_slices(uint slices) {
    [[dont_unroll]] for (uint period = 2; uint(bitCount(slices)) > MAX_CASCADES; period *= 2) {
        [[dont_unroll]] for (uint left = slices & slices - 1; left != 0 && uint(bitCount(slices)) > MAX_CASCADES;
                             left &= left - 1) {
            uint slice = uint(findLSB(left));
            if ((CAMERA.top_exponent - slice) % period != 0)
                slices &= ~(1u << slice);
        }
    }
    return slices;
}

// For texel snapping: the eye's fractional position on the world's texel grid, whose texels are `scale` times the
// camera's texel_size. `scale` is a power of two, so each product is exact.
vec2 grid_phase(float scale) {
    float inverse = uintBitsToFloat((254u << 23) - floatBitsToUint(scale));
    return fract(
        vec2(dot(fract(CAMERA.grid_x.xyz * inverse), vec3(1)), dot(fract(CAMERA.grid_y.xyz * inverse), vec3(1))));
}

// Doubles the texel size until the map fits its limits.
ShadowMap fit_map(Box box, uint slice) {
    const uint MAX_DOUBLINGS = 40;
    float scale = CAMERA.is_orthographic != 0 ? 1 : slice_far_distance(slice),
          surface_error = CAMERA.surface_error * scale;
    ShadowMap map;
    [[dont_unroll]] for (uint i = 0; i < MAX_DOUBLINGS; i++, scale *= 2) {
        map.texel = CAMERA.texel_size * scale;
        map.caster_error = max(map.texel, surface_error);
        map.normal_bias = NORMAL_BIAS_SCALE * (map.caster_error + surface_error);
        float margin = map.normal_bias + FILTER_MARGIN_TEXELS * map.texel;
        vec2 phase = grid_phase(scale), first = floor((box.low.xy - margin) / map.texel + phase);
        vec2 size = ceil((ceil((box.high.xy + margin) / map.texel + phase) - first) / 4) * 4;
        map.low = vec3((first - phase) * map.texel, box.low.z - margin);
        map.depth_range = max(CAMERA.scene_top, box.low.z) + margin - map.low.z;
        if (min(size.x, size.y) > 0 && max(size.x, size.y) <= CAMERA.max_side && size.x * size.y <= CAMERA.max_texels) {
            map.size = uvec2(size);
            return map;
        }
    }
    map.size = uvec2(0);
    return map;
}

// An orthographic view from the sun. Depth is 0 at the farthest receiver, where floats are finest.
View map_view(ShadowMap map, uint first_texel) {
    vec3 right = lighting.sun_axes[0].xyz, down = lighting.sun_axes[1].xyz, to_sun = lighting.sun_axes[2].xyz;
    vec2 to_clip = 2 / (vec2(map.size) * map.texel);
    View view;
    view.now.rows[0] = vec4(right, -map.low.x) * to_clip.x - vec4(0, 0, 0, 1);
    view.now.rows[1] = vec4(0, 0, 0, 1) - vec4(down, -map.low.y) * to_clip.y;
    view.now.rows[2] = vec4(to_sun, -map.low.z) / map.depth_range;
    view.now.rows[3] = vec4(0, 0, 0, 1);
    view.now.eye_high = CAMERA.eye_high;
    view.now.eye_low = CAMERA.eye_low;
    view.before = view.now;
    view.ray = vec4(right * map.low.x + down * map.low.y, 0);
    view.ray_dx = vec4(right * map.texel, 0);
    view.ray_dy = vec4(down * map.texel, 0);
    view.forward = vec4(-to_sun, 0);
    view.width = view.pitch = map.size.x;
    view.height = map.size.y;
    view.is_orthographic = 1;
    view.lod_factor = 1 / map.caster_error;
    view.half_width = map.size.x / 2.0;
    view.half_height = map.size.y / 2.0;
    view.depth_scale = 1 / map.depth_range;
    view.depth_offset = -map.low.z / map.depth_range;
    view.first_pixel = first_texel;
    view.first_texel = view.tiles_x = view.tile_count = 0;
    view.cone_cosine = view.cone_sine = view.max_distance = 0;
    return view;
}

void store_cascade(uint index, ShadowMap map, uint first_texel, float far_distance) {
    uint camera = gl_WorkGroupID.z;
    views[camera * MAX_CASCADES + index] = map_view(map, first_texel);
    camera_cascades[camera].far_distances[index] = far_distance;
    camera_cascades[camera].cascades[index] =
        Cascade(vec4(map.low, map.normal_bias), 1 / map.texel, 1 / map.depth_range, far_distance, 0, first_texel,
                map.size.x, map.size.y, 0);
}

void main() {
    uint thread = gl_LocalInvocationID.x;
    if (thread == 0)
        used_slices = 0;
    barrier();
    if (thread < MAX_SLICES) {
        Box box = slice_receivers(thread);
        slice_boxes[thread] = box;
        if (box.low.x <= box.high.x)
            atomicOr(used_slices, 1u << thread);
    }
    barrier();

    ShadowMap map = ShadowMap(vec3(0), uvec2(0), 1, 1, 1, 0);
    float far_distance = 0;
    if (thread < MAX_CASCADES) {
        uint slices = choose_slices(used_slices);
        [[dont_unroll]] for (uint i = 0; i < thread; i++)
            slices &= slices - 1;
        if (slices != 0) {
            uint first = uint(findLSB(slices)), end = min(uint(findLSB(slices & slices - 1)), CAMERA.slice_count);
            Box box = NO_BOX;
            [[dont_unroll]] for (uint slice = first; slice < end; slice++)
                box = box_union(box, slice_boxes[slice]);
            map = fit_map(box, first);
            far_distance = thread == 0 ? FAR_AWAY : slice_far_distance(first);
        }
        map_texels[thread] = map.size.x * map.size.y;
    }
    barrier();

    uint before = 0, total = 0;
    for (uint i = 0; i < MAX_CASCADES; i++) {
        before += i < thread ? map_texels[i] : 0;
        total += map_texels[i];
    }
    if (gl_WorkGroupID.x == 0 && thread < MAX_CASCADES)
        store_cascade(thread, map, CAMERA.first_texel + before, far_distance);
    for (uint quad = gl_GlobalInvocationID.x; quad < total / 4; quad += gl_NumWorkGroups.x * FIT_GROUP)
        texel_quads[CAMERA.first_texel / 4 + quad] = uvec4(0);
}
