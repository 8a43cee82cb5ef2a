#include "cook/normal_offsets.h"

#include "cook/baking/bake.h"
#include "cook/deformation/posed.h"

#include <float.h>

enum {
    FIXED_SAMPLES = 7,
    CONTACT_SAMPLES = 2,
    MAX_CONTACTS = 16,
};

#define GAP_SHARE 0.4F       /* of the gap: how far a layer may move into it */
#define UNSAMPLED_SHARE 0.4F /* of a triangle's sampled range of heights: the margin for unsampled points */
#define POSED_SHARE 0.5F     /* of the deviation: the margin for poses, since only the rest pose is sampled */
#define MAX_SHIFT_DEVIATIONS 1.5F
#define SHIFT_FEATURES 8.0F       /* a shift is rounded like a feature this many times its length */
#define RISKY_GAP_DEVIATIONS 4.0F /* a wider gap than this is safe */
#define REACH_DEVIATIONS 1.5F
#define GAP_VARIATION 3.0F        /* the factor by which the gap may vary around a contact */
#define SEEN_AREA_DEVIATIONS 2.0F /* squared: about four pixels */
#define ALONG_COSINE 0.9F
#define TIGHT_GAP_SHARE 0.004F /* of a triangle's size: depth rounding can close such a gap */
#define TOUCHING_SHARE 0x1p-21 /* of a coordinate: nearer surfaces are coincident */
#define STRAY_ERROR 1.2F       /* a spread layer is off everywhere, so shadows need a true bound */
#define CONFLICT_ERROR_WIDTHS 0.5F

/* The limits that a triangle's samples put on its normal offset, seen from one side. Heights are toward the eye. */
typedef struct OffsetLimits {
    float lowest, highest;      /* heights of the source surface that it represents */
    float gap_above, gap_below; /* minima; `gap_below` counts only where nothing is above */
    float at_most, at_least;    /* the range of offsets that keeps the order at every sample */
} OffsetLimits;

/* A triangle that is being sampled, in the coordinates of its body's mesh. */
typedef struct SampledTriangle {
    const Encoding *encoding;
    const Patch *patch;
    uint32_t triangle;
    DVec3 corners[3];
    double size;
    float widest_gap; /* surfaces that are further away are not layers */
    ProbeLine probe;
    OffsetLimits sides[2];
} SampledTriangle;

static bool has_own_color(const SampledTriangle *sampled, const double weights[3], const ProbeHit *hit) {
    if (!(sampled->encoding->flags & CLUSTER_HAS_COLORS))
        return true;
    float color[3] = {0};
    for (uint32_t corner = 0; corner < 3; corner++) {
        const Vertex *vertex = &sampled->patch->vertices[sampled->patch->indices[3 * sampled->triangle + corner]];
        for (int channel = 0; channel < 3; channel++)
            color[channel] += (float)weights[corner] * (float)vertex->color[channel];
    }
    return !colors_differ(color, hit->appearance.color);
}

/* The UV distance between the sample and the hit. Only UVs distinguish layers that share an atlas. */
static float uv_distance(const SampledTriangle *sampled, const double weights[3], const ProbeHit *hit) {
    const Encoding *encoding = sampled->encoding;
    const AssetMap *map = &encoding->materials[hit->appearance.material].maps[MAP_BASE_COLOR];
    double uv[2] = {0};
    for (uint32_t corner = 0; corner < 3 && map->image != NO_INDEX; corner++) {
        const Vertex *vertex = &sampled->patch->vertices[sampled->patch->indices[3 * sampled->triangle + corner]];
        for (int axis = 0; axis < 2; axis++)
            uv[axis] +=
                weights[corner] * vertex->uvs[map->uv_set][axis] / (1U << encoding->uv_fraction_bits[map->uv_set]);
    }
    return (float)(fabs(uv[0] - hit->appearance.uv[0]) + fabs(uv[1] - hit->appearance.uv[1]));
}

static bool is_baked(const SampledTriangle *sampled) {
    return sampled->patch->baked && sampled->patch->baked[sampled->triangle].grid.rows;
}

static bool has_own_material(const SampledTriangle *sampled, const ProbeHit *hit) {
    uint32_t key = sampled->patch->materials[sampled->triangle];
    return hit->key == key || (is_baked(sampled) && bake_may_cover(sampled->encoding->baker, key, hit->key));
}

static float texture_distance(const SampledTriangle *sampled, const double weights[3], const ProbeHit *hit) {
    return is_baked(sampled)
               ? bake_color_distance(sampled->encoding->baker, sampled->triangle, weights, &hit->appearance)
               : uv_distance(sampled, weights, hit);
}

/* Returns the hit on the source surface that the triangle represents, or NULL. */
static const ProbeHit *find_own(const SampledTriangle *sampled, const double weights[3], const ProbeHit *hits,
                                uint32_t count) {
    const ProbeHit *own = NULL;
    for (const ProbeHit *c = hits; c < hits + count; c++) {
        if (c->placement != sampled->probe.placement || !has_own_material(sampled, c) || c->cosine < 0 ||
            !has_own_color(sampled, weights, c))
            continue;
        if (!own || (appearances_differ(&own->appearance, &c->appearance)
                         ? texture_distance(sampled, weights, c) < texture_distance(sampled, weights, own)
                         : fabsf(c->height) < fabsf(own->height)))
            own = c;
    }
    return own;
}

/* Of two coincident surfaces, the one that faces the eye shows, or else the one with the lower number. */
static bool wins_tie(const ProbeHit *a, const ProbeHit *b, float toward_eye) {
    if ((a->cosine > 0) != (b->cosine > 0))
        return a->cosine * toward_eye > 0;
    return a->placement != b->placement ? a->placement < b->placement : a->number < b->number;
}

static void add_limits(SampledTriangle *sampled, const ProbeHit *own, const ProbeHit *hits, uint32_t count, int side) {
    float toward_eye = side ? -1 : 1, height = toward_eye * own->height, above = INFINITY, below = INFINITY;
    double touching = TOUCHING_SHARE * (dvec3_length(sampled->probe.middle) + sampled->size);
    for (const ProbeHit *c = hits; c < hits + count; c++) {
        if (fabsf(c->height - own->height) > sampled->widest_gap || hits_meet_by_chance(own, c) ||
            !appearances_differ(&own->appearance, &c->appearance))
            continue;
        float gap = toward_eye * c->height - height;
        float *nearest = (fabsf(gap) > touching ? gap > 0 : wins_tie(c, own, toward_eye)) ? &above : &below;
        *nearest = MIN(*nearest, fabsf(gap));
    }
    below = above < INFINITY ? INFINITY : below;
    OffsetLimits *so_far = &sampled->sides[side];
    *so_far = (OffsetLimits){MIN(so_far->lowest, height),
                             MAX(so_far->highest, height),
                             MIN(so_far->gap_above, above),
                             MIN(so_far->gap_below, below),
                             MIN(so_far->at_most, height + GAP_SHARE * above),
                             MAX(so_far->at_least, height - GAP_SHARE * below)};
}

static DVec3 point_at(const SampledTriangle *sampled, const double weights[3]) {
    DVec3 point = {0};
    for (int corner = 0; corner < 3; corner++)
        point = dvec3_add(point, dvec3_scale(sampled->corners[corner], weights[corner]));
    return point;
}

static void sample(SampledTriangle *sampled, const double weights[3]) {
    sampled->probe.middle = point_at(sampled, weights);
    ProbeHit hits[PROBE_MAX_HITS];
    uint32_t count = prober_cast(&sampled->encoding->layers->prober, sampled->probe, hits);
    const ProbeHit *own = find_own(sampled, weights, hits, count);
    for (int side = 0; own && side < 2; side++)
        add_limits(sampled, own, hits, count, side);
}

/* Samples the triangle at a contact's point. Returns false if the point does not project into the triangle. */
static bool sample_at(SampledTriangle *sampled, Vec3 point) {
    const DVec3 *corners = sampled->corners;
    double weights[3], sum = 0;
    for (int i = 0; i < 3; i++) {
        DVec3 area = dvec3_cross(dvec3_sub(corners[(i + 1) % 3], vec3_widen(point)),
                                 dvec3_sub(corners[(i + 2) % 3], vec3_widen(point)));
        sum += weights[i] = dvec3_dot(area, sampled->probe.direction);
    }
    if (!(weights[0] > 0 && weights[1] > 0 && weights[2] > 0))
        return false;
    sample(sampled, (double[]){weights[0] / sum, weights[1] / sum, weights[2] / sum});
    return true;
}

/* The contacts around a triangle. */
typedef struct NearContacts {
    Contact contacts[MAX_CONTACTS];
    uint32_t count;
    float stray; /* how far the triangle may be from the source */
} NearContacts;

/* Returns false if no layer is near, or those near are too small to see at the distance where the triangle is drawn. */
static bool find_near_contacts(SampledTriangle *sampled, Box box, NearContacts *near) {
    const Contacts *all = sampled->encoding->contacts;
    float risky_gap = fmaxf(RISKY_GAP_DEVIATIONS * near->stray, TIGHT_GAP_SHARE * (float)sampled->size), area = 0,
          gap = 0;
    ContactQuery search = contact_query(all, box_grow(box, near->stray), risky_gap);
    for (near->count = 0; near->count < MAX_CONTACTS && contact_query_next(&search, &near->contacts[near->count]);) {
        const Contact *contact = &near->contacts[near->count++];
        area += contact->area;
        gap = fmaxf(gap, contact->extent.rank);
    }
    contact_query_end(&search);
    sampled->widest_gap = fmaxf(GAP_VARIATION * gap, TIGHT_GAP_SHARE * (float)sampled->size);
    return near->count == MAX_CONTACTS || area > SEEN_AREA_DEVIATIONS * near->stray * near->stray;
}

static bool has_layer(const SampledTriangle *sampled) {
    return sampled->sides[0].gap_above < INFINITY || sampled->sides[1].gap_above < INFINITY;
}

/* False if no layer lies along the triangle. */
static bool take_samples(SampledTriangle *sampled, float deviation) {
    static const double FIXED[FIXED_SAMPLES][3] = {{0.34, 0.33, 0.33}, {0.48, 0.48, 0.04}, {0.04, 0.48, 0.48},
                                                   {0.48, 0.04, 0.48}, {0.92, 0.04, 0.04}, {0.04, 0.92, 0.04},
                                                   {0.04, 0.04, 0.92}};
    const Encoding *encoding = sampled->encoding;
    DVec3 *corners = sampled->corners;
    Box box = box_empty();
    for (uint32_t corner = 0; corner < 3; corner++) {
        corners[corner] = encoding_source_position(encoding, patch_corner(sampled->patch, sampled->triangle, corner));
        box = box_with_point(box, dvec3_narrow(corners[corner]));
    }
    sampled->size = box_diagonal(box);
    NearContacts near;
    near.stray = deviation * (float)encoding->grid_step;
    if (!find_near_contacts(sampled, box, &near) || !near.count)
        return false;

    DVec3 normal = dvec3_cross(dvec3_sub(corners[1], corners[0]), dvec3_sub(corners[2], corners[0]));
    sampled->probe = (ProbeLine){.placement = near.contacts[0].placement,
                                 .direction = dvec3_normalize(normal),
                                 .reach = REACH_DEVIATIONS * near.stray + sampled->widest_gap};
    sampled->sides[0] = sampled->sides[1] =
        (OffsetLimits){INFINITY, -INFINITY, INFINITY, INFINITY, INFINITY, -INFINITY};
    for (uint32_t i = 0, taken = 0; i < near.count && taken < CONTACT_SAMPLES; i++)
        taken += sample_at(sampled, near.contacts[i].point);
    sample(sampled, FIXED[0]);
    if (deviation == 0)
        return has_layer(sampled);

    /* A layer's edge may cross just a corner and miss the samples so far. A contact is then close by. */
    bool is_close = has_layer(sampled);
    Vec3 middle = dvec3_narrow(point_at(sampled, FIXED[0]));
    for (uint32_t i = 0; i < near.count && !is_close; i++) {
        Vec3 offset = vec3_sub(near.contacts[i].point, middle);
        is_close = fabs(dvec3_dot(vec3_widen(offset), sampled->probe.direction)) < sampled->probe.reach &&
                   fabsf(vec3_dot(near.contacts[i].normal, dvec3_narrow(sampled->probe.direction))) > ALONG_COSINE;
    }
    for (uint32_t i = 1; i < FIXED_SAMPLES && is_close; i++)
        sample(sampled, FIXED[i]);
    return has_layer(sampled);
}

/* A tight gap gets a tiny offset instead of 0, which keeps two flat layers from z-fighting at any distance. */
static float choose_normal_offset(const OffsetLimits *limits, float tight_gap, float margin) {
    float unsampled = UNSAMPLED_SHARE * (limits->highest - limits->lowest) + margin;
    if (limits->gap_above < INFINITY && limits->gap_below < INFINITY) {
        float middle = (limits->at_least + limits->at_most) / 2;
        return CLAMP(0, MIN(limits->at_least + unsampled, middle), MAX(limits->at_most - unsampled, middle));
    }
    if (limits->gap_above < INFINITY)
        return fminf(limits->lowest - unsampled + GAP_SHARE * limits->gap_above,
                     limits->gap_above < tight_gap ? -FLT_MIN : 0);
    if (limits->gap_below < INFINITY)
        return fmaxf(limits->highest + unsampled - GAP_SHARE * limits->gap_below,
                     limits->gap_below < tight_gap ? FLT_MIN : 0);
    return 0;
}

/* Rounds away from zero. */
static int8_t encode_normal_offset(double steps) {
    if (steps == 0)
        return 0;
    double code = ceil(2 * log2(fabs(steps))) + NORMAL_OFFSET_CODE_BIAS;
    return (int8_t)copysign(CLAMP(code, 1, INT8_MAX), steps);
}

static bool is_seen_from(const SampledTriangle *sampled, int side) {
    FaceState face_state =
        face_state_of_key(sampled->encoding->face_states, sampled->patch->materials[sampled->triangle]);
    return side == 0 || face_state.sides == SIDES_TWINNED ||
           (face_state.sides == SIDES_OF_MATERIAL &&
            sampled->encoding->materials[face_state.material].factors.two_sided);
}

/* How far to move the triangle along its normal, in steps; 0 if it has layers on both sides. */
static float wanted_shift(const SampledTriangle *sampled) {
    float front = choose_normal_offset(&sampled->sides[0], 0, 0), back = choose_normal_offset(&sampled->sides[1], 0, 0);
    float shift = front * back > 0 ? 0 : fabsf(front) > fabsf(back) ? front : -back;
    return shift / (float)sampled->encoding->grid_step;
}

typedef struct Shift {
    Vec3 direction;
    float distance;
} Shift;

ScreeResult normal_offsets_spread(Arena *arena, const Encoding *encoding, const Borders *borders, Patch *patch,
                                  float *deviation, uint32_t *layered_count) {
    if (!encoding->contacts || *deviation == 0)
        return SCREE_OK;
    uint32_t *position_ids = NULL;
    Shift *shifts = NULL;
    TRY(ARENA_ALLOCATE(arena, position_ids, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, shifts, 2 * patch->vertex_count));
    TRY(patch_position_ids(arena, patch, position_ids));
    for (uint32_t corner = 0; corner < 3 * patch->triangle_count; corner++) { /* a back sheet moves separately */
        uint32_t *position_id = &position_ids[patch->indices[corner]];
        if (face_state_of_key(encoding->face_states, patch->materials[corner / 3]).sides == SIDES_BACK_SHEET &&
            *position_id < patch->vertex_count)
            *position_id += patch->vertex_count;
    }
    for (uint32_t t = 0; t < patch->triangle_count; t++) {
        SampledTriangle sampled = {.encoding = encoding, .patch = patch, .triangle = t};
        if (!take_samples(&sampled, *deviation))
            continue;
        ++*layered_count;
        float distance = wanted_shift(&sampled);
        for (uint32_t corner = 3 * t; corner < 3 * t + 3 && distance != 0; corner++) {
            Shift *shift = &shifts[position_ids[patch->indices[corner]]];
            shift->direction = vec3_add(shift->direction, vec3_scale(dvec3_narrow(sampled.probe.direction), distance));
            shift->distance = fmaxf(shift->distance, fminf(fabsf(distance), MAX_SHIFT_DEVIATIONS * *deviation));
        }
    }
    for (uint32_t v = 0; v < patch->vertex_count; v++) {
        Shift shift = shifts[position_ids[v]];
        Vec3 *position = &patch->vertices[v].position;
        if (shift.distance == 0 || borders_contain(borders, *position))
            continue;
        Vec3 moved = vec3_add(*position, grid_round(vec3_scale(vec3_normalize(shift.direction), shift.distance),
                                                    SHIFT_FEATURES * shift.distance));
        if (!is_within_reach(encoding->box, moved))
            continue;
        *position = moved;
        *deviation = fmaxf(*deviation, shift.distance);
    }
    return SCREE_OK;
}

ScreeResult normal_offsets_find(Arena *arena, const Encoding *encoding, float deviation, Patch *patch, float *error) {
    patch->normal_offsets = NULL;
    float margin =
        encoding->deformed && !posed_is_rigid(patch) ? POSED_SHARE * deviation * (float)encoding->grid_step : 0;
    for (uint32_t t = 0; encoding->contacts && t < patch->triangle_count; t++) {
        SampledTriangle sampled = {.encoding = encoding, .patch = patch, .triangle = t};
        if (!take_samples(&sampled, deviation))
            continue;
        if (deviation > 0)
            *error = fmaxf(*error, STRAY_ERROR * fmaxf(-sampled.sides[0].lowest, sampled.sides[0].highest) /
                                       (float)encoding->grid_step);
        for (int side = 0; side < 2; side++) {
            const OffsetLimits *limits = &sampled.sides[side];
            if (limits->at_least > limits->at_most && is_seen_from(&sampled, side))
                *error = fmaxf(*error, CONFLICT_ERROR_WIDTHS * sqrtf(patch_triangle_area(patch, t)));
            int8_t code = encode_normal_offset(
                choose_normal_offset(limits, TIGHT_GAP_SHARE * (float)sampled.size, margin) / encoding->grid_step);
            if (code && !patch->normal_offsets)
                TRY(ARENA_ALLOCATE(arena, patch->normal_offsets, patch->triangle_count));
            if (code)
                patch->normal_offsets[t][side] = code;
        }
    }
    if (patch->normal_offsets)
        encoding->layers->has_normal_offsets = true;
    return SCREE_OK;
}
