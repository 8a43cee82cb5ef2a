// The tests that instances, nodes and clusters share: level of detail, frustum and occlusion.
#ifndef CLUSTERS_CULL_GLSL
#define CLUSTERS_CULL_GLSL

#include "clusters/append.glsl"
#include "clusters/pyramid.glsl"
#include "instance.glsl"

layout(local_size_x = LINEAR_GROUP) in;

layout(push_constant) uniform Push {
    ClusterStep stage;
};
layout(binding = BIND_PYRAMID) restrict readonly buffer Pyramid {
    float pyramid[];
};
layout(binding = BIND_PAGE_TABLE) restrict readonly buffer PageTable {
    uint page_table[];
};

// Groups stride over their list, so that no dispatch waits for its size. Whole groups go round together.
#define FOR_EACH_THREAD(thread, count)                                                                                 \
    for (uint base_ = gl_WorkGroupID.x * LINEAR_GROUP, thread = base_ + gl_LocalInvocationID.x; base_ < (count);       \
         base_ += gl_NumWorkGroups.x * LINEAR_GROUP, thread = base_ + gl_LocalInvocationID.x)

// ---- Level of detail ----

struct LodView {
    mat4x3 grid_to_eye;
    float scale_squared; // at least the most that the transform stretches any direction
    float factor;
    bool is_orthographic;
};

float precise_dot(vec3 a, vec3 b) {
    precise float result = fma(a.x, b.x, fma(a.y, b.y, a.z * b.z));
    return result;
}

LodView lod_view(Instance instance, uint view) {
    mat4x3 m = grid_to_eye(instance, views[view].now);
    // Gershgorin's bound on the eigenvalues of m'm, which is exact unless m shears.
    vec3 skew = abs(vec3(precise_dot(m[0], m[1]), precise_dot(m[1], m[2]), precise_dot(m[2], m[0])));
    precise vec3 rows =
        vec3(precise_dot(m[0], m[0]), precise_dot(m[1], m[1]), precise_dot(m[2], m[2])) + skew + skew.zxy;
    return LodView(m, max(rows.x, max(rows.y, rows.z)), views[view].lod_factor, views[view].is_orthographic != 0);
}

// Whether `error`, at the sphere's nearest point, is more than the view allows. A group and its parents ask this of the
// same numbers in different shaders and must agree, so it has no root and no division.
bool is_too_coarse(LodView lod, vec4 sphere, float error) {
    vec3 center = transform_point(lod.grid_to_eye, sphere.xyz);
    precise float reach = fma(error, lod.factor, lod.is_orthographic ? 0 : sphere.w);
    precise float reach_squared = reach * lod.scale_squared * reach;
    return !(reach_squared <= (lod.is_orthographic ? 1 : precise_dot(center, center)));
}

// ---- Frustum and occlusion ----

const uint OUTSIDE = 0, HIDDEN = 1, VISIBLE = 2;

// A box in clip space.
struct ClipBox {
    vec4 center;
    vec4 axes[3];
};

// The pixels whose centres a box may cover, and its nearest depth.
struct Footprint {
    vec2 low, high;
    float depth;
};

ClipBox clip_box(mat4 to_clip, vec3 low, vec3 high) {
    vec3 rounding = vec3(0.5 + (high.x + high.y + high.z) * 4e-7); // vertices take another way through the arithmetic
    vec3 reach = (high - low) / 2 + rounding;
    return ClipBox(to_clip * vec4((low + high) / 2, 1),
                   vec4[](to_clip[0] * reach.x, to_clip[1] * reach.y, to_clip[2] * reach.z));
}

bool is_outside_frustum(ClipBox box) {
    vec3 above = box.center.xyz + vec3(box.center.ww, 0), below = box.center.w - box.center.xyz;
    for (int i = 0; i < 3; i++) {
        above += abs(box.axes[i].xyz + vec3(box.axes[i].ww, 0));
        below += abs(box.axes[i].w - box.axes[i].xyz);
    }
    return any(lessThan(min(above, below), vec3(0)));
}

bool crosses_near_plane(ClipBox box) {
    float clearance = box.center.w - box.center.z;
    for (int i = 0; i < 3; i++)
        clearance -= abs(box.axes[i].w - box.axes[i].z);
    return !(clearance > 0);
}

// Not clamped to the picture. `low` passes `high` where the box slips between pixel centres.
Footprint footprint(ClipBox box, uint view) {
    vec3 least = vec3(1e30), most = vec3(-1e30);
    for (int i = 0; i < 8; i++) {
        vec4 corner = box.center + ((i & 1) != 0 ? box.axes[0] : -box.axes[0]) +
                      ((i & 2) != 0 ? box.axes[1] : -box.axes[1]) + ((i & 4) != 0 ? box.axes[2] : -box.axes[2]);
        vec3 projected = corner.xyz * (1 / corner.w);
        least = min(least, projected);
        most = max(most, projected);
    }
    const float SNAP_PX = 1.0 / 128;
    vec2 half_size = view_half_size(view), origin = half_size - 0.5;
    return Footprint(ceil(origin + vec2(least.x, -most.y) * half_size - SNAP_PX),
                     floor(origin + vec2(most.x, -least.y) * half_size + SNAP_PX), most.z * (1 + 4e-6));
}

bool clamp_to_picture(inout Footprint print, uint view) {
    print.low = max(print.low, 0);
    print.high = min(print.high, 2 * view_half_size(view) - 1);
    return all(lessThanEqual(print.low, print.high));
}

// Reads up to 4x4 texels of the finest level where that is enough. Larger things pass, and their parts are tested.
bool is_occluded(Footprint print, uint view) {
    uvec2 low = uvec2(print.low), high = uvec2(print.high), span = high - low;
    uint level = uint(max(findMSB(max(span.x, span.y)) - 2, 0));
    if (any(greaterThan((high >> (level + 1)) - (low >> (level + 1)), uvec2(3))))
        level++;
    if (level >= PYRAMID_LEVELS)
        return false;
    low >>= level + 1;
    span = (high >> (level + 1)) - low;
    uint first = pyramid_index(view, level, low), pitch = pyramid_pitch(view, level);
    float furthest = 1;
    for (uint y = 0; y <= span.y; y++)
        for (uint x = 0; x < 4; x++)
            furthest = min(furthest, pyramid[first + y * pitch + min(x, span.x)]);
    return print.depth < furthest;
}

// Only a guess, which the late phase checks.
bool was_occluded(Instance instance, uint view, vec3 low, vec3 high) {
    ClipBox box = clip_box(grid_to_clip(instance, views[view].before), low, high);
    if (crosses_near_plane(box))
        return false;
    Footprint print = footprint(box, view);
    print.low = min(print.low, print.high);
    return clamp_to_picture(print, view) && is_occluded(print, view);
}

// HIDDEN asks for another look in the late phase, where what is occluded is OUTSIDE.
uint test_box(Instance instance, uint view, vec3 low, vec3 high, out float size_px) {
    size_px = 1e30;
    ClipBox box = clip_box(grid_to_clip(instance, views[view].now), low, high);
    if (is_outside_frustum(box))
        return OUTSIDE;
    if (crosses_near_plane(box))
        return VISIBLE;
    Footprint print = footprint(box, view);
    size_px = max(print.high.x - print.low.x, print.high.y - print.low.y);
    if (!clamp_to_picture(print, view))
        return OUTSIDE;
    if (setup.occlusion == 0)
        return VISIBLE;
    if (stage.phase == PHASE_LATE)
        return is_occluded(print, view) ? OUTSIDE : VISIBLE;
    return was_occluded(instance, view, low, high) ? HIDDEN : VISIBLE;
}

// Hands a cluster to the rasterizer that suits its size.
void draw_cluster_if(bool wanted, uint subject, uint cluster, uint triangle_count, float size_px) {
    bool in_hardware = size_px >= setup.hardware_from_px;
    list_append_if(wanted && !in_hardware, LIST(LIST_COMPUTE, stage.phase), uvec2(subject, cluster));
    list_append_if(wanted && in_hardware, LIST(LIST_HARDWARE, stage.phase), uvec2(subject, cluster));
    counter_add(COUNTER_TRIANGLES, wanted ? triangle_count : 0);
}

#endif
