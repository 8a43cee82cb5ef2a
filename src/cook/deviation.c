/* A sampled Hausdorff distance. Only the largest distance matters, so a sample is done as soon as any triangle is
 * nearer than the largest so far; and simplifying keeps the order of triangles, so that one is usually close to the
 * last. (Taha and Hanbury, "An efficient algorithm for calculating the exact Hausdorff distance", 2015.) */
#include "cook/deviation.h"

#include "cook/bounds.h"

enum {
    RUN_TRIANGLES = 16,
    DENSE_SAMPLING_TRIANGLES = 1024, /* smaller patches are sampled along their edges too */
};

typedef struct Target {
    const Patch *patch;
    Box *boxes;     /* per triangle */
    Box *run_boxes; /* per RUN_TRIANGLES of them */
    uint32_t run_count;
    uint32_t last_run;
    float largest_squared;
} Target;

/* The squared distance from the origin to a triangle's edge, or infinity if it is on the triangle's side of it. */
static inline float beyond_edge(Vec3 from, Vec3 to, Vec3 normal) {
    if (vec3_dot(vec3_cross(from, to), normal) > 0)
        return INFINITY;
    Vec3 edge = vec3_sub(to, from);
    float along = -vec3_dot(from, edge) / vec3_dot(edge, edge);
    Vec3 nearest = vec3_add(from, vec3_scale(edge, along > 0 ? MIN(along, 1) : 0));
    return vec3_dot(nearest, nearest);
}

float triangle_distance_squared(Vec3 a, Vec3 b, Vec3 c, Vec3 point) {
    a = vec3_sub(a, point);
    b = vec3_sub(b, point);
    c = vec3_sub(c, point);
    Vec3 normal = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
    float ab = beyond_edge(a, b, normal);
    float bc = beyond_edge(b, c, normal);
    float ca = beyond_edge(c, a, normal);
    float to_edges = MIN(ab, MIN(bc, ca));
    float height = vec3_dot(a, normal);
    return to_edges < INFINITY ? to_edges : height / vec3_dot(normal, normal) * height;
}

static ScreeResult target_build(Arena *arena, const Patch *patch, Target *target) {
    target->patch = patch;
    target->run_count = DIVIDE_UP(patch->triangle_count, RUN_TRIANGLES);
    target->last_run = 0;
    TRY(ARENA_ALLOCATE(arena, target->boxes, patch->triangle_count));
    TRY(ARENA_ALLOCATE(arena, target->run_boxes, target->run_count));
    for (uint32_t t = 0; t < patch->triangle_count; t++) {
        Box box = box_empty();
        for (uint32_t corner = 0; corner < 3; corner++)
            box = box_with_point(box, patch_corner(patch, t, corner));
        target->boxes[t] = box;
        target->run_boxes[t / RUN_TRIANGLES] =
            t % RUN_TRIANGLES ? box_union(target->run_boxes[t / RUN_TRIANGLES], box) : box;
    }
    return SCREE_OK;
}

/* The squared distance to the nearest triangle whose box is within `reach`, or to the first that is near enough. */
static float search(Target *target, Vec3 point, float reach_squared) {
    float nearest = INFINITY;
    uint32_t up = target->last_run;
    uint32_t down = target->last_run;
    for (uint32_t step = 0; step < target->run_count; step++) {
        uint32_t run = down == 0 || (step % 2 == 0 && up < target->run_count) ? up++ : --down;
        if (box_distance_squared(&target->run_boxes[run], point) > reach_squared)
            continue;
        uint32_t end = MIN((run + 1) * RUN_TRIANGLES, target->patch->triangle_count);
        for (uint32_t t = run * RUN_TRIANGLES; t < end; t++) {
            if (box_distance_squared(&target->boxes[t], point) > reach_squared)
                continue;
            float distance = patch_distance_squared(target->patch, t, point);
            nearest = MIN(nearest, distance);
            reach_squared = MIN(reach_squared, distance);
            if (distance <= target->largest_squared) {
                target->last_run = run;
                return distance;
            }
        }
    }
    return nearest;
}

/* At most `limit` squared, and exact only where it is above the largest so far. */
static float limited_distance_squared(Target *target, Vec3 point, float limit) {
    if (limit * limit <= target->largest_squared)
        return limit * limit;
    float near = search(target, point, target->largest_squared);
    if (near > target->largest_squared)
        near = search(target, point, MIN(near, limit * limit));
    return MIN(near, limit * limit);
}

static void sample_point(Target *target, Vec3 point, float limit) {
    float distance = limited_distance_squared(target, point, limit);
    target->largest_squared = MAX(target->largest_squared, distance);
}

/* `limits` may be NULL. */
static void sample_triangles(Target *target, const Patch *patch, const float *limits, bool densely) {
    for (uint32_t t = 0; t < patch->triangle_count; t++) {
        const uint32_t *corners = &patch->indices[3 * t];
        float limit = limits ? fmaxf(limits[corners[0]], fmaxf(limits[corners[1]], limits[corners[2]])) : INFINITY;
        Vec3 a = patch_corner(patch, t, 0);
        Vec3 to_b = vec3_sub(patch_corner(patch, t, 1), a);
        Vec3 to_c = vec3_sub(patch_corner(patch, t, 2), a);
        sample_point(target, vec3_add(a, vec3_scale(vec3_add(to_b, to_c), 1.0F / 3)), limit);
        if (!densely)
            continue;
        sample_point(target, a, limit);
        sample_point(target, vec3_add(a, vec3_scale(to_b, 0.5F)), limit);
        sample_point(target, vec3_add(a, vec3_scale(to_c, 0.5F)), limit);
        sample_point(target, vec3_add(a, vec3_scale(vec3_add(to_b, to_c), 0.5F)), limit);
    }
}

ScreeResult deviation_measure(Arena *arena, const Patch *before, const float *limits, const Patch *after,
                              float *deviation) {
    bool densely = before->triangle_count <= DENSE_SAMPLING_TRIANGLES;
    Target target = {.largest_squared = *deviation * *deviation};
    TRY(target_build(arena, after, &target));
    for (uint32_t v = 0; v < before->vertex_count; v++)
        sample_point(&target, before->vertices[v].position, limits[v]);
    if (densely)
        sample_triangles(&target, before, limits, true);

    TRY(target_build(arena, before, &target));
    sample_triangles(&target, after, NULL, densely);
    *deviation = sqrtf(target.largest_squared);
    return SCREE_OK;
}

ScreeResult deviation_find_lost(Arena *arena, const Patch *before, const float *limits, const Patch *after,
                                float distance, bool *lost) {
    Target target = {.largest_squared = distance * distance};
    TRY(target_build(arena, after, &target));
    for (uint32_t v = 0; v < before->vertex_count; v++)
        lost[v] = limited_distance_squared(&target, before->vertices[v].position, limits[v]) > target.largest_squared;

    bool *strayed = NULL;
    TRY(ARENA_ALLOCATE(arena, strayed, before->vertex_count));
    TRY(target_build(arena, before, &target));
    for (uint32_t t = 0; t < after->triangle_count; t++) {
        Vec3 sum = vec3_add(patch_corner(after, t, 0), vec3_add(patch_corner(after, t, 1), patch_corner(after, t, 2)));
        if (search(&target, vec3_scale(sum, 1.0F / 3), target.largest_squared) <= target.largest_squared)
            continue;
        for (uint32_t corner = 3 * t; corner < 3 * t + 3; corner++)
            strayed[after->indices[corner]] = true;
    }
    for (const uint32_t *c = before->indices; c < before->indices + 3 * before->triangle_count; c += 3)
        if (strayed[c[0]] || strayed[c[1]] || strayed[c[2]])
            lost[c[0]] = lost[c[1]] = lost[c[2]] = true;
    return SCREE_OK;
}

ScreeResult deviation_hear_witnesses(Arena *arena, const Patch *before, const float *limits, const Patch *after,
                                     WitnessList *witnesses, float *deviation) {
    float near = WITNESS_SHARE * *deviation;
    Target target = {.largest_squared = near * near};
    TRY(target_build(arena, after, &target));
    for (uint32_t v = 0; v < before->vertex_count; v++)
        TRY(ARRAY_PUSH(*witnesses, (Witness){before->vertices[v].position, limits[v]}));
    size_t kept = 0;
    for (size_t i = 0; i < witnesses->count; i++) {
        Witness witness = witnesses->items[i];
        float distance = limited_distance_squared(&target, witness.position, witness.limit);
        if (distance <= target.largest_squared)
            continue;
        witnesses->items[kept++] = witness;
        *deviation = fmaxf(*deviation, sqrtf(distance));
    }
    witnesses->count = kept;
    return SCREE_OK;
}
