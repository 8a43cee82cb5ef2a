#include "cook/sculpt.h"

#include "cook/sets.h"

#include <string.h>

enum {
    REGION_MAX_TRIANGLES = 48, /* busier edges are left alone */
    REGION_MAX_SAMPLES = 512,
};

/* Shares of an edge's length that add to its cost: always, so that flat regions stay even, and for a fold. */
#define LENGTH_COST 0.02F
#define FOLD_COST 0.3F
#define BLENDED_NORMALS_COSINE 0.3F

/* A tip that is thinner than a pixel slips between pixel centres, and the outline jumps further than the surface has
 * moved. So the sharpest places swell by this share of the edge, and lost volume costs them this many times its depth.
 */
#define SWELLING 0.4F
#define LOST_VOLUME_COST 12.0F

/* A point of the original surface. */
typedef struct Sample {
    Vec3 position;
    float limit;
    uint32_t origin; /* the original triangle that it is on */
    uint32_t next;   /* among those nearest to one present triangle */
} Sample;

/* Collapsing it moves both ends to `position`, and `keep` survives. */
typedef struct Edge {
    uint32_t keep, drop;
    uint32_t rated_at; /* in collapses */
    float cost;
    Vec3 position;
} Edge;

typedef struct Place {
    Vec3 position;
    uint32_t first_corner; /* its list may include corners of triangles that are gone */
    uint32_t changed_at;
} Place;

typedef struct Sculptor {
    const SculptDesc *desc;
    const Patch *original;
    uint32_t *links; /* sets of vertices, one for each place that is left */
    Place *places;
    Vec3 *normals;                   /* per vertex */
    uint32_t *indices, *next_corner; /* per corner */
    uint32_t *first_sample;          /* per triangle */
    bool *gone;
    Sample *samples;
    Edge *edges;
    uint32_t sample_count, edge_count, triangle_count, collapse_count;
    float normal_error;
} Sculptor;

/* A triangle that outlasts a collapse: the moving corner, and the two that stay. */
typedef struct Blade {
    uint32_t corner;
    Vec3 second, third, old_normal;
    uint32_t origin; /* in its region's: where the search from the middle of its first edge starts */
} Blade;

/* A sample within a region. */
typedef struct Probe {
    uint32_t sample;
    uint32_t blade; /* where its search starts: the one that was last near it */
} Probe;

/* The triangles around an edge. */
typedef struct Region {
    Blade blades[REGION_MAX_TRIANGLES];
    uint32_t dying[REGION_MAX_TRIANGLES];
    Probe probes[REGION_MAX_SAMPLES];
    uint32_t origins[REGION_MAX_SAMPLES]; /* the original triangles that the samples came from */
    uint32_t blade_count, dying_count, sample_count, origin_count;
    uint32_t apex_origin;
    Vec3 normal;  /* the sum over all of them, by area */
    float area;   /* the sum of their normals' lengths */
    float volume; /* the sum of their normals' products with their offsets from the kept end */
} Region;

static uint32_t place_of(const Sculptor *sculptor, uint32_t corner, uint32_t steps) {
    return set_find(sculptor->links, sculptor->indices[corner_after(corner, steps)]);
}

static bool gather_samples(const Sculptor *sculptor, uint32_t triangle, Region *region) {
    for (uint32_t s = sculptor->first_sample[triangle]; s != NO_INDEX; s = sculptor->samples[s].next) {
        if (region->sample_count == REGION_MAX_SAMPLES)
            return false;
        region->probes[region->sample_count++] = (Probe){s, region->blade_count};
        uint32_t origin = sculptor->samples[s].origin;
        uint32_t at = region->origin_count;
        while (at > 0 && region->origins[at - 1] != origin)
            at--;
        if (at == 0)
            region->origins[region->origin_count++] = origin;
    }
    return true;
}

/* Adds the triangles at one end of the edge. False if there are none, or too many. */
static bool gather_end(const Sculptor *sculptor, const Edge *edge, uint32_t end, Region *region) {
    const Place *places = sculptor->places;
    uint32_t other = end == edge->keep ? edge->drop : edge->keep;
    bool any = false;
    for (uint32_t corner = places[end].first_corner; corner != NO_INDEX; corner = sculptor->next_corner[corner]) {
        if (sculptor->gone[corner / 3])
            continue;
        any = true;
        uint32_t second = place_of(sculptor, corner, 1);
        uint32_t third = place_of(sculptor, corner, 2);
        bool dies = second == other || third == other;
        if (dies && end == edge->drop)
            continue;
        uint32_t origin = region->origin_count;
        if (region->blade_count + region->dying_count == REGION_MAX_TRIANGLES ||
            !gather_samples(sculptor, corner / 3, region))
            return false;
        Vec3 first = places[end].position;
        Vec3 normal = vec3_cross(vec3_sub(places[second].position, first), vec3_sub(places[third].position, first));
        region->normal = vec3_add(region->normal, normal);
        region->area += vec3_length(normal);
        region->volume += vec3_dot(normal, vec3_sub(first, places[edge->keep].position));
        if (dies)
            region->dying[region->dying_count++] = corner / 3;
        else
            region->blades[region->blade_count++] =
                (Blade){corner, places[second].position, places[third].position, normal, origin};
    }
    return any;
}

static bool gather_region(const Sculptor *sculptor, const Edge *edge, Region *region) {
    region->blade_count = region->dying_count = region->sample_count = region->origin_count = region->apex_origin = 0;
    region->normal = (Vec3){0};
    region->area = region->volume = 0;
    return edge->keep != edge->drop && gather_end(sculptor, edge, edge->keep, region) &&
           gather_end(sculptor, edge, edge->drop, region) && region->dying_count < sculptor->triangle_count;
}

/* The squared distance to the nearest blade, or to the first within `enough`. The search starts and ends at `blade`. */
static float nearest_blade(const Region *region, Vec3 apex, Vec3 point, float enough, uint32_t *blade) {
    float nearest = INFINITY;
    for (uint32_t i = 0, at = *blade; i < region->blade_count && nearest > enough; i++, at++) {
        at = at == region->blade_count ? 0 : at;
        float distance = triangle_distance_squared(apex, region->blades[at].second, region->blades[at].third, point);
        *blade = distance < nearest ? at : *blade;
        nearest = MIN(nearest, distance);
    }
    return nearest;
}

/* The same, to the region's original triangles. */
static float nearest_original(const Sculptor *sculptor, const Region *region, Vec3 point, float enough,
                              uint32_t *origin) {
    float nearest = region->origin_count ? INFINITY : 0;
    for (uint32_t i = 0, at = *origin; i < region->origin_count && nearest > enough; i++, at++) {
        at = at == region->origin_count ? 0 : at;
        float distance = patch_distance_squared(sculptor->original, region->origins[at], point);
        *origin = distance < nearest ? at : *origin;
        nearest = MIN(nearest, distance);
    }
    return nearest;
}

/* How far the surface would be from the original with the edge at `apex`; anything from `limit` on may stand in.
 * The worst probe goes to the front, where it is likely to end the next position's turn at once. */
static float deviation_at(const Sculptor *sculptor, Region *region, Vec3 apex, float limit) {
    float limit_squared = limit > 0 ? limit * limit : 0;
    float worst = 0;
    for (uint32_t i = 0; i < region->sample_count && worst < limit_squared; i++) {
        Probe probe = region->probes[i];
        const Sample *sample = &sculptor->samples[probe.sample];
        float distance = nearest_blade(region, apex, sample->position, worst, &probe.blade);
        distance = MIN(distance, sample->limit * sample->limit);
        uint32_t place = distance > worst ? 0 : i;
        region->probes[i] = region->probes[place];
        region->probes[place] = probe;
        worst = MAX(worst, distance);
    }
    for (uint32_t i = 0; i <= region->blade_count && region->blade_count && worst < limit_squared; i++) {
        Vec3 point = i ? vec3_scale(vec3_add(apex, region->blades[i - 1].second), 0.5F) : apex;
        float distance =
            nearest_original(sculptor, region, point, worst, i ? &region->blades[i - 1].origin : &region->apex_origin);
        worst = MAX(worst, distance);
    }
    return sqrtf(worst);
}

static bool folds(const Region *region, Vec3 apex) {
    for (const Blade *blade = region->blades; blade < region->blades + region->blade_count; blade++)
        if (vec3_dot(vec3_cross(vec3_sub(blade->second, apex), vec3_sub(blade->third, apex)), blade->old_normal) <= 0)
            return true;
    return false;
}

/* Near 1 where the region's normals cancel, as they do around a tip, and soon 0 elsewhere. */
static float sharpness(const Region *region) {
    float cancelled = region->area > 0 ? 1 - vec3_length(region->normal) / region->area : 0;
    return cancelled * cancelled * cancelled;
}

static float lost_volume(const Sculptor *sculptor, const Region *region, const Edge *edge, Vec3 apex) {
    return region->volume - vec3_dot(region->normal, vec3_sub(apex, sculptor->places[edge->keep].position));
}

static void try_position(const Sculptor *sculptor, Region *region, float length, Vec3 position, Edge *edge) {
    position = box_nearest(sculptor->desc->encoding->box, grid_round(position, length));
    if (edge->cost < INFINITY && vec3_equal(position, edge->position))
        return;
    float cost = length * (folds(region, position) ? FOLD_COST : LENGTH_COST);
    float lost = lost_volume(sculptor, region, edge, position);
    cost += lost > 0 ? LOST_VOLUME_COST * sharpness(region) * lost / region->area : 0;
    cost += deviation_at(sculptor, region, position, edge->cost - cost);
    edge->position = cost < edge->cost ? position : edge->position;
    edge->cost = MIN(edge->cost, cost);
}

/* Moves a point along the region's normal to where the collapse keeps the volume, so that models do not shrink, and
 * further where the region is sharp. */
static Vec3 swell(const Sculptor *sculptor, const Region *region, const Edge *edge, Vec3 point, float length) {
    float base = vec3_length(region->normal);
    if (base == 0)
        return point;
    float rise = lost_volume(sculptor, region, edge, point) / base;
    rise = CLAMP(rise, -length, length) + SWELLING * sharpness(region) * length;
    return vec3_add(point, vec3_scale(region->normal, rise / base));
}

static bool is_locked(const Sculptor *sculptor, uint32_t place) {
    return sculptor->desc->limits[place] == 0;
}

/* The vertex at `place` whose normal is most like that of `vertex`. */
static uint32_t likest_vertex(const Sculptor *sculptor, uint32_t place, uint32_t vertex) {
    uint32_t likest = vertex;
    float best = -INFINITY;
    for (uint32_t corner = sculptor->places[place].first_corner; corner != NO_INDEX;
         corner = sculptor->next_corner[corner]) {
        float cosine = vec3_dot(sculptor->normals[sculptor->indices[corner]], sculptor->normals[vertex]);
        likest = !sculptor->gone[corner / 3] && cosine > best ? sculptor->indices[corner] : likest;
        best = likest == sculptor->indices[corner] ? cosine : best;
    }
    return likest;
}

static float edge_length(const Sculptor *sculptor, const Edge *edge) {
    return vec3_length(vec3_sub(sculptor->places[edge->keep].position, sculptor->places[edge->drop].position));
}

/* The ends' normals meet half way, so each changes by half their difference. */
static float normal_cost(const Sculptor *sculptor, const Edge *edge, const Region *region) {
    float change = 0;
    for (uint32_t i = 0; i < region->blade_count; i++) {
        uint32_t vertex = sculptor->indices[region->blades[i].corner];
        Vec3 likest = sculptor->normals[likest_vertex(sculptor, edge->keep, vertex)];
        change = fmaxf(change, vec3_length(vec3_sub(likest, sculptor->normals[vertex])) / 2);
    }
    return sculptor->desc->normal_weight * change * edge_length(sculptor, edge);
}

static void rate_edge(const Sculptor *sculptor, Edge *edge) {
    uint32_t a = set_find(sculptor->links, edge->keep);
    uint32_t b = set_find(sculptor->links, edge->drop);
    bool turn = is_locked(sculptor, b);
    *edge = (Edge){.keep = turn ? b : a, .drop = turn ? a : b, .rated_at = sculptor->collapse_count, .cost = INFINITY};
    Region region;
    if (is_locked(sculptor, edge->drop) || !gather_region(sculptor, edge, &region))
        return;
    Vec3 kept = sculptor->places[edge->keep].position;
    Vec3 dropped = sculptor->places[edge->drop].position;
    float length = edge_length(sculptor, edge);
    Vec3 positions[] = {swell(sculptor, &region, edge, vec3_scale(vec3_add(kept, dropped), 0.5F), length),
                        swell(sculptor, &region, edge, kept, length), swell(sculptor, &region, edge, dropped, length),
                        dropped, kept};
    size_t last = COUNT_OF(positions) - 1;
    for (size_t i = is_locked(sculptor, edge->keep) ? last : 0; i <= last; i++)
        try_position(sculptor, &region, length, positions[i], edge);
    edge->cost = fmaxf(edge->cost, normal_cost(sculptor, edge, &region));
}

static void attach_sample(Sculptor *sculptor, uint32_t sample, uint32_t triangle) {
    sculptor->samples[sample].next = sculptor->first_sample[triangle];
    sculptor->first_sample[triangle] = sample;
}

static void attach_corner(Sculptor *sculptor, uint32_t corner, uint32_t place) {
    sculptor->next_corner[corner] = sculptor->places[place].first_corner;
    sculptor->places[place].first_corner = corner;
}

/* The dropped end's corners take the likest vertices of the kept end, whose normals come to stand for both. */
static void merge_vertices(Sculptor *sculptor, const Edge *edge, const Region *region) {
    for (const Blade *blade = region->blades; blade < region->blades + region->blade_count; blade++) {
        if (place_of(sculptor, blade->corner, 0) != edge->drop)
            continue;
        uint32_t from = sculptor->indices[blade->corner];
        uint32_t to = likest_vertex(sculptor, edge->keep, from);
        Vec3 *normals = sculptor->normals;
        if (!is_locked(sculptor, edge->keep) && vec3_dot(normals[from], normals[to]) > BLENDED_NORMALS_COSINE)
            normals[from] = normals[to] = vec3_normalize(vec3_add(normals[from], normals[to]));
        sculptor->indices[blade->corner] = to;
    }
}

static void collapse(Sculptor *sculptor, Edge *edge) {
    Region region;
    edge->cost = INFINITY;
    if (!gather_region(sculptor, edge, &region))
        return;
    sculptor->normal_error = fmaxf(sculptor->normal_error, normal_cost(sculptor, edge, &region));
    merge_vertices(sculptor, edge, &region);
    uint32_t now = ++sculptor->collapse_count;
    sculptor->links[edge->drop] = edge->keep;
    sculptor->places[edge->drop].changed_at = now;
    sculptor->places[edge->keep] = (Place){edge->position, NO_INDEX, now};
    for (uint32_t i = 0; i < region.dying_count; i++)
        sculptor->gone[region.dying[i]] = true;
    sculptor->triangle_count -= region.dying_count;
    for (const Blade *blade = region.blades; blade < region.blades + region.blade_count; blade++) {
        attach_corner(sculptor, blade->corner, edge->keep);
        sculptor->first_sample[blade->corner / 3] = NO_INDEX;
        for (uint32_t steps = 1; steps < 3; steps++)
            sculptor->places[place_of(sculptor, blade->corner, steps)].changed_at = now;
    }
    for (Probe *probe = region.probes; probe < region.probes + region.sample_count && region.blade_count; probe++) {
        nearest_blade(&region, edge->position, sculptor->samples[probe->sample].position, 0, &probe->blade);
        attach_sample(sculptor, probe->sample, region.blades[probe->blade].corner / 3);
    }
}

static void add_sample(Sculptor *sculptor, Vec3 position, float limit, uint32_t triangle) {
    sculptor->samples[sculptor->sample_count] = (Sample){.position = position, .limit = limit, .origin = triangle};
    attach_sample(sculptor, sculptor->sample_count++, triangle);
}

static bool has_edge(const Sculptor *sculptor, uint32_t from, uint32_t to) {
    for (uint32_t corner = sculptor->places[from].first_corner; corner != NO_INDEX;
         corner = sculptor->next_corner[corner])
        if (place_of(sculptor, corner, 1) == to || place_of(sculptor, corner, 2) == to)
            return true;
    return false;
}

/* Samples its centre, and those of its places that are new; in a small patch, its new edges' middles too. */
static void add_triangle(Sculptor *sculptor, uint32_t triangle) {
    const float *limits = sculptor->desc->limits;
    sculptor->first_sample[triangle] = NO_INDEX;
    Vec3 center = {0};
    float limit = 0;
    for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        uint32_t from = place_of(sculptor, corner, 0);
        uint32_t to = place_of(sculptor, corner, 1);
        Vec3 position = sculptor->places[from].position;
        center = vec3_add(center, vec3_scale(position, 1.0F / 3));
        limit = fmaxf(limit, limits[from]);
        if (sculptor->places[from].first_corner == NO_INDEX)
            add_sample(sculptor, position, limits[from], triangle);
        if (has_edge(sculptor, from, to))
            continue;
        if (sculptor->triangle_count <= DENSE_SAMPLING_TRIANGLES)
            add_sample(sculptor, vec3_scale(vec3_add(position, sculptor->places[to].position), 0.5F),
                       fmaxf(limits[from], limits[to]), triangle);
        sculptor->edges[sculptor->edge_count++] = (Edge){.keep = from, .drop = to};
    }
    add_sample(sculptor, center, limit, triangle);
    for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++)
        attach_corner(sculptor, corner, place_of(sculptor, corner, 0));
}

static void add_witness(Sculptor *sculptor, Witness witness) {
    uint32_t nearest = 0;
    float least = INFINITY;
    for (uint32_t t = 0; t < sculptor->triangle_count; t++) {
        float distance = patch_distance_squared(sculptor->original, t, witness.position);
        nearest = distance < least ? t : nearest;
        least = MIN(least, distance);
    }
    add_sample(sculptor, witness.position, witness.limit, nearest);
}

static ScreeResult prepare(Arena *arena, Sculptor *sculptor) {
    const Patch *patch = sculptor->original;
    size_t corner_count = 3 * (size_t)patch->triangle_count;
    size_t witness_count = sculptor->desc->witnesses ? sculptor->desc->witnesses->count : 0;
    TRY(ARENA_ALLOCATE(arena, sculptor->links, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, sculptor->places, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, sculptor->normals, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, sculptor->indices, corner_count));
    TRY(ARENA_ALLOCATE(arena, sculptor->next_corner, corner_count));
    TRY(ARENA_ALLOCATE(arena, sculptor->first_sample, patch->triangle_count));
    TRY(ARENA_ALLOCATE(arena, sculptor->gone, patch->triangle_count));
    TRY(ARENA_ALLOCATE(arena, sculptor->samples,
                       patch->vertex_count + corner_count + patch->triangle_count + witness_count));
    TRY(ARENA_ALLOCATE(arena, sculptor->edges, corner_count));
    memcpy(sculptor->indices, patch->indices, corner_count * sizeof *patch->indices);
    for (uint32_t v = 0; v < patch->vertex_count; v++) {
        sculptor->links[v] = sculptor->desc->places[v];
        sculptor->places[v] = (Place){patch->vertices[v].position, NO_INDEX, 0};
        sculptor->normals[v] = octahedral_decode(patch->vertices[v].normal, sculptor->desc->encoding->normal_bits);
    }
    for (uint32_t t = 0; t < patch->triangle_count; t++)
        add_triangle(sculptor, t);
    for (size_t i = 0; i < witness_count; i++)
        add_witness(sculptor, sculptor->desc->witnesses->items[i]);
    for (uint32_t e = 0; e < sculptor->edge_count; e++)
        rate_edge(sculptor, &sculptor->edges[e]);
    return SCREE_OK;
}

/* Rating dwarfs this search, so there is no heap. */
static Edge *cheapest_edge(const Sculptor *sculptor) {
    Edge *cheapest = NULL;
    float least = INFINITY;
    for (Edge *edge = sculptor->edges; edge < sculptor->edges + sculptor->edge_count; edge++) {
        if (edge->cost < least) {
            least = edge->cost;
            cheapest = edge;
        }
    }
    return cheapest;
}

static ScreeResult write_result(Arena *arena, const Sculptor *sculptor, Patch *patch) {
    patch->vertices = arena_copy(arena, patch->vertices, patch->vertex_count * sizeof(Vertex));
    if (!patch->vertices)
        return SCREE_ERROR_MEMORY;
    for (uint32_t v = 0; v < patch->vertex_count; v++) {
        patch->vertices[v].position = sculptor->places[set_find(sculptor->links, v)].position;
        if (!is_locked(sculptor, v))
            octahedral_encode(sculptor->normals[v], sculptor->desc->encoding->normal_bits, patch->vertices[v].normal);
    }
    patch->indices = sculptor->indices;
    for (uint32_t corner = 0, kept = 0; corner < 3 * patch->triangle_count; corner++)
        if (!sculptor->gone[corner / 3])
            patch->indices[kept++] = patch->indices[corner];
    patch->triangle_count = sculptor->triangle_count;
    return SCREE_OK;
}

ScreeResult sculpt_patch(Arena *arena, const SculptDesc *desc, Patch *patch, float *normal_error) {
    Sculptor sculptor = {.desc = desc, .original = patch, .triangle_count = patch->triangle_count};
    TRY(prepare(arena, &sculptor));
    for (Edge *edge = NULL; sculptor.triangle_count > desc->target_triangles && (edge = cheapest_edge(&sculptor));) {
        if (MAX(sculptor.places[edge->keep].changed_at, sculptor.places[edge->drop].changed_at) > edge->rated_at)
            rate_edge(&sculptor, edge);
        else
            collapse(&sculptor, edge);
    }
    *normal_error = sculptor.normal_error;
    return write_result(arena, &sculptor, patch);
}
