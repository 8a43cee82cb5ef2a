// The tests that instances, nodes and clusters share: level of detail, frustum and occlusion.
#ifndef CLUSTERS_CULL_GLSL
#define CLUSTERS_CULL_GLSL

#extension GL_EXT_control_flow_attributes : require

#include "clusters/append.glsl"
#include "clusters/hzb.glsl"
#include "clusters/pass_constants.glsl"
#include "clusters/posed_bounds.glsl"
#include "meshes.glsl"

layout(binding = BIND_HZB) restrict readonly buffer Hzb {
    float hzb[];
};
layout(binding = BIND_PAGE_TABLE) restrict readonly buffer PageTable {
    uint page_table[];
};
layout(binding = BIND_PAGE_REQUESTS) restrict buffer PageRequests {
    uint page_requests[];
};

// ---- Level of detail ----

struct LodView {
    mat4x3 grid_to_eye;
    float scale_squared; // upper bound on the transform's squared scale in any direction
    float factor;
    float max_error; // at any distance
    bool is_orthographic;
    // In a pose, the scale includes the joints', and errors are projected at a sphere around the whole pose. If that is
    // near, each part of the mesh is also given a distance of its own.
    bool is_posed, is_near;
    float whole_radius, whole_distance_squared;
    Instance instance;
};

float precise_dot(vec3 a, vec3 b) {
    precise float result = fma(a.x, b.x, fma(a.y, b.y, a.z * b.z));
    return result;
}

void pose_lod_view(inout LodView lod) {
    const float NEAR_RADII = 6;
    PoseHeader pose = read_pose(lod.instance);
    precise vec3 middle = (posed_low(pose) + posed_high(pose)) * 0.5;
    precise float scale_squared = lod.scale_squared * pose.scale * pose.scale, factor = lod.factor * pose.morph_scale;
    precise float near_squared = pose.radius * scale_squared * pose.radius * (NEAR_RADII * NEAR_RADII);
    vec3 center = transform_point(lod.grid_to_eye, middle);
    lod.scale_squared = scale_squared;
    lod.factor = factor;
    lod.whole_radius = pose.radius;
    lod.whole_distance_squared = precise_dot(center, center);
    lod.is_near = !lod.is_orthographic && lod.whole_distance_squared < near_squared;
}

// From the eye to a box around where the pose puts a LOD sphere.
float posed_distance_squared(LodView lod, vec4 sphere) {
    vec3 low, high;
    posed_region(lod.instance, read_pose(lod.instance), sphere.xyz, vec3(0), sphere.w, low, high);
    mat4x3 m = lod.grid_to_eye;
    precise vec3 middle = (low + high) * 0.5, reach = (high - low) * 0.5;
    precise vec3 gap =
        abs(transform_point(m, middle)) - transform_point(mat4x3(abs(m[0]), abs(m[1]), abs(m[2]), vec3(0)), reach);
    return precise_dot(max(gap, 0), max(gap, 0));
}

LodView lod_view(Instance instance, uint view) {
    mat4x3 m = grid_to_eye(instance, VIEW(view, now));
    // Gershgorin's bound on the eigenvalues of m'm, which is exact unless m shears.
    vec3 skew = abs(vec3(precise_dot(m[0], m[1]), precise_dot(m[1], m[2]), precise_dot(m[2], m[0])));
    precise vec3 rows =
        vec3(precise_dot(m[0], m[0]), precise_dot(m[1], m[1]), precise_dot(m[2], m[2])) + skew + skew.zxy;
    float max_error = ROOT_ERROR;
    if ((instance.mesh & INSTANCE_UNBAKED) != 0)
        max_error = meshes[instance_mesh(instance)].max_unbaked_error;
    LodView lod = LodView(m, max(rows.x, max(rows.y, rows.z)), VIEW(view, lod_factor), max_error,
                          VIEW(view, is_orthographic) != 0, instance_is_posed(instance), false, 0, 0, instance);
    if (lod.is_posed)
        pose_lod_view(lod);
    return lod;
}

bool error_reaches(LodView lod, float error, float radius, float distance_squared) {
    precise float reach = fma(error, lod.factor, lod.is_orthographic ? 0 : radius);
    precise float reach_squared = reach * lod.scale_squared * reach;
    return !(reach_squared <= (lod.is_orthographic ? 1 : distance_squared));
}

// Whether `error`, projected at the sphere's nearest point, exceeds the view's limit. A group and its parents evaluate
// this on the same numbers in different shaders and must agree exactly, so it avoids square roots and division.
bool is_too_coarse(LodView lod, vec4 sphere, float error) {
    if (error > lod.max_error)
        return true;
    if (!lod.is_posed) {
        vec3 center = transform_point(lod.grid_to_eye, sphere.xyz);
        return error_reaches(lod, error, sphere.w, precise_dot(center, center));
    }
    bool reaches = error_reaches(lod, error, lod.whole_radius, lod.whole_distance_squared);
    if (reaches && lod.is_near)
        reaches = error_reaches(lod, error, 0, posed_distance_squared(lod, sphere));
    return reaches;
}

// Streaming feedback: requests the page of a node that the LOD cut needs. Priority rises with the error without it.
void request_page(uint page, LodView lod, vec4 sphere, float error) {
    float scale = sqrt(lod.scale_squared);
    float distance = length(transform_point(lod.grid_to_eye, sphere.xyz)) - sphere.w * scale;
    if (lod.is_posed)
        distance = sqrt(lod.whole_distance_squared) - lod.whole_radius * scale;
    if (lod.is_near)
        distance = max(distance, sqrt(posed_distance_squared(lod, sphere)));
    float excess = error * scale * lod.factor / (lod.is_orthographic ? 1 : max(distance, 1e-30));
    uint priority = uint(clamp(1 + PRIORITY_STEPS * log2(excess), 1, MAX_PRIORITY));
    if (page_requests[page] < priority) // skips most atomics, as many instances request the same pages
        atomicMax(page_requests[page], priority);
}

// ---- Members ----

// Whether the instance draws one member of a joined mesh, and the box misses that member.
bool misses_member(Instance instance, vec3 low, vec3 high) {
    if (!instance_is_partial(instance))
        return false;
    Mesh mesh = meshes[instance_mesh(instance)];
    return any(greaterThan(low, vec3(mesh.high_x, mesh.high_y, mesh.high_z))) ||
           any(lessThan(high, vec3(mesh.low_x, mesh.low_y, mesh.low_z)));
}

// ---- Frustum and occlusion ----

const uint CULLED = 0, OCCLUDED_EARLY = 1, VISIBLE = 2;
const float SIZE_AT_NEAR_PLANE = 1e30; // of a box that crosses it

// A box in clip space.
struct ClipBox {
    vec4 center;
    vec4 axes[3];
};

// The pixels whose centres a box may cover, and its nearest depth.
struct ScreenRect {
    vec2 low, high;
    float depth;
};

ClipBox clip_box(mat4 to_clip, vec3 low, vec3 high) {
    float rounding = dot(max(abs(low), abs(high)), vec3(1e-6)); // vertices round differently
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

// Also true if the box is within rounding error of the plane, where a corner's w could have either sign.
bool crosses_near_plane(ClipBox box) {
    float clearance = box.center.w - box.center.z;
    for (int i = 0; i < 3; i++)
        clearance -= abs(box.axes[i].w - box.axes[i].z);
    return !(clearance > 1e-6 * abs(box.center.w));
}

// Not clamped to the image. `low` exceeds `high` if the box falls between pixel centres.
ScreenRect screen_rect(ClipBox box, uint view) {
    vec3 lowest = vec3(1e30), highest = vec3(-1e30);
    for (int i = 0; i < 8; i++) {
        vec4 corner = box.center + ((i & 1) != 0 ? box.axes[0] : -box.axes[0]) +
                      ((i & 2) != 0 ? box.axes[1] : -box.axes[1]) + ((i & 4) != 0 ? box.axes[2] : -box.axes[2]);
        vec3 projected = corner.xyz * (1 / corner.w);
        lowest = min(lowest, projected);
        highest = max(highest, projected);
    }
    const float SNAP_PX = 1.0 / 128;
    vec2 half_size = view_half_size(view), origin = half_size - 0.5;
    return ScreenRect(ceil(origin + vec2(lowest.x, -highest.y) * half_size - SNAP_PX),
                      floor(origin + vec2(highest.x, -lowest.y) * half_size + SNAP_PX), highest.z * (1 + 4e-6));
}

bool clamp_to_image(inout ScreenRect rect, uint view) {
    rect.low = max(rect.low, 0);
    rect.high = min(rect.high, 2 * view_half_size(view) - 1);
    return all(lessThanEqual(rect.low, rect.high));
}

// The HZB test. It reads the finest level at which the rectangle spans at most TEST_TEXELS a side. Anything too large
// for the coarsest level passes, and its children are tested instead.
bool is_occluded(ScreenRect rect, uint view) {
    const uint TEST_TEXELS = 4;
    uvec2 low = uvec2(rect.low), high = uvec2(rect.high), span = high - low;
    uint level = uint(findMSB(max(span.x, span.y) / TEST_TEXELS)) + 1;
    if (any(greaterThanEqual((high >> level) - (low >> level), uvec2(TEST_TEXELS))))
        level++;
    if (level >= HZB_LEVELS)
        return false;
    low >>= level;
    span = (high >> level) - low;
    uint first = hzb_index(view, level, low), pitch = hzb_pitch(view, level);
    float furthest = 1;
    [[dont_unroll]] for (uint y = 0; y <= span.y && rect.depth < furthest; y++)
        for (uint x = 0; x < TEST_TEXELS; x++)
            furthest = min(furthest, hzb[first + y * pitch + min(x, span.x)]);
    return rect.depth < furthest;
}

// A lens has only a loose frustum, or none, so the box's sphere is also tested against its cone and its reach.
bool is_beyond_lens(Instance instance, uint view, vec3 low, vec3 high) {
    mat4x3 m = grid_to_eye(instance, VIEW(view, now));
    vec3 center = transform_point(m, (low + high) / 2), reach = (high - low) / 2 + 1e-6 * max(abs(low), abs(high));
    mat3 axes = mat3(m[0] * reach.x, m[1] * reach.y, m[2] * reach.z);
    float radius = max(max(length(axes * vec3(1, 1, 1)), length(axes * vec3(-1, 1, 1))),
                       max(length(axes * vec3(1, -1, 1)), length(axes * vec3(1, 1, -1)))) +
                   1e-5 * length(center);
    vec3 forward = VIEW(view, forward).xyz;
    return distance_from_cone(view, dot(center, forward), length(cross(center, forward))) > radius ||
           length(center) - radius > VIEW(view, max_distance);
}

// Frustum and occlusion test. The early phase projects the box with the last frame's camera and tests it against that
// frame's HZB. That can be wrong, so OCCLUDED_EARLY defers the box to the late phase, where an occluded box is CULLED.
uint test_box(Instance instance, uint view, vec3 low, vec3 high, out float size_px) {
    size_px = SIZE_AT_NEAR_PLANE;
    ScreenRect rect;
    // The loop keeps the code small: these passes are so short that instruction fetch is much of their time.
    uint frame_count = setup.occlusion != 0 && pass_constants.phase == PHASE_EARLY ? 2 : 1;
    [[dont_unroll]] for (uint frame = 0; frame < frame_count; frame++) {
        ClipBox box = clip_box(grid_to_clip(instance, frame == 0 ? VIEW(view, now) : VIEW(view, before)), low, high);
        if (frame == 0 && is_outside_frustum(box))
            return CULLED;
        if ((VARIANT & VARIANT_LENS) != 0)
            return is_beyond_lens(instance, view, low, high) ? CULLED : VISIBLE;
        if (crosses_near_plane(box))
            return VISIBLE;
        rect = screen_rect(box, view);
        if (frame == 0)
            size_px = max(rect.high.x - rect.low.x, rect.high.y - rect.low.y);
        else
            rect.low = min(rect.low, rect.high);
        if (!clamp_to_image(rect, view))
            return frame == 0 ? CULLED : VISIBLE;
    }
    if (setup.occlusion == 0 || !is_occluded(rect, view))
        return VISIBLE;
    return pass_constants.phase == PHASE_EARLY ? OCCLUDED_EARLY : CULLED;
}

#endif
