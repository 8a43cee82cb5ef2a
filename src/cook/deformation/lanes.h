/* Points in several poses at once, one pose to a SIMD lane. */
#ifndef SCREE_COOK_DEFORMATION_LANES_H
#define SCREE_COOK_DEFORMATION_LANES_H

#include "cook/quadrics.h"

#include <float.h>

enum {
    MAX_LANE_SETS = 5,
    MAX_LANES = 4 * MAX_LANE_SETS,
};

typedef int32_t Mask4 __attribute__((vector_size(16)));

typedef struct Vec3x4 {
    Float4 x, y, z;
} Vec3x4;

/* Lane 0 is the point at rest. */
typedef struct LanePoint {
    Vec3x4 sets[MAX_LANE_SETS];
} LanePoint;

static inline Vec3 lane_point_at_rest(const LanePoint *point) {
    return (Vec3){point->sets->x[0], point->sets->y[0], point->sets->z[0]};
}

static inline Float4 float4_select(Mask4 mask, Float4 a, Float4 b) {
    return (Float4)((mask & (Mask4)a) | (~mask & (Mask4)b));
}

static inline Float4 float4_min(Float4 a, Float4 b) {
    return float4_select(a < b, a, b);
}

static inline Vec3x4 vec3x4_sub(Vec3x4 a, Vec3x4 b) {
    return (Vec3x4){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Float4 vec3x4_dot(Vec3x4 a, Vec3x4 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3x4 vec3x4_cross(Vec3x4 a, Vec3x4 b) {
    return (Vec3x4){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* `offset` is from the start of the edge. */
static inline Float4 edge_distances_squared(Vec3x4 edge, Vec3x4 offset) {
    Float4 zero = {0}, along = vec3x4_dot(edge, offset) / (vec3x4_dot(edge, edge) + FLT_MIN);
    along = float4_select(along > zero, float4_min(along, zero + 1), zero);
    Vec3x4 rest = vec3x4_sub(offset, (Vec3x4){edge.x * along, edge.y * along, edge.z * along});
    return vec3x4_dot(rest, rest);
}

static inline Float4 triangle_distances_squared(Vec3x4 a, Vec3x4 b, Vec3x4 c, Vec3x4 point) {
    Vec3x4 u = vec3x4_sub(b, a), v = vec3x4_sub(c, a), p = vec3x4_sub(point, a), normal = vec3x4_cross(u, v);
    Vec3x4 turned = vec3x4_cross(normal, p);
    Float4 zero = {0}, whole = vec3x4_dot(normal, normal), height = vec3x4_dot(normal, p);
    Float4 weight_b = vec3x4_dot(turned, v), weight_c = -vec3x4_dot(turned, u);
    Mask4 is_inside = (weight_b > zero) & (weight_c > zero) & (weight_b + weight_c < whole);
    Float4 to_plane = height * height / (whole + FLT_MIN);
    if (is_inside[0] & is_inside[1] & is_inside[2] & is_inside[3])
        return to_plane;
    Float4 to_edges = float4_min(float4_min(edge_distances_squared(u, p), edge_distances_squared(v, p)),
                                 edge_distances_squared(vec3x4_sub(v, u), vec3x4_sub(p, u)));
    return float4_select(is_inside, to_plane, to_edges);
}

/* The largest squared distance from a point to a triangle in any lane. Stops early once that reaches `limit`. */
static inline float lanes_distance_squared(const LanePoint *const corners[3], const LanePoint *point,
                                           uint32_t set_count, float limit) {
    float largest = 0;
    for (uint32_t i = 0; i < set_count && largest < limit; i++) {
        Float4 distances =
            triangle_distances_squared(corners[0]->sets[i], corners[1]->sets[i], corners[2]->sets[i], point->sets[i]);
        for (int lane = 0; lane < 4; lane++)
            largest = MAX(largest, distances[lane]);
    }
    return largest;
}

/* The mean of two or three points; `c` may be NULL. */
static inline void lanes_mean(const LanePoint *a, const LanePoint *b, const LanePoint *c, uint32_t set_count,
                              LanePoint *out) {
    float share = c ? 1.0F / 3 : 0.5F;
    for (uint32_t i = 0; i < set_count; i++) {
        Vec3x4 p = a->sets[i], q = b->sets[i], r = c ? c->sets[i] : (Vec3x4){0};
        out->sets[i] = (Vec3x4){(p.x + q.x + r.x) * share, (p.y + q.y + r.y) * share, (p.z + q.z + r.z) * share};
    }
}

#endif
