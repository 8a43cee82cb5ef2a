// Boxes on the grid that hold in an instance's pose. Each function leaves the box of an instance without one as it is.
#ifndef CLUSTERS_POSED_BOUNDS_GLSL
#define CLUSTERS_POSED_BOUNDS_GLSL

#include "clusters/cluster.glsl"

vec3 posed_low(PoseHeader pose) {
    return vec3(pose.low_x, pose.low_y, pose.low_z);
}

vec3 posed_high(PoseHeader pose) {
    return vec3(pose.high_x, pose.high_y, pose.high_z);
}

mat3x4 anchor_joint(Instance instance, PoseHeader pose) {
    return pose.anchor == NO_ANCHOR ? mat3x4(1) : read_joint(first_joint_row(instance), pose.anchor);
}

// The box around a box under a joint, padded for the rounding of skinned vertices.
void move_box(mat3x4 joint, inout vec3 low, inout vec3 high) {
    const float ROUNDING = 2e-6;
    vec3 center = vec4((low + high) / 2, 1) * joint;
    vec3 reach = vec4((high - low) / 2 + ROUNDING * max(abs(low), abs(high)), ROUNDING) *
                 mat3x4(abs(joint[0]), abs(joint[1]), abs(joint[2]));
    low = center - reach;
    high = center + reach;
}

void pose_instance_box(Instance instance, inout vec3 low, inout vec3 high) {
    if (!instance_is_posed(instance))
        return;
    PoseHeader pose = read_pose(instance);
    low = posed_low(pose);
    high = posed_high(pose);
}

// A node does not know its joints. It follows the anchor, and grows by how far any vertex strays from that.
void pose_node_box(Instance instance, inout vec3 low, inout vec3 high) {
    if (!instance_is_posed(instance))
        return;
    PoseHeader pose = read_pose(instance);
    move_box(anchor_joint(instance, pose), low, high);
    low = clamp(low - pose.displacement * pose.scale, posed_low(pose), posed_high(pose));
    high = clamp(high + pose.displacement * pose.scale, posed_low(pose), posed_high(pose));
}

// A skinned vertex is a convex combination of its positions under its joints, so the union of the joints' boxes holds
// it.
void pose_cluster_box(Instance instance, uint cluster, inout vec3 low, inout vec3 high) {
    if (!instance_is_posed(instance))
        return;
    ClusterData data = cluster_decode(cluster, instance);
    Deformer deformer = data.deformer;
    if (!deforms(deformer))
        return;
    PoseHeader pose = read_pose(instance);
    uint header = deformer.vertices - DEFORMATION_HEADER_WORDS;
    float morphed = min(uintBitsToFloat(pool[header + 1]) * pose.morph_weight, pose.morph_reach);
    if (deformer.joint_count == 0) {
        morphed += 1e-5 * (morphed + length(max(abs(low), abs(high)))); // each target rounds the position again
        low -= morphed;
        high += morphed;
        return;
    }
    vec3 corner = low, fraction = (high - low) / JOINT_BOX_ONE;
    low = vec3(1e38);
    high = vec3(-1e38);
    [[dont_unroll]] for (uint at = deformer.vertices + data.vertex_count * deformer.stride; at < data.attributes;
                         at += DEFORMATION_JOINT_WORDS) {
        uint first = pool[at], second = pool[at + 1];
        vec3 joint_low = corner + vec3(uvec3(first >> 16, first >> 24, second) & 0xFF) * fraction - morphed;
        vec3 joint_high = corner + vec3(uvec3(second) >> uvec3(8, 16, 24) & 0xFF) * fraction + morphed;
        move_box(read_joint(deformer.joint_rows, min(first & 0xFFFF, deformer.joint_count - 1)), joint_low, joint_high);
        low = min(low, joint_low);
        high = max(high, joint_high);
    }
}

#endif
