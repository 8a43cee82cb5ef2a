#include "cook/deformation/surface.h"

#include "asset/description.h"
#include "cook/deformation/posed.h"

#define UNITS_PER_STEP 0x1p-18F /* keeps the sixth powers of lengths within a float's range */

static void pose_point(const DeformedMesh *mesh, const Vertex *vertex, uint32_t lane_count, LanePoint *out) {
    for (uint32_t lane = 0; lane < lane_count; lane++) {
        Vec3 position = vec3_scale(posed_in_lane(mesh, vertex, lane, lane_count), UNITS_PER_STEP);
        out->sets[lane / 4].x[lane % 4] = position.x;
        out->sets[lane / 4].y[lane % 4] = position.y;
        out->sets[lane / 4].z[lane % 4] = position.z;
    }
}

static void attach_sample(PosedSurface *surface, uint32_t sample, uint32_t triangle) {
    surface->samples[sample].next = surface->first_samples[triangle];
    surface->first_samples[triangle] = sample;
}

static void attach_corner(PosedSurface *surface, uint32_t corner, uint32_t point) {
    surface->corner_points[corner] = point;
    surface->next_corners[corner] = surface->first_corners[point];
    surface->first_corners[point] = corner;
}

static LanePoint *add_sample(PosedSurface *surface, uint32_t triangle) {
    surface->samples[surface->sample_count].origin = triangle;
    attach_sample(surface, surface->sample_count, triangle);
    return &surface->samples[surface->sample_count++].point;
}

/* Samples its new vertices, its centre, and the middle of each edge that runs upward: one of each pair. */
static void add_triangle(PosedSurface *surface, uint32_t triangle) {
    uint32_t ids[3];
    for (uint32_t i = 0; i < 3; i++)
        ids[i] = surface->position_ids[surface->original->indices[3 * triangle + i]];
    const LanePoint *points = surface->points;
    surface->first_samples[triangle] = NO_INDEX;
    lanes_mean(&points[ids[0]], &points[ids[1]], &points[ids[2]], surface->set_count, add_sample(surface, triangle));
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t from = ids[i], to = ids[(i + 1) % 3];
        if (from < to && surface->triangle_count <= DENSE_SAMPLING_TRIANGLES)
            lanes_mean(&points[from], &points[to], NULL, surface->set_count, add_sample(surface, triangle));
        if (surface->first_corners[from] == NO_INDEX)
            *add_sample(surface, triangle) = points[from];
        attach_corner(surface, 3 * triangle + i, from);
    }
}

ScreeResult surface_create(Arena *arena, const DeformedMesh *mesh, const Patch *patch, const uint32_t *position_ids,
                           PosedSurface *out) {
    uint32_t lanes = posed_is_rigid(patch) ? 1 : (uint32_t)MIN(1 + mesh->poses.count, MAX_LANES),
             count = patch->triangle_count;
    *out = (PosedSurface){patch, position_ids, DIVIDE_UP(lanes, 4), .triangle_count = count};
    TRY(ARENA_ALLOCATE(arena, out->points, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, out->first_corners, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, out->corner_points, 3 * (size_t)count));
    TRY(ARENA_ALLOCATE(arena, out->next_corners, 3 * (size_t)count));
    TRY(ARENA_ALLOCATE(arena, out->first_samples, count));
    TRY(ARENA_ALLOCATE(arena, out->is_removed, count));
    TRY(ARENA_ALLOCATE(arena, out->samples,
                       patch->vertex_count + (count <= DENSE_SAMPLING_TRIANGLES ? 3 * count : count)));
    for (uint32_t v = 0; v < patch->vertex_count; v++) {
        out->first_corners[v] = NO_INDEX;
        if (position_ids[v] == v)
            pose_point(mesh, &patch->vertices[v], 4 * out->set_count, &out->points[v]);
    }
    for (uint32_t t = 0; t < count; t++)
        add_triangle(out, t);
    out->original_first_corners = arena_copy(arena, out->first_corners, patch->vertex_count * sizeof(uint32_t));
    out->original_next_corners = arena_copy(arena, out->next_corners, 3 * (size_t)count * sizeof(uint32_t));
    return out->original_first_corners && out->original_next_corners ? SCREE_OK : SCREE_ERROR_MEMORY;
}

static bool gather_samples(const PosedSurface *surface, uint32_t triangle, Fan *fan) {
    for (uint32_t s = surface->first_samples[triangle]; s != NO_INDEX; s = surface->samples[s].next) {
        if (fan->sample_count == FAN_MAX_SAMPLES)
            return false;
        fan->samples[fan->sample_count++] = (FanSample){s, fan->own_count};
        uint32_t origin = surface->samples[s].origin, at = fan->origin_count;
        while (at > 0 && fan->origins[at - 1] != origin)
            at--;
        if (at == 0)
            fan->origins[fan->origin_count++] = origin;
    }
    return true;
}

bool fan_gather(const PosedSurface *surface, uint32_t point, Fan *out) {
    out->point = point;
    out->own_count = out->sample_count = out->origin_count = 0;
    for (uint32_t corner = surface->first_corners[point]; corner != NO_INDEX; corner = surface->next_corners[corner]) {
        if (surface->is_removed[corner / 3])
            continue;
        if (out->own_count == FAN_MAX_TRIANGLES || !gather_samples(surface, corner / 3, out))
            return false;
        out->corners[out->own_count++] = corner;
    }
    return out->own_count > 0;
}

static bool has_neighbour(const PosedSurface *surface, uint32_t corner, uint32_t point) {
    return surface_point_after(surface, corner, 1) == point || surface_point_after(surface, corner, 2) == point;
}

void fan_aim(const PosedSurface *surface, uint32_t target, Fan *fan) {
    fan->target = target;
    fan->corner_count = fan->own_count;
    for (uint32_t corner = surface->first_corners[target];
         corner != NO_INDEX && fan->corner_count < COUNT_OF(fan->corners); corner = surface->next_corners[corner])
        if (!surface->is_removed[corner / 3] && !has_neighbour(surface, corner, fan->point))
            fan->corners[fan->corner_count++] = corner;
    fan->kept_count = 0;
    for (uint32_t i = 0; i < fan->corner_count; i++) {
        fan->is_lost[i] = i < fan->own_count && has_neighbour(surface, fan->corners[i], target);
        fan->kept_count += !fan->is_lost[i];
    }
}

/* The squared distance to the nearest remaining triangle, or to the first within `enough`, but at most `limit`. The
 * search starts at `near`, and stores the triangle that it found there. */
static float to_fan(const PosedSurface *surface, const Fan *fan, const LanePoint *point, float enough, float limit,
                    uint32_t *near) {
    const LanePoint *apex = &surface->points[fan->target];
    if (!fan->kept_count)
        return lanes_distance_squared((const LanePoint *[]){apex, apex, apex}, point, surface->set_count, limit);
    float nearest = limit;
    for (uint32_t i = 0, at = *near; i < fan->corner_count && nearest > enough; i++, at++) {
        at = at < fan->corner_count ? at : 0;
        if (fan->is_lost[at])
            continue;
        const LanePoint *corners[] = {apex, &surface->points[surface_point_after(surface, fan->corners[at], 1)],
                                      &surface->points[surface_point_after(surface, fan->corners[at], 2)]};
        float distance = lanes_distance_squared(corners, point, surface->set_count, nearest);
        *near = distance < nearest ? at : *near;
        nearest = MIN(nearest, distance);
    }
    return nearest;
}

static uint32_t original_point(const PosedSurface *surface, uint32_t corner) {
    return surface->position_ids[surface->original->indices[corner]];
}

/* Lowers `nearest` to the squared distance to an original triangle. Returns whether it did. */
static bool approach(const PosedSurface *surface, uint32_t triangle, const LanePoint *point, float *nearest) {
    const LanePoint *corners[3];
    for (uint32_t k = 0; k < 3; k++)
        corners[k] = &surface->points[original_point(surface, 3 * triangle + k)];
    float distance = lanes_distance_squared(corners, point, surface->set_count, *nearest), before = *nearest;
    *nearest = MIN(before, distance);
    return distance < before;
}

/* The same, to the original triangles of the fan's samples, and to those that touch the nearest of them. */
static float to_origins(const PosedSurface *surface, const Fan *fan, const LanePoint *point, float enough,
                        uint32_t *near) {
    float nearest = fan->origin_count ? INFINITY : 0;
    for (uint32_t i = 0, at = *near; i < fan->origin_count && nearest > enough; i++, at++) {
        at = at < fan->origin_count ? at : 0;
        *near = approach(surface, fan->origins[at], point, &nearest) ? at : *near;
    }
    for (uint32_t k = 0; k < 3 && nearest > enough; k++) {
        uint32_t corner = surface->original_first_corners[original_point(surface, 3 * fan->origins[*near] + k)];
        for (uint32_t i = 0; i < FAN_MAX_TRIANGLES && corner != NO_INDEX && nearest > enough; i++) {
            approach(surface, corner / 3, point, &nearest);
            corner = surface->original_next_corners[corner];
        }
    }
    return nearest;
}

/* Raises `worst` to the squared distance from the original surface of the triangles that change. */
static float measure_outwards(const PosedSurface *surface, const Fan *fan, float worst, float limit) {
    uint32_t near = 0;
    for (uint32_t i = 0; i < 2 * fan->own_count && worst < limit; i++) {
        uint32_t corner = fan->corners[i / 2];
        if (fan->is_lost[i / 2])
            continue;
        LanePoint middle; /* of an edge, then of the triangle */
        lanes_mean(&surface->points[fan->target], &surface->points[surface_point_after(surface, corner, 1)],
                   i % 2 ? &surface->points[surface_point_after(surface, corner, 2)] : NULL, surface->set_count,
                   &middle);
        worst = fmaxf(worst, to_origins(surface, fan, &middle, worst, &near));
    }
    return worst;
}

/* The worst sample moves to the front, where it is likely to reject the next candidate at once. */
float fan_deviation(const PosedSurface *surface, Fan *fan, float limit) {
    float limit_squared = (limit * UNITS_PER_STEP) * (limit * UNITS_PER_STEP), worst = 0;
    for (uint32_t i = 0; i < fan->sample_count && worst < limit_squared; i++) {
        FanSample sample = fan->samples[i];
        float distance =
            to_fan(surface, fan, &surface->samples[sample.sample].point, worst, limit_squared, &sample.near);
        uint32_t slot = distance > worst ? 0 : i;
        fan->samples[i] = fan->samples[slot];
        fan->samples[slot] = sample;
        worst = MAX(worst, distance);
    }
    worst = measure_outwards(surface, fan, worst, limit_squared);
    return worst < limit_squared ? sqrtf(worst) / UNITS_PER_STEP : INFINITY;
}

bool fan_folds(const PosedSurface *surface, const Fan *fan) {
    Vec3 before = lane_point_at_rest(&surface->points[fan->point]),
         after = lane_point_at_rest(&surface->points[fan->target]);
    for (uint32_t i = 0; i < fan->own_count; i++) {
        Vec3 second = lane_point_at_rest(&surface->points[surface_point_after(surface, fan->corners[i], 1)]);
        Vec3 third = lane_point_at_rest(&surface->points[surface_point_after(surface, fan->corners[i], 2)]);
        if (!fan->is_lost[i] && vec3_dot(vec3_cross(vec3_sub(second, before), vec3_sub(third, before)),
                                         vec3_cross(vec3_sub(second, after), vec3_sub(third, after))) <= 0)
            return true;
    }
    return false;
}

void fan_collapse(PosedSurface *surface, const Fan *fan) {
    for (uint32_t i = 0; i < fan->own_count; i++)
        surface->first_samples[fan->corners[i] / 3] = NO_INDEX;
    for (uint32_t i = 0; i < fan->sample_count && fan->kept_count; i++) {
        FanSample sample = fan->samples[i];
        sample.near = sample.near < fan->corner_count ? sample.near : 0;
        while (fan->is_lost[sample.near])
            sample.near = (sample.near + 1) % fan->corner_count;
        to_fan(surface, fan, &surface->samples[sample.sample].point, 0, INFINITY, &sample.near);
        attach_sample(surface, sample.sample, fan->corners[sample.near] / 3);
    }
    surface->first_corners[fan->point] = NO_INDEX;
    for (uint32_t i = 0; i < fan->own_count; i++) {
        surface->is_removed[fan->corners[i] / 3] = fan->is_lost[i];
        surface->triangle_count -= fan->is_lost[i];
        if (!fan->is_lost[i])
            attach_corner(surface, fan->corners[i], fan->target);
    }
}
