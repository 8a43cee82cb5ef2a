#include "cook/baking/surface.h"

#include "cook/deviation.h"
#include "cook/hash.h"
#include "cook/sets.h"

#include <float.h>

enum {
    RUN_TRIANGLES = 16,
    MAX_WALK_STEPS = 24,
};

static bool has_map(const AssetMaterial *material, MapKind first) {
    for (MapKind kind = first; kind < MAP_KIND_COUNT; kind++)
        if (material->maps[kind].image != NO_INDEX)
            return true;
    return false;
}

/* Baked colours have no alpha for a mask, and only one side for a twin whose back has another material with maps. */
static SurfaceMaterial describe_material(const Encoding *encoding, uint32_t key, uint32_t number) {
    FaceState face_state = face_state_of_key(encoding->face_states, key);
    const AssetMaterial *front = &encoding->materials[face_state.material];
    bool has_mapped_back = face_state.sides == SIDES_TWINNED && face_state.back_material != face_state.material &&
                           has_map(&encoding->materials[face_state.back_material], MAP_BASE_COLOR);
    SurfaceMaterial material = {.key = key,
                                .texture =
                                    asset_map_texture(encoding->baking->asset, face_state.material, MAP_BASE_COLOR),
                                .has_other_maps = has_mapped_back || has_map(front, MAP_BASE_COLOR),
                                .family = number};
    if (material.texture == NO_INDEX || has_mapped_back || front->factors.alpha_mode != SCREE_ALPHA_OPAQUE)
        return material;
    material.map = &front->maps[MAP_BASE_COLOR];
    material.info = asset_texture_info(encoding->baking->asset, material.texture);
    material.has_other_maps = has_map(front, MAP_BASE_COLOR + 1);
    return material;
}

static uint32_t *material_slot(const Surface *surface, uint32_t key) {
    uint32_t slot = (uint32_t)hash_mix(key) & surface->slot_mask;
    while (surface->material_slots[slot] && surface->materials[surface->material_slots[slot] - 1].key != key)
        slot = (slot + 1) & surface->slot_mask;
    return &surface->material_slots[slot];
}

uint32_t surface_material(const Surface *surface, uint32_t key) {
    return *material_slot(surface, key) - 1;
}

ScreeResult surface_find_materials(Arena *arena, const Encoding *encoding, const Patch *patch, Surface *out) {
    uint32_t run_count = 1;
    for (uint32_t t = 1; t < patch->triangle_count; t++)
        run_count += patch->materials[t] != patch->materials[t - 1];
    *out = (Surface){.triangle_count = patch->triangle_count, .slot_mask = (2U << bit_width(run_count)) - 1};
    TRY(ARENA_ALLOCATE(arena, out->materials, run_count));
    TRY(ARENA_ALLOCATE(arena, out->material_slots, out->slot_mask + 1));
    for (uint32_t t = 0; t < patch->triangle_count; t++) {
        uint32_t *slot = material_slot(out, patch->materials[t]);
        if (*slot)
            continue;
        out->materials[out->material_count] = describe_material(encoding, patch->materials[t], out->material_count);
        *slot = ++out->material_count;
    }
    return SCREE_OK;
}

static void transform_uv(const Encoding *encoding, const AssetMap *map, const Vertex *vertex, float out[2]) {
    double scale = 1.0 / (1U << encoding->uv_fraction_bits[map->uv_set]);
    const int32_t *uv = vertex->uvs[map->uv_set];
    map_transform(map, uv[0] * scale, uv[1] * scale, out);
}

static void describe_triangle(const Encoding *encoding, const Patch *patch, uint32_t t, Surface *surface) {
    SurfaceTriangle *triangle = &surface->triangles[t];
    triangle->material = surface_material(surface, patch->materials[t]);
    const AssetMap *map = surface->materials[triangle->material].map;
    Box *box = &surface->run_boxes[t / RUN_TRIANGLES];
    *box = t % RUN_TRIANGLES ? *box : box_empty();
    for (uint32_t corner = 0; corner < 3; corner++) {
        uint32_t vertex = patch->indices[3 * t + corner];
        triangle->corners[corner] = patch->vertices[vertex].position;
        triangle->neighbours[corner] = NO_INDEX;
        surface->at_position[surface->position_ids[vertex]] = t;
        *box = box_with_point(*box, triangle->corners[corner]);
        if (map)
            transform_uv(encoding, map, &patch->vertices[vertex], triangle->uvs[corner]);
    }
    triangle->cross = patch_triangle_cross(patch, t);
    float squared = vec3_dot(triangle->cross, triangle->cross);
    Vec3 normal = vec3_scale(triangle->cross, squared > FLT_MIN ? 1 / squared : 0);
    triangle->gradients[0] = vec3_cross(vec3_sub(triangle->corners[2], triangle->corners[0]), normal);
    triangle->gradients[1] = vec3_cross(normal, vec3_sub(triangle->corners[1], triangle->corners[0]));
}

static bool uvs_equal(const float a[2], const float b[2]) {
    return a[0] == b[0] && a[1] == b[1];
}

static void link_edges(Surface *surface, uint32_t corner_a, uint32_t corner_b) {
    SurfaceTriangle *a = &surface->triangles[corner_a / 3], *b = &surface->triangles[corner_b / 3];
    uint32_t edge_a = corner_a % 3, edge_b = corner_b % 3;
    a->neighbours[edge_a] = corner_b / 3;
    b->neighbours[edge_b] = corner_a / 3;
    a->is_seam[edge_a] = b->is_seam[edge_b] =
        surface->materials[a->material].texture != surface->materials[b->material].texture ||
        !uvs_equal(a->uvs[edge_a], b->uvs[(edge_b + 1) % 3]) || !uvs_equal(a->uvs[(edge_a + 1) % 3], b->uvs[edge_b]);
}

static bool is_on_back(const Encoding *encoding, const Patch *patch, uint32_t triangle) {
    return face_state_of_key(encoding->face_states, patch->materials[triangle]).sides == SIDES_BACK_SHEET;
}

/* Each half-edge takes its opposite from the list of those that wait at its end, or else waits at its own start. */
static ScreeResult find_neighbours(Arena *arena, const Encoding *encoding, const Patch *patch, Surface *surface) {
    uint32_t *heads = NULL, *links = NULL; /* corner + 1 */
    TRY(ARENA_ALLOCATE(arena, heads, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, links, 3 * patch->triangle_count));
    const uint32_t *ids = surface->position_ids;
    for (uint32_t corner = 0; corner < 3 * patch->triangle_count; corner++) {
        uint32_t start = ids[patch->indices[corner]], *link = &heads[ids[patch->indices[corner_after(corner, 1)]]];
        while (*link && (ids[patch->indices[corner_after(*link - 1, 1)]] != start ||
                         is_on_back(encoding, patch, corner / 3) != is_on_back(encoding, patch, (*link - 1) / 3)))
            link = &links[*link - 1];
        if (*link) {
            link_edges(surface, corner, *link - 1);
            *link = links[*link - 1];
        } else {
            links[corner] = heads[start];
            heads[start] = corner + 1;
        }
    }
    return SCREE_OK;
}

static ScreeResult find_parts(Arena *arena, const Patch *patch, Surface *surface) {
    uint32_t *links = arena_copy(arena, surface->position_ids, patch->vertex_count * sizeof *links);
    if (!links)
        return SCREE_ERROR_MEMORY;
    for (uint32_t corner = 0; corner < 3 * patch->triangle_count; corner++)
        if (corner % 3)
            set_join(links, patch->indices[corner], patch->indices[corner - 1]);
    for (uint32_t t = 0; t < patch->triangle_count; t++)
        surface->triangles[t].part = set_find(links, patch->indices[3 * t]);
    return SCREE_OK;
}

ScreeResult surface_build(Arena *arena, const Encoding *encoding, const Patch *patch, Surface *surface) {
    TRY(ARENA_ALLOCATE(arena, surface->triangles, patch->triangle_count));
    TRY(ARENA_ALLOCATE(arena, surface->position_ids, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, surface->at_position, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, surface->run_boxes, DIVIDE_UP(patch->triangle_count, RUN_TRIANGLES)));
    TRY(patch_position_ids(arena, patch, surface->position_ids));
    for (uint32_t t = 0; t < patch->triangle_count; t++)
        describe_triangle(encoding, patch, t, surface);
    TRY(find_neighbours(arena, encoding, patch, surface));
    return find_parts(arena, patch, surface);
}

static bool is_in_family(const SurfaceFinder *finder, uint32_t triangle) {
    return finder->surface->materials[finder->surface->triangles[triangle].material].family == finder->family;
}

static bool faces_away(const SurfaceFinder *finder, const SurfaceTriangle *triangle) {
    return vec3_dot(triangle->cross, finder->cross) < 0;
}

SurfaceFinder surface_finder(const Surface *surface, const Patch *simplified, uint32_t triangle, float distance) {
    SurfaceFinder finder = {.surface = surface,
                            .family =
                                surface->materials[surface_material(surface, simplified->materials[triangle])].family,
                            .cross = patch_triangle_cross(simplified, triangle),
                            .reach_squared = distance * distance,
                            .penalty_squared = distance * distance,
                            .last = NO_INDEX};
    for (uint32_t corner = 0; corner < 3; corner++) {
        uint32_t start = surface->at_position[simplified->vertices[simplified->indices[3 * triangle + corner]].origin];
        finder.parts[corner] = surface->triangles[start].part;
        if (finder.last == NO_INDEX && is_in_family(&finder, start))
            finder.last = start;
    }
    return finder;
}

/* Sets the weights of the point's projection, and returns the edge that it is furthest beyond, or NO_INDEX. */
static uint32_t project(const SurfaceTriangle *triangle, Vec3 point, float weights[3]) {
    Vec3 offset = vec3_sub(point, triangle->corners[0]);
    weights[1] = vec3_dot(offset, triangle->gradients[0]);
    weights[2] = vec3_dot(offset, triangle->gradients[1]);
    weights[0] = 1 - weights[1] - weights[2];
    if (weights[0] >= 0 && weights[1] >= 0 && weights[2] >= 0)
        return NO_INDEX;
    return weights[2] < MIN(weights[0], weights[1]) ? 0 : weights[0] < weights[1] ? 1 : 2;
}

static void project_onto_edge(const SurfaceTriangle *triangle, uint32_t edge, Vec3 point, float weights[3]) {
    Vec3 along = vec3_sub(triangle->corners[(edge + 1) % 3], triangle->corners[edge]);
    float share = vec3_dot(vec3_sub(point, triangle->corners[edge]), along) / MAX(vec3_dot(along, along), FLT_MIN);
    weights[(edge + 1) % 3] = CLAMP(share, 0, 1);
    weights[edge] = 1 - weights[(edge + 1) % 3];
    weights[(edge + 2) % 3] = 0;
}

/* Steps to the neighbour that lies toward the point, until there is none or it would step back. */
static SurfacePoint walk(const SurfaceFinder *finder, Vec3 point, uint32_t max_steps) {
    SurfacePoint at = {.triangle = finder->last};
    for (uint32_t step = 0, previous = NO_INDEX;; step++) {
        const SurfaceTriangle *triangle = &finder->surface->triangles[at.triangle];
        uint32_t edge = project(triangle, point, at.weights);
        if (edge == NO_INDEX)
            return at;
        uint32_t next = triangle->neighbours[edge];
        if (next == NO_INDEX || next == previous || step == max_steps || !is_in_family(finder, next)) {
            project_onto_edge(triangle, edge, point, at.weights);
            return at;
        }
        previous = at.triangle;
        at.triangle = next;
    }
}

static float distance_squared(const SurfaceTriangle *triangle, const float weights[3], Vec3 point) {
    Vec3 offset = {0};
    for (int corner = 0; corner < 3; corner++)
        offset = vec3_add(offset, vec3_scale(vec3_sub(triangle->corners[corner], point), weights[corner]));
    return vec3_dot(offset, offset);
}

static float cost_of(const SurfaceFinder *finder, const SurfaceTriangle *triangle, Vec3 point) {
    bool is_connected =
        triangle->part == finder->parts[0] || triangle->part == finder->parts[1] || triangle->part == finder->parts[2];
    return triangle_distance_squared(triangle->corners[0], triangle->corners[1], triangle->corners[2], point) +
           finder->penalty_squared * (float)(!is_connected + faces_away(finder, triangle));
}

static uint32_t search(const SurfaceFinder *finder, Vec3 point) {
    const Surface *surface = finder->surface;
    uint32_t best = finder->last;
    float min_cost = best == NO_INDEX ? INFINITY : cost_of(finder, &surface->triangles[best], point);
    for (uint32_t first = 0; first < surface->triangle_count; first += RUN_TRIANGLES) {
        if (box_distance_squared(&surface->run_boxes[first / RUN_TRIANGLES], point) > min_cost)
            continue;
        for (uint32_t t = first; t < MIN(first + RUN_TRIANGLES, surface->triangle_count); t++) {
            if (!is_in_family(finder, t))
                continue;
            float cost = cost_of(finder, &surface->triangles[t], point);
            if (cost < min_cost || best == NO_INDEX) {
                min_cost = cost;
                best = t;
            }
        }
    }
    return best;
}

/* Falls back on a search of all triangles. Later walks then need to do no better than that did. */
SurfacePoint surface_find(SurfaceFinder *finder, Vec3 point) {
    const SurfaceTriangle *triangles = finder->surface->triangles;
    if (finder->last != NO_INDEX) {
        SurfacePoint at = walk(finder, point, MAX_WALK_STEPS);
        finder->last = at.triangle;
        if (distance_squared(&triangles[at.triangle], at.weights, point) <= finder->reach_squared &&
            (finder->may_face_away || !faces_away(finder, &triangles[at.triangle])))
            return at;
    }
    finder->last = search(finder, point);
    SurfacePoint at = walk(finder, point, 0);
    finder->reach_squared =
        fmaxf(finder->reach_squared, 2 * distance_squared(&triangles[at.triangle], at.weights, point));
    finder->may_face_away = faces_away(finder, &triangles[at.triangle]);
    return at;
}
