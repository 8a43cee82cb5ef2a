// Normal offsets: a per-triangle depth bias that keeps close layers in order after simplification; see asset/layout.h.
// Without VARIANT_NORMAL_OFFSETS the rasterizers compile it out.
#ifndef CLUSTERS_NORMAL_OFFSET_GLSL
#define CLUSTERS_NORMAL_OFFSET_GLSL

#include "clusters/facing.glsl"
#include "clusters/lists.glsl"
#include "variant.glsl"

const float MIN_NORMAL_OFFSET_PX = 1.0 / 64; // more than snapping moves a triangle
const float GRAZING_COSINE = 1.0 / 16;       // the bias stops growing at angles closer to edge-on

const vec2 NO_DEPTH_BIAS = vec2(1, 0);

// The scale and offset that map the triangle's depths to those of its offset plane.
vec2 triangle_depth_bias(ClusterData data, uint triangle, Instance instance, uint view) {
    if (!cluster_has(data, CLUSTER_HAS_NORMAL_OFFSETS))
        return NO_DEPTH_BIAS;
    uint codes = pool[data.normal_offsets + triangle / 2] >> triangle % 2 * 16 & 0xFFFF;
    if (codes == 0)
        return NO_DEPTH_BIAS;

    mat4x3 to_eye = grid_to_eye(instance, VIEW(view, now));
    mat3 shape = triangle_from_eye(data, cluster_corners(data, triangle), to_eye);
    vec3 normal = triangle_normal(shape, instance);
    float height = eye_height(shape, normal, view);
    int code = int(codes << (height < 0 ? 16 : 24)) >> 24;
    if (code == 0 || !(abs(height) > 0))
        return NO_DEPTH_BIAS;
    float normal_offset = exp2(float(abs(code) - NORMAL_OFFSET_CODE_BIAS) / 2) * length(normal * mat3(to_eye));
    if (instance_is_posed(instance))
        normal_offset *= read_pose(instance).scale;
    float min_offset = MIN_NORMAL_OFFSET_PX * length(VIEW(view, ray_dx).xyz), toward_eye = float(sign(code));
    if (VIEW(view, is_orthographic) != 0)
        return vec2(1, toward_eye * VIEW(view, depth_scale) * max(normal_offset, min_offset) /
                           max(abs(height), GRAZING_COSINE));

    // Every ray from the eye meets a parallel plane at the same fraction of its distance to the triangle.
    float nearest = min(length(shape[0]), min(length(shape[0] + shape[1]), length(shape[0] + shape[2])));
    nearest = max(nearest - max(length(shape[1]), length(shape[2])), abs(height));
    float fraction = max(normal_offset, min_offset * nearest) / max(abs(height), GRAZING_COSINE * nearest);
    float factor = 1 / (1 - toward_eye * min(fraction, 0.5));
    return vec2(factor, VIEW(view, depth_offset) * (factor - 1));
}

vec2 depth_bias_setup(uint id, uint view) {
    if ((VARIANT & VARIANT_NORMAL_OFFSETS) == 0)
        return NO_DEPTH_BIAS;
    uvec2 item = id_item(id);
    if ((cluster_flags(CLUSTER_HEADER(item.y)) & CLUSTER_HAS_NORMAL_OFFSETS) == 0)
        return NO_DEPTH_BIAS;
    Instance instance = read_instance(instance_of(item.x));
    return triangle_depth_bias(cluster_decode(item.y, instance), id_triangle(id), instance, view);
}

float remove_depth_bias(vec2 bias, float depth) {
    return bias == NO_DEPTH_BIAS ? depth : (depth - bias.y) / bias.x;
}

float apply_depth_bias(vec2 bias, float depth) {
    return (VARIANT & VARIANT_NORMAL_OFFSETS) != 0 && depth > 0 ? clamp(fma(depth, bias.x, bias.y), depth / 2, 1)
                                                                : depth;
}

#endif
