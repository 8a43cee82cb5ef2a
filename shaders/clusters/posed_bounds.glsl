// Boxes on the grid that hold in an instance's pose. Each pose_*_box leaves the box of an instance without one as it
// is.
#ifndef CLUSTERS_POSED_BOUNDS_GLSL
#define CLUSTERS_POSED_BOUNDS_GLSL

#include "clusters/pose.glsl"

vec3 posed_low(PoseHeader pose) {
    return vec3(pose.low_x, pose.low_y, pose.low_z);
}

vec3 posed_high(PoseHeader pose) {
    return vec3(pose.high_x, pose.high_y, pose.high_z);
}

// Adds to the box from `low` to `high` a box under a joint. `margin` is added after the joint. It is `precise`, as the
// LOD cut depends on it, and padded for the rounding of skinned vertices.
void include_moved_box(mat3x4 joint, vec3 center, vec3 reach, float margin, inout vec3 low, inout vec3 high) {
    const float ROUNDING = 2e-6;
    mat4x3 m = transpose(joint);
    precise vec3 padded = fma(abs(center) + reach, vec3(ROUNDING), reach), shift = abs(m[3]) * ROUNDING + margin;
    vec3 moved = transform_point(m, center);
    vec3 moved_reach = transform_point(mat4x3(abs(m[0]), abs(m[1]), abs(m[2]), shift), padded);
    precise vec3 moved_low = moved - moved_reach, moved_high = moved + moved_reach;
    low = min(low, moved_low);
    high = max(high, moved_high);
}

// Around every vertex that the bind pose has within `radius` of a box. It follows each joint that moves something
// there, so a region that contains another gives a box that contains the other's.
void posed_region(Instance instance, PoseHeader pose, vec3 center, vec3 reach, float radius, out vec3 low,
                  out vec3 high) {
    low = posed_low(pose);
    high = posed_high(pose);
    if (pose.joint_count != 0 && pose.joint_boxes == 0)
        return;
    precise float margin = (radius + pose.morph_reach) * pose.scale;
    precise vec3 bind_low = center - reach - radius, bind_high = center + reach + radius;
    vec3 found_low = vec3(1e38), found_high = vec3(-1e38);
    if (pose.joint_count == 0)
        include_moved_box(mat3x4(1), center, reach, margin, found_low, found_high);
    [[dont_unroll]] for (uint joint = 0, row = pose.joint_boxes; joint < pose.joint_count; joint++, row += 2)
        if (all(lessThanEqual(max(bind_low, float_row(row).xyz), min(bind_high, float_row(row + 1).xyz))))
            include_moved_box(read_joint(first_joint_row(instance), joint), center, reach, margin, found_low,
                              found_high);
    low = max(low, found_low);
    high = min(high, found_high);
}

void pose_instance_box(Instance instance, inout vec3 low, inout vec3 high) {
    if (!instance_is_posed(instance))
        return;
    PoseHeader pose = read_pose(instance);
    low = posed_low(pose);
    high = posed_high(pose);
}

void pose_node_box(Instance instance, inout vec3 low, inout vec3 high) {
    if (instance_is_posed(instance))
        posed_region(instance, read_pose(instance), (low + high) / 2, (high - low) / 2, 0, low, high);
}

#endif
