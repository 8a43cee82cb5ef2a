#include "cook/probe.h"

#include "cook/foliage/detect.h"

enum {
    MAX_TRIED_PLACEMENTS = 32, /* per probe; more are a pile, in which no order shows */
    MAX_TRIED_PIECES = 32,     /* per placement */
    MAX_TRIED_TRIANGLES = 128, /* per placement */
};

#define MIN_HIT_COSINE 0.5
#define COLOR_TOLERANCE 24.0F
#define UV_TOLERANCE 0.001F
#define LABEL_GAP_SHARE 0.02F /* of its triangle's size */
#define EDGE_SLACK 1e-6       /* barycentric, so that no probe slips between two triangles */

typedef struct PieceSlot {
    Resident resident;
    const Prober *prober;
    uint32_t body, piece;
    Blob order; /* of its BVH, from the first load */
} PieceSlot;

static RankedBox box_of_triangle(const void *mesh, uint32_t triangle) {
    return (RankedBox){mesh_triangle_box(mesh, triangle), 0};
}

static ScreeResult load_piece(Resident *resident, void *object, size_t *bytes) {
    PieceSlot *slot = (PieceSlot *)resident;
    ProbedPiece *piece = object;
    PlainMesh *mesh = &piece->mesh;
    const Cook *cook = slot->prober->cook;
    const Body *body = &slot->prober->bodies[slot->body];
    TRY(body_load_piece(cook->scratch, body, slot->piece, mesh));
    size_t order_bytes = mesh->triangle_count * sizeof *piece->triangles.order;
    if (slot->order.size) {
        TRY(ALLOCATE(piece->triangles.order, mesh->triangle_count));
        TRY(spill_read(cook->scratch, slot->order, 0, piece->triangles.order, order_bytes));
        TRY(bvh_build_in_order(mesh, mesh->triangle_count, box_of_triangle, piece->triangles.order, &piece->triangles));
    } else {
        TRY(bvh_build(cook->jobs, mesh, mesh->triangle_count, box_of_triangle, &piece->triangles));
        TRY(spill_put(cook->scratch, piece->triangles.order, order_bytes, &slot->order));
    }
    if (body->is_foliage) {
        TRY(ALLOCATE(piece->is_leaf, mesh->triangle_count));
        TRY(foliage_mark_leaves(body, mesh, piece->is_leaf));
    }
    free(mesh->normals);
    free(mesh->tangents);
    free(mesh->back_face_ids);
    mesh->normals = NULL;
    mesh->tangents = NULL;
    mesh->back_face_ids = NULL;
    size_t vertex_bytes = sizeof *mesh->positions + (mesh->colors ? sizeof *mesh->colors : 0);
    for (size_t set = 0; set < COUNT_OF(mesh->uvs); set++)
        vertex_bytes += mesh->uvs[set] ? sizeof *mesh->uvs[set] : 0;
    *bytes = mesh->vertex_count * vertex_bytes + mesh->part_count * sizeof *mesh->parts + bvh_bytes(&piece->triangles) +
             mesh->triangle_count * (3 * sizeof *mesh->indices + sizeof *mesh->face_ids + body->is_foliage);
    return SCREE_OK;
}

static void unload_piece(void *object) {
    ProbedPiece *piece = object;
    plain_mesh_free(&piece->mesh);
    bvh_free(&piece->triangles);
    free(piece->is_leaf);
}

static const ResidentKind piece_kind = {sizeof(ProbedPiece), load_piece, unload_piece};

static RankedBox box_of_placement(const void *items, uint32_t item) {
    const Prober *prober = items;
    const Placement *placement = &prober->placements.items[item];
    Box own = bvh_bounds(&prober->bodies[placement->body].bvh);
    DBox box = transform_box(&placement->to_world, (DBox){vec3_widen(own.low), vec3_widen(own.high)});
    return (RankedBox){box_grow((Box){dvec3_narrow(dvec3_sub(box.min, prober->origin)),
                                      dvec3_narrow(dvec3_sub(box.max, prober->origin))},
                                0),
                       0};
}

static ScreeResult add_placement(Prober *prober, uint32_t body, const ScreeTransform *from_source) {
    double origin[3];
    dvec3_store(origin, prober->bodies[body].origin);
    ScreeTransform shift = scree_transform_compose(origin, NULL, NULL),
                   to_world = transform_multiply(from_source, &shift);
    if (!prober->bodies[body].pieces.count || !transform_is_invertible(&to_world))
        return SCREE_OK;
    if (!prober->slots[body]) {
        TRY(ALLOCATE(prober->slots[body], prober->bodies[body].pieces.count));
        for (uint32_t piece = 0; piece < prober->bodies[body].pieces.count; piece++)
            prober->slots[body][piece] =
                (PieceSlot){.resident.kind = &piece_kind, .prober = prober, .body = body, .piece = piece};
    }
    return ARRAY_PUSH(prober->placements, (Placement){to_world, transform_invert(&to_world), body});
}

/* A joined mesh is placed by the first of its members' instances. */
static ScreeResult list_placements(Arena *arena, const SceneDescription *description, const ScreeAsset *asset,
                                   Prober *prober) {
    ScreeTransform *worlds = NULL;
    const AssetMember **members = NULL;
    TRY(ARENA_ALLOCATE(arena, worlds, description->nodes.count));
    TRY(ARENA_ALLOCATE(arena, members, asset->meshes.count));
    description_world_transforms(description->nodes.items, description->nodes.count, worlds);
    for (size_t i = 0; i < asset->members.count; i++)
        members[asset->members.items[i].mesh] = &asset->members.items[i];
    for (size_t i = 0; i < description->instances.count; i++) {
        const AssetInstance *instance = &description->instances.items[i];
        const AssetMember *member = members[instance->mesh];
        ScreeTransform world = description_instance_world(instance, worlds);
        /* The meshes of a skin are compared in their bind pose. */
        if (instance->skin != NO_INDEX && asset->meshes.items[instance->mesh].plain.joints)
            world = description_joint_world(&description->skins.items[instance->skin], 0, worlds);
        if (member)
            world = transform_multiply(&world, &member->from_joined);
        if (!member || !prober->slots[member->joined])
            TRY(add_placement(prober, member ? member->joined : instance->mesh, &world));
    }
    return SCREE_OK;
}

ScreeResult prober_build(Cook *cook, Residents *residents, const SceneDescription *description, const ScreeAsset *asset,
                         const Body *bodies, Prober *out) {
    *out = (Prober){.cook = cook,
                    .residents = residents,
                    .bodies = bodies,
                    .materials = description->materials.items,
                    .body_count = (uint32_t)asset->meshes.count};
    TRY(ALLOCATE(out->slots, out->body_count));
    Arena arena = {0};
    ScreeResult result = list_placements(&arena, description, asset, out);
    arena_free(&arena);
    TRY(result);
    if (out->placements.count)
        out->origin = transform_column(&out->placements.items[out->placements.count / 2].to_world, 3);
    return bvh_build(cook->jobs, out, (uint32_t)out->placements.count, box_of_placement, &out->bvh);
}

void prober_free(Prober *prober) {
    for (uint32_t i = 0; prober->slots && i < prober->body_count; i++) {
        for (size_t piece = 0; prober->slots[i] && piece < prober->bodies[i].pieces.count; piece++)
            spill_drop(prober->cook->scratch, &prober->slots[i][piece].order);
        free(prober->slots[i]);
    }
    free((void *)prober->slots);
    free(prober->placements.items);
    bvh_free(&prober->bvh);
    *prober = (Prober){0};
}

const ProbedPiece *prober_acquire(const Prober *prober, uint32_t body, uint32_t piece) {
    return resident_acquire(prober->residents, &prober->slots[body][piece].resident);
}

void prober_release(const Prober *prober, uint32_t body, uint32_t piece) {
    resident_release(&prober->slots[body][piece].resident);
}

static const float (*mapped_uvs(const PlainMesh *mesh, const AssetMaterial *material))[2] {
    const AssetMap *map = &material->maps[MAP_BASE_COLOR];
    return map->image == NO_INDEX ? NULL : (const float (*)[2])mesh->uvs[map->uv_set];
}

Appearance prober_appearance(const Prober *prober, const Body *body, const PlainMesh *piece, uint32_t triangle,
                             const double weights[3]) {
    FaceState face_state = face_state_of_key(body->face_states, mesh_triangle_key(piece, triangle));
    Appearance appearance = {.material = face_state.material,
                             .back_material =
                                 face_state.sides == SIDES_TWINNED ? face_state.back_material : face_state.material};
    const float (*uvs)[2] = mapped_uvs(piece, &prober->materials[face_state.material]);
    for (uint32_t corner = 0; corner < 3; corner++) {
        uint32_t vertex = piece->indices[3 * (size_t)triangle + corner];
        for (int channel = 0; channel < 3; channel++)
            appearance.color[channel] +=
                (float)weights[corner] * (float)(piece->colors ? piece->colors[vertex][channel] : 255);
        for (int axis = 0; uvs && axis < 2; axis++)
            appearance.uv[axis] += (float)weights[corner] * uvs[vertex][axis];
    }
    return appearance;
}

bool hits_meet_by_chance(const ProbeHit *a, const ProbeHit *b) {
    if (a->is_leaf == b->is_leaf)
        return a->is_leaf;
    return fabsf(a->height - b->height) > LABEL_GAP_SHARE * box_diagonal(a->is_leaf ? a->box : b->box);
}

bool colors_differ(const float a[3], const float b[3]) {
    return fabsf(a[0] - b[0]) > COLOR_TOLERANCE || fabsf(a[1] - b[1]) > COLOR_TOLERANCE ||
           fabsf(a[2] - b[2]) > COLOR_TOLERANCE;
}

bool appearances_differ(const Appearance *a, const Appearance *b) {
    return a->material != b->material || a->back_material != b->back_material || colors_differ(a->color, b->color) ||
           fabsf(a->uv[0] - b->uv[0]) > UV_TOLERANCE || fabsf(a->uv[1] - b->uv[1]) > UV_TOLERANCE;
}

bool bodies_vary_in_appearance(const Body *bodies, size_t count, const AssetMaterial *materials) {
    uint32_t only = NO_INDEX;
    for (const Body *body = bodies; body < bodies + count; body++) {
        for (size_t i = 0; i < body->used.count; i++) {
            FaceState face_state = body->used.items[i];
            only = only == NO_INDEX ? face_state.material : only;
            const AssetMap *map = &materials[only].maps[MAP_BASE_COLOR];
            if (face_state.material != only ||
                (face_state.sides == SIDES_TWINNED && face_state.back_material != only) || body->survey.has_colors ||
                (map->image != NO_INDEX && body->survey.has_uvs[map->uv_set]))
                return true;
        }
    }
    return false;
}

/* Ray-triangle intersection (Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection", 1997). The probe's
 * direction may have any length here, and heights are multiples of it. */
static bool intersect_triangle(const Prober *prober, const ProbeLine *probe, const PlainMesh *mesh, uint32_t triangle,
                               ProbeHit *out) {
    const Body *body = &prober->bodies[prober->placements.items[probe->placement].body];
    DVec3 a = vec3_widen(mesh_corner(mesh, triangle, 0));
    DVec3 to_b = dvec3_sub(vec3_widen(mesh_corner(mesh, triangle, 1)), a);
    DVec3 to_c = dvec3_sub(vec3_widen(mesh_corner(mesh, triangle, 2)), a);
    DVec3 normal = dvec3_cross(to_b, to_c), offset = dvec3_sub(probe->middle, a),
          across = dvec3_cross(offset, probe->direction);
    double along = dvec3_dot(normal, probe->direction);
    double weights[3] = {0, -dvec3_dot(to_c, across) / along, dvec3_dot(to_b, across) / along};
    weights[0] = 1 - weights[1] - weights[2];
    double height = -dvec3_dot(normal, offset) / along;
    if (!(weights[0] >= -EDGE_SLACK && weights[1] >= -EDGE_SLACK && weights[2] >= -EDGE_SLACK &&
          fabs(height) <= probe->reach))
        return false;
    double cosine = along / (dvec3_length(normal) * dvec3_length(probe->direction));
    if (!(fabs(cosine) >= MIN_HIT_COSINE))
        return false;
    uint32_t key = mesh_triangle_key(mesh, triangle);
    *out = (ProbeHit){(float)height,
                      (float)cosine,
                      probe->placement,
                      key,
                      (uint64_t)face_state_of_key(body->face_states, key).member << 32 |
                          face_number(mesh->face_ids[triangle]),
                      mesh_triangle_box(mesh, triangle),
                      prober_appearance(prober, body, mesh, triangle, weights),
                      false};
    return true;
}

static uint32_t keep_nearest(ProbeHit hit, ProbeHit *kept, uint32_t count) {
    if (count < PROBE_MAX_HITS) {
        kept[count] = hit;
        return count + 1;
    }
    ProbeHit *furthest = kept;
    for (ProbeHit *other = kept; other < kept + count; other++)
        furthest = fabsf(other->height) > fabsf(furthest->height) ? other : furthest;
    *furthest = fabsf(hit.height) < fabsf(furthest->height) ? hit : *furthest;
    return count;
}

static BvhQuery search_along(const Bvh *bvh, DVec3 middle, DVec3 direction, double reach) {
    DVec3 half = dvec3_scale(direction, reach);
    return bvh_query_line(bvh, dvec3_narrow(dvec3_sub(middle, half)), dvec3_narrow(dvec3_add(middle, half)));
}

/* Returns false if the probe meets too many pieces' or triangles' boxes. */
static bool intersect_placement(const Prober *prober, const ProbeLine *probe, ProbeHit *kept, uint32_t *count) {
    uint32_t body = prober->placements.items[probe->placement].body, tried = 0;
    BvhQuery pieces = search_along(&prober->bodies[body].bvh, probe->middle, probe->direction, probe->reach);
    for (uint32_t number = 0, tried_pieces = 0; bvh_query_next(&pieces, &number); tried_pieces++) {
        const ProbedPiece *piece = tried_pieces < MAX_TRIED_PIECES ? prober_acquire(prober, body, number) : NULL;
        if (!piece)
            return false;
        BvhQuery search = search_along(&piece->triangles, probe->middle, probe->direction, probe->reach);
        ProbeHit hit;
        for (uint32_t triangle = 0; bvh_query_next(&search, &triangle) && tried++ < MAX_TRIED_TRIANGLES;)
            if (intersect_triangle(prober, probe, &piece->mesh, triangle, &hit)) {
                hit.is_leaf = piece->is_leaf && piece->is_leaf[triangle];
                *count = keep_nearest(hit, kept, *count);
            }
        prober_release(prober, body, number);
        if (tried > MAX_TRIED_TRIANGLES)
            return false;
    }
    return true;
}

uint32_t prober_cast(const Prober *prober, ProbeLine probe, ProbeHit out[PROBE_MAX_HITS]) {
    uint32_t count = 0;
    if (!intersect_placement(prober, &probe, out, &count))
        return 0;
    if (prober->placements.count == 1)
        return count;
    const ScreeTransform *to_world = &prober->placements.items[probe.placement].to_world;
    DVec3 middle = transform_point(to_world, probe.middle), direction = transform_vector(to_world, probe.direction);
    BvhQuery search = search_along(&prober->bvh, dvec3_sub(middle, prober->origin), direction, probe.reach);
    for (uint32_t other = 0, tried = 0; bvh_query_next(&search, &other); tried++) {
        const ScreeTransform *from_world = &prober->placements.items[other].from_world;
        ProbeLine there = {other, transform_point(from_world, middle), transform_vector(from_world, direction),
                           probe.reach};
        if (tried == MAX_TRIED_PLACEMENTS ||
            (other != probe.placement && !intersect_placement(prober, &there, out, &count)))
            return 0;
    }
    return count;
}
