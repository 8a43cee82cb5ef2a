// Reads an instance's pose; render/gpu_scene/layout.h gives the format.
#ifndef CLUSTERS_POSE_GLSL
#define CLUSTERS_POSE_GLSL

#extension GL_EXT_control_flow_attributes : require

#include "instance.glsl"

// These three need a posed instance.

uint pose_row(Instance instance) {
    return (pose_word(instance) >> POSE_BLOCK_SHIFT) * BLOCK_ROWS;
}

PoseHeader read_pose(Instance instance) {
    uint row = pose_row(instance);
    vec4 scales = float_row(row), low = float_row(row + 1), high = float_row(row + 2);
    return PoseHeader(instance_rows[row].x, instance_rows[row].y, scales.z, scales.w, low.x, low.y, low.z, low.w,
                      high.x, high.y, high.z, high.w, float_row(row + 3).x, instance_rows[row + 3].y, 0, 0);
}

uint first_joint_row(Instance instance) {
    return pose_row(instance) + BLOCK_ROWS;
}

// The columns are the transform's rows.
mat3x4 read_joint(uint first_row, uint joint) {
    uint row = first_row + JOINT_ROWS * joint;
    return mat3x4(float_row(row), float_row(row + 1), float_row(row + 2));
}

#endif
