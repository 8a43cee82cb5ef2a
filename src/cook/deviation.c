/* A sampled two-sided Hausdorff distance with early exit (Taha and Hanbury, "An Efficient Algorithm for Calculating the
 * Exact Hausdorff Distance", 2015). Only the maximum matters, so a sample's search stops at the first triangle that is
 * nearer than the maximum so far. Simplification keeps the order of triangles, so each search starts where the last
 * ended. */
#include "cook/deviation.h"

#include "cook/bounds.h"

enum {
    RUN_TRIANGLES = 16,
    SETTLING_ROUNDS = 8,
};

/* The boxes of consecutive triangles, laid out so that loops over them vectorize. */
typedef struct Run {
    float centers[3][RUN_TRIANGLES], reaches[3][RUN_TRIANGLES];
} Run;

typedef struct Target {
    const Patch *patch;
    Run *runs;
    Box *run_boxes;
    uint32_t run_count;
    uint32_t last_run;
    float largest_squared;
} Target;

/* Point-to-segment distance, from the squared lengths of the edge and of the offset from its start, and their dot
 * product. */
static double edge_distance_squared(double edge, double offset, double product) {
    double along = CLAMP(product, 0, edge);
    return edge > 0 ? offset - along * (2 * product - along) / edge : offset;
}

/* Uses only dot products. Their differences cancel, so they need doubles. */
float triangle_distance_squared(Vec3 a, Vec3 b, Vec3 c, Vec3 point) {
    DVec3 u = vec3_widen(vec3_sub(b, a));
    DVec3 v = vec3_widen(vec3_sub(c, a));
    DVec3 p = vec3_widen(vec3_sub(point, a));
    double uu = dvec3_dot(u, u);
    double uv = dvec3_dot(u, v);
    double vv = dvec3_dot(v, v);
    double pu = dvec3_dot(p, u);
    double pv = dvec3_dot(p, v);
    double pp = dvec3_dot(p, p);
    double whole = uu * vv - uv * uv; /* the sum of the barycentric weights */
    double weight_b = vv * pu - uv * pv;
    double weight_c = uu * pv - uv * pu;
    double min_weight = MIN(MIN(weight_b, weight_c), whole - weight_b - weight_c);
    if (min_weight > 0)
        return (float)fabs(pp - (weight_b * pu + weight_c * pv) / whole);
    double ab = edge_distance_squared(uu, pp, pu);
    double ac = edge_distance_squared(vv, pp, pv);
    double bc = edge_distance_squared(uu + vv - 2 * uv, pp + uu - 2 * pu, pv - pu + uu - uv);
    return (float)fabs(MIN(MIN(ab, ac), bc));
}

static ScreeResult target_build(Arena *arena, const Patch *patch, Target *target) {
    target->patch = patch;
    target->run_count = DIVIDE_UP(patch->triangle_count, RUN_TRIANGLES);
    target->last_run = 0;
    TRY(ARENA_ALLOCATE(arena, target->runs, target->run_count));
    TRY(ARENA_ALLOCATE(arena, target->run_boxes, target->run_count));
    for (uint32_t t = 0; t < patch->triangle_count; t++) {
        Box box = box_empty();
        for (uint32_t corner = 0; corner < 3; corner++)
            box = box_with_point(box, patch_corner(patch, t, corner));
        Run *run = &target->runs[t / RUN_TRIANGLES];
        for (uint32_t axis = 0; axis < 3; axis++) {
            run->centers[axis][t % RUN_TRIANGLES] = vec3_axis(box_center(box), axis);
            run->reaches[axis][t % RUN_TRIANGLES] = vec3_axis(vec3_sub(box.high, box.low), axis) / 2;
        }
        target->run_boxes[t / RUN_TRIANGLES] =
            t % RUN_TRIANGLES ? box_union(target->run_boxes[t / RUN_TRIANGLES], box) : box;
    }
    return SCREE_OK;
}

static void measure_run(const Run *run, Vec3 point, float *restrict distances_squared) {
    for (uint32_t i = 0; i < RUN_TRIANGLES; i++) {
        Vec3 gap = {fabsf(point.x - run->centers[0][i]) - run->reaches[0][i],
                    fabsf(point.y - run->centers[1][i]) - run->reaches[1][i],
                    fabsf(point.z - run->centers[2][i]) - run->reaches[2][i]};
        Vec3 doubled = vec3_add(gap, (Vec3){fabsf(gap.x), fabsf(gap.y), fabsf(gap.z)}); /* 0 inside */
        distances_squared[i] = vec3_dot(doubled, doubled) / 4;
    }
}

/* The squared distance to the nearest triangle whose box is within `reach_squared`, or to the first that is nearer than
 * the maximum so far. */
static float search(Target *target, Vec3 point, float reach_squared) {
    float nearest = INFINITY;
    uint32_t up = target->last_run;
    uint32_t down = target->last_run;
    for (uint32_t step = 0; step < target->run_count; step++) {
        uint32_t run = down == 0 || (step % 2 == 0 && up < target->run_count) ? up++ : --down;
        if (box_distance_squared(&target->run_boxes[run], point) > reach_squared)
            continue;
        float to_boxes[RUN_TRIANGLES];
        measure_run(&target->runs[run], point, to_boxes);
        uint32_t near[RUN_TRIANGLES] = {0};
        uint32_t count = 0;
        for (uint32_t i = 0; i < MIN(RUN_TRIANGLES, target->patch->triangle_count - run * RUN_TRIANGLES); i++) {
            near[count] = run * RUN_TRIANGLES + i;
            count += to_boxes[i] <= reach_squared;
        }
        for (uint32_t i = 0; i < count; i++) {
            uint32_t t = near[i];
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

/* The squared distance, clamped to `limit` squared. It is exact only if it is above the maximum so far. */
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
    bool *kept = NULL;
    TRY(ARENA_ALLOCATE(arena, kept, before->vertex_count));
    for (uint32_t corner = 0; corner < 3 * after->triangle_count && after->vertices == before->vertices; corner++)
        kept[after->indices[corner]] = true;
    for (uint32_t v = 0; v < before->vertex_count; v++)
        if (!kept[v])
            sample_point(&target, before->vertices[v].position, limits ? limits[v] : INFINITY);
    if (densely)
        sample_triangles(&target, before, limits, true);

    TRY(target_build(arena, before, &target));
    sample_triangles(&target, after, NULL, densely);
    *deviation = sqrtf(target.largest_squared);
    return SCREE_OK;
}

/* Takes the largest bounds first, in rounds, since their distances rule out most of the others. */
ScreeResult deviation_settle(Arena *arena, const Patch *patch, const BoundedSample *samples, uint32_t count,
                             float *deviation) {
    Target target = {.largest_squared = *deviation * *deviation};
    float above = 0;
    for (uint32_t i = 0; i < count; i++)
        above = MAX(above, samples[i].bound_squared);
    if (above <= target.largest_squared)
        return SCREE_OK;
    TRY(target_build(arena, patch, &target));
    for (int round = 1; above > target.largest_squared; round++) {
        float below = round < SETTLING_ROUNDS ? above / 2 : 0;
        for (const BoundedSample *sample = samples; sample < samples + count; sample++)
            if (sample->bound_squared > below && sample->bound_squared <= above)
                sample_point(&target, sample->position, sqrtf(sample->bound_squared));
        above = below;
    }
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

ScreeResult deviation_update_error_samples(Arena *arena, const Patch *before, const float *limits, const Patch *after,
                                           ErrorSampleList *error_samples, float *deviation) {
    float near = ERROR_SAMPLE_SHARE * *deviation;
    Target target = {.largest_squared = near * near};
    TRY(target_build(arena, after, &target));
    for (uint32_t v = 0; v < before->vertex_count; v++)
        TRY(ARRAY_PUSH(*error_samples, (ErrorSample){before->vertices[v].position, limits[v]}));
    size_t kept = 0;
    for (size_t i = 0; i < error_samples->count; i++) {
        ErrorSample error_sample = error_samples->items[i];
        float distance = limited_distance_squared(&target, error_sample.position, error_sample.limit);
        if (distance <= target.largest_squared)
            continue;
        error_samples->items[kept++] = error_sample;
        *deviation = fmaxf(*deviation, sqrtf(distance));
    }
    error_samples->count = kept;
    return SCREE_OK;
}
