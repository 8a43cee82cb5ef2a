// Instances and their transforms. What is `precise` here gives the same bits in every shader, which keeps the LOD cut
// consistent and free of cracks.
#ifndef INSTANCE_GLSL
#define INSTANCE_GLSL

#include "render/gpu_scene/layout.h"
#include "variant.glsl"

layout(binding = BIND_INSTANCES) restrict readonly buffer Instances {
    uvec4 instance_rows[];
};

vec4 float_row(uint row) {
    return uintBitsToFloat(instance_rows[row]);
}

Instance read_instance(uint index) {
    uint row = index * BLOCK_ROWS;
    vec3 low = float_row(row + 3).xyz;
    return Instance(vec4[](float_row(row), float_row(row + 1), float_row(row + 2)), low.x, low.y, low.z,
                    instance_rows[row + 3].w);
}

// Whether its clusters are skinned or morphed.
bool instance_is_posed(Instance instance) {
    return (VARIANT & VARIANT_DEFORMATION) != 0 && (floatBitsToUint(instance.low_x) & POSE_EXISTS) != 0;
}

uint pose_word(Instance instance) {
    uvec3 parts = floatBitsToUint(vec3(instance.low_x, instance.low_y, instance.low_z)) % (1u << POSE_WORD_BITS);
    return parts.x | parts.y << POSE_WORD_BITS | parts.z << 2 * POSE_WORD_BITS;
}

uint instance_mesh(Instance instance) {
    return instance.mesh & INSTANCE_MESH_MASK;
}

bool transform_mirrors(Instance instance) {
    return (instance.mesh & INSTANCE_MIRRORED) != 0;
}

// Whether its transform and its pose together flip the winding.
bool instance_is_mirrored(Instance instance) {
    return transform_mirrors(instance) != (instance_is_posed(instance) && (pose_word(instance) & POSE_MIRRORS) != 0);
}

bool instance_is_partial(Instance instance) {
    return (instance.mesh & INSTANCE_PARTIAL) != 0;
}

// Whether a cluster of this instance has a CLUSTER_ANY_ flag. Its materials may have changed since it was cooked.
bool materials_have(Instance instance, uint cluster_flags, uint flag) {
    uint own = (instance.mesh & INSTANCE_FLAGS_MASK) >> INSTANCE_FLAGS_SHIFT;
    return ((own != 0 ? own : cluster_flags) & flag) != 0;
}

// From the mesh's grid to the world, relative to the eye.
mat4x3 grid_to_eye(Instance instance, Projection projection) {
    mat4x3 m = transpose(mat3x4(instance.rows[0], instance.rows[1], instance.rows[2]));
    vec3 low = vec3(instance.low_x, instance.low_y, instance.low_z);
    precise vec3 translation = (m[3] - projection.eye_high.xyz) + (low - projection.eye_low.xyz);
    return mat4x3(m[0], m[1], m[2], translation);
}

vec3 transform_point(mat4x3 m, vec3 p) {
    precise vec3 result = fma(m[0], p.xxx, fma(m[1], p.yyy, fma(m[2], p.zzz, m[3])));
    return result;
}

vec4 transform_point(mat4 m, vec3 p) {
    precise vec4 result = fma(m[0], p.xxxx, fma(m[1], p.yyyy, fma(m[2], p.zzzz, m[3])));
    return result;
}

vec4 transform_vector(mat4 m, vec3 v) {
    precise vec4 result = fma(m[0], v.xxxx, fma(m[1], v.yyyy, m[2] * v.z));
    return result;
}

mat4 grid_to_clip(Instance instance, Projection projection) {
    mat4x3 m = grid_to_eye(instance, projection);
    mat4 p = transpose(mat4(projection.rows[0], projection.rows[1], projection.rows[2], projection.rows[3]));
    return mat4(transform_vector(p, m[0]), transform_vector(p, m[1]), transform_vector(p, m[2]),
                transform_point(p, m[3]));
}

// The transpose of the inverse, up to a positive factor.
mat3 normal_matrix(Instance instance) {
    mat3 m = transpose(mat3(instance.rows[0].xyz, instance.rows[1].xyz, instance.rows[2].xyz));
    m *= inversesqrt(dot(m[0], m[0]) + dot(m[1], m[1]) + dot(m[2], m[2])); // a grid step's square may underflow
    return mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * (transform_mirrors(instance) ? -1.0 : 1.0);
}

#endif
