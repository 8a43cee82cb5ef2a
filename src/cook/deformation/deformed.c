#include "cook/deformation/deformed.h"

#include "cook/hash.h"

#include <float.h>

enum {
    GRID_BITS = 21, /* of the largest coordinate; floats hold the snapped positions exactly */
    MIN_STEP_EXPONENT = -120,
    /* Vertices at one point are one if they differ by no more than an exporter's rounding. */
    ALIKE_WEIGHTS = 128, /* the sum of the differences, of SKIN_WEIGHT_ONE */
    ALIKE_DISPLACEMENT_STEPS = 32,
    MAX_COMPARED = 8, /* of the kinds of vertices at a point; any further kind must match exactly */
    TRIES_PER_DISTANCE = 4,
};

typedef struct Snapper {
    DeformedMesh *mesh;
    Arena arena;
    bool *is_used;
    uint64_t *hashes;
    Vec3 *positions;     /* in steps */
    uint32_t *next_kind; /* links the vertices at one point that deform differently; plus 1 */
    VertexMap points, kinds;
} Snapper;

static ScreeResult map_create(Arena *arena, uint32_t capacity, VertexMap *out) {
    out->slot_count = (size_t)capacity + capacity / 2 + 1;
    return ARENA_ALLOCATE(arena, out->slots, out->slot_count);
}

/* The slot that has the key, or the empty one where it belongs. */
static VertexMapSlot *map_find(const VertexMap *map, uint64_t key) {
    size_t slot = key % map->slot_count;
    while (map->slots[slot].vertex && memcmp(map->slots[slot].key, &key, sizeof key) != 0)
        slot = slot + 1 == map->slot_count ? 0 : slot + 1;
    return &map->slots[slot];
}

/* Returns the first vertex that was given the key. */
static uint32_t map_claim(const VertexMap *map, uint64_t key, uint32_t vertex) {
    VertexMapSlot *slot = map_find(map, key);
    if (!slot->vertex) {
        memcpy(slot->key, &key, sizeof key);
        slot->vertex = vertex + 1;
    }
    return slot->vertex - 1;
}

static void sort_influences(VertexSkin *skin) {
    uint32_t keys[MESH_MAX_INFLUENCES];
    for (int i = 0; i < MESH_MAX_INFLUENCES; i++) {
        uint32_t key = (uint32_t)skin->weights[i] << 16 | skin->joints[i];
        int at = i;
        for (; at > 0 && keys[at - 1] < key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
    for (int i = 0; i < MESH_MAX_INFLUENCES; i++) {
        skin->weights[i] = (uint16_t)(keys[i] >> 16);
        skin->joints[i] = (uint16_t)keys[skin->weights[i] ? i : 0];
    }
}

/* The result does not depend on the order of the influences, or on the joints of those without weight. */
static VertexSkin quantize_skin(const uint16_t joints[MESH_MAX_INFLUENCES], const float weights[MESH_MAX_INFLUENCES]) {
    VertexSkin skin = {0};
    double shares[MESH_MAX_INFLUENCES] = {0}, sum = 0;
    for (int i = 0; i < MESH_MAX_INFLUENCES; i++) {
        int first = 0;
        while (joints[first] != joints[i])
            first++;
        shares[first] += weights[i];
        sum += weights[i];
        skin.joints[i] = joints[i];
    }
    for (int i = 0; i < MESH_MAX_INFLUENCES; i++)
        skin.weights[i] = (uint16_t)lrint(shares[i] / sum * SKIN_WEIGHT_ONE);
    sort_influences(&skin);
    skin.weights[0] = (uint16_t)(SKIN_WEIGHT_ONE - skin.weights[1] - skin.weights[2] - skin.weights[3]);
    sort_influences(&skin);
    return skin;
}

static uint64_t hash_skin(const VertexSkin *skin) {
    uint64_t words[2];
    memcpy(words, skin, sizeof words);
    return hash_mix(hash_mix(words[0]) + words[1]);
}

static void hash_vectors(const Vec3 *vectors, uint32_t count, uint64_t *hashes) {
    for (uint32_t v = 0; vectors && v < count; v++)
        hashes[v] = hash_mix(hashes[v] + hash_position(vectors[v]));
}

/* Of what moves each vertex and, if asked, of what turns its normal and tangent. */
static void hash_deformations(const DeformedMesh *mesh, bool with_directions, uint64_t *hashes) {
    const PlainMesh *plain = &mesh->plain;
    for (uint32_t v = 0; v < plain->vertex_count; v++)
        hashes[v] = mesh->skins ? hash_skin(&mesh->skins[v]) : 0;
    for (uint32_t target = 0; target < plain->morph_count; target++) {
        hash_vectors(plain->morphs[target].positions, plain->vertex_count, hashes);
        hash_vectors(with_directions ? plain->morphs[target].normals : NULL, plain->vertex_count, hashes);
        hash_vectors(with_directions ? plain->morphs[target].tangents : NULL, plain->vertex_count, hashes);
    }
}

static float largest_coordinate(const Vec3 *vectors, const bool *is_used, uint32_t count) {
    float largest = 0;
    for (uint32_t v = 0; vectors && v < count; v++)
        if (is_used[v])
            largest = MAX(MAX(largest, fabsf(vectors[v].x)), MAX(fabsf(vectors[v].y), fabsf(vectors[v].z)));
    return largest;
}

/* Displacements count, since a mesh may be a point at rest. */
static double choose_step(const PlainMesh *plain, const bool *is_used) {
    float largest = largest_coordinate(plain->positions, is_used, plain->vertex_count);
    for (uint32_t target = 0; target < plain->morph_count; target++)
        largest = fmaxf(largest, largest_coordinate(plain->morphs[target].positions, is_used, plain->vertex_count));
    return ldexp(1, MAX(ilogbf(fmaxf(largest, FLT_MIN)) - GRID_BITS, MIN_STEP_EXPONENT));
}

static bool skins_are_alike(const VertexSkin *a, const VertexSkin *b) {
    uint32_t shared = 0;
    for (int i = 0; i < MESH_MAX_INFLUENCES; i++)
        for (int k = 0; k < MESH_MAX_INFLUENCES; k++)
            shared += a->joints[i] == b->joints[k] ? MIN(a->weights[i], b->weights[k]) : 0;
    return 2 * (SKIN_WEIGHT_ONE - shared) <= ALIKE_WEIGHTS;
}

static bool move_alike(const DeformedMesh *mesh, uint32_t a, uint32_t b) {
    bool alike = !mesh->skins || skins_are_alike(&mesh->skins[a], &mesh->skins[b]);
    for (uint32_t target = 0; alike && target < mesh->plain.morph_count; target++) {
        const Vec3 *displacements = mesh->plain.morphs[target].positions;
        alike = !displacements || dvec3_length(dvec3_sub(vec3_widen(displacements[a]), vec3_widen(displacements[b]))) <=
                                      ALIKE_DISPLACEMENT_STEPS * mesh->grid_step;
    }
    return alike;
}

static void follow(const Snapper *snapper, uint32_t vertex, uint32_t leader) {
    const DeformedMesh *mesh = snapper->mesh;
    snapper->positions[vertex] = snapper->positions[leader];
    if (mesh->skins)
        mesh->skins[vertex] = mesh->skins[leader];
    for (uint32_t target = 0; target < mesh->plain.morph_count; target++)
        if (mesh->plain.morphs[target].positions)
            mesh->plain.morphs[target].positions[vertex] = mesh->plain.morphs[target].positions[leader];
}

/* Tries random points at a growing distance, so that a crowd of vertices takes no longer each than a few. */
static void move_to_free_point(const Snapper *snapper, uint32_t vertex) {
    Vec3 start = snapper->positions[vertex], *position = &snapper->positions[vertex];
    uint64_t random = vertex;
    for (uint32_t tries = 0; map_claim(&snapper->points, hash_position(*position), vertex) != vertex; tries++) {
        uint32_t reach = 1U << MIN(tries / TRIES_PER_DISTANCE, GRID_BITS);
        float offset[3];
        for (int axis = 0; axis < 3; axis++) {
            random = hash_mix(random + 1);
            offset[axis] = (float)(random % (2 * reach + 1)) - (float)reach;
        }
        *position = vec3_add(start, (Vec3){offset[0], offset[1], offset[2]});
    }
}

/* Makes the vertex follow an earlier one at its point that moves alike, or else gives it a point of its own. */
static void place_vertex(const Snapper *snapper, uint32_t vertex) {
    uint64_t point = hash_position(snapper->positions[vertex]);
    uint32_t other = map_claim(&snapper->kinds, hash_mix(point + snapper->hashes[vertex]), vertex);
    if (other != vertex) {
        follow(snapper, vertex, other);
        return;
    }
    other = map_claim(&snapper->points, point, vertex);
    for (uint32_t compared = 0; other != vertex && compared < MAX_COMPARED; compared++) {
        if (move_alike(snapper->mesh, vertex, other)) {
            follow(snapper, vertex, other);
            return;
        }
        if (!snapper->next_kind[other])
            snapper->next_kind[other] = vertex + 1;
        other = snapper->next_kind[other] - 1;
    }
    move_to_free_point(snapper, vertex);
}

/* Leaves the positions relative to the body's origin, which is on the grid. */
static ScreeResult snap_positions(Snapper *snapper, Body *body) {
    const PlainMesh *plain = &snapper->mesh->plain;
    uint32_t count = plain->vertex_count;
    double step = snapper->mesh->grid_step;
    TRY(ARENA_ALLOCATE(&snapper->arena, snapper->positions, count));
    TRY(ARENA_ALLOCATE(&snapper->arena, snapper->next_kind, count));
    TRY(map_create(&snapper->arena, count, &snapper->points));
    TRY(map_create(&snapper->arena, count, &snapper->kinds));
    DVec3 rest = {fmod(plain->origin.x, step), fmod(plain->origin.y, step), fmod(plain->origin.z, step)};
    body->origin = dvec3_sub(plain->origin, rest);
    for (uint32_t v = 0; v < count; v++) {
        if (!snapper->is_used[v])
            continue;
        DVec3 steps = dvec3_scale(dvec3_add(vec3_widen(plain->positions[v]), rest), 1 / step);
        snapper->positions[v] = dvec3_narrow((DVec3){floor(steps.x + 0.5), floor(steps.y + 0.5), floor(steps.z + 0.5)});
        map_claim(&snapper->points, hash_position(snapper->positions[v]), v);
    }
    hash_deformations(snapper->mesh, false, snapper->hashes);
    for (uint32_t v = 0; v < count; v++)
        if (snapper->is_used[v])
            place_vertex(snapper, v);
    for (uint32_t v = 0; v < count; v++) {
        DVec3 position = dvec3_scale(vec3_widen(snapper->positions[v]), step);
        snapper->positions[v] =
            dvec3_narrow((DVec3){CLAMP(position.x, -FLT_MAX, FLT_MAX), CLAMP(position.y, -FLT_MAX, FLT_MAX),
                                 CLAMP(position.z, -FLT_MAX, FLT_MAX)});
    }
    return SCREE_OK;
}

static ScreeResult find_skins(DeformedMesh *mesh, const bool *is_used) {
    const PlainMesh *plain = &mesh->plain;
    mesh->joint_count = plain_mesh_joint_count(plain);
    TRY(ARENA_ALLOCATE(&mesh->arena, mesh->skins, plain->vertex_count));
    TRY(ARENA_ALLOCATE(&mesh->arena, mesh->is_joint_used, mesh->joint_count));
    for (uint32_t v = 0; v < plain->vertex_count; v++) {
        mesh->skins[v] = quantize_skin(plain->joints[v], plain->weights[v]);
        for (int i = 0; is_used[v] && i < MESH_MAX_INFLUENCES; i++)
            mesh->is_joint_used[mesh->skins[v].joints[i]] = true;
    }
    return SCREE_OK;
}

static ScreeResult find_reaches(DeformedMesh *mesh) {
    const PlainMesh *plain = &mesh->plain;
    TRY(ARENA_ALLOCATE(&mesh->arena, mesh->reaches, plain->vertex_count));
    for (const MorphTarget *target = plain->morphs; target < plain->morphs + plain->morph_count; target++) {
        for (uint32_t v = 0; target->positions && v < plain->vertex_count; v++) {
            double steps = dvec3_length(vec3_widen(target->positions[v])) / mesh->grid_step * (1 + FLT_EPSILON);
            mesh->reaches[v] = fmaxf(mesh->reaches[v], (float)MIN(steps, ROOT_ERROR));
        }
    }
    return SCREE_OK;
}

static ScreeResult find_records(Snapper *snapper, uint32_t **out) {
    DeformedMesh *mesh = snapper->mesh;
    TRY(ARENA_ALLOCATE(&snapper->arena, *out, mesh->plain.vertex_count));
    TRY(map_create(&mesh->arena, mesh->plain.vertex_count, &mesh->records));
    hash_deformations(mesh, true, snapper->hashes);
    for (uint32_t v = 0; v < mesh->plain.vertex_count; v++)
        (*out)[v] = map_claim(&mesh->records, snapper->hashes[v], v);
    return SCREE_OK;
}

/* Leaves out the triangles that have collapsed, which they then are in every pose. */
static ScreeResult put_chunks(Arena *arena, Spill *spill, const PlainMesh *snapped, Body *body) {
    uint32_t *triangles = NULL, count = 0;
    TRY(ARENA_ALLOCATE(arena, triangles, MIN(snapped->triangle_count, CHUNK_MAX_TRIANGLES)));
    for (uint32_t t = 0; t < snapped->triangle_count; t++) {
        Vec3 a = mesh_corner(snapped, t, 0), b = mesh_corner(snapped, t, 1), c = mesh_corner(snapped, t, 2);
        if (!vec3_equal(a, b) && !vec3_equal(b, c) && !vec3_equal(c, a))
            triangles[count++] = t;
        if (count == CHUNK_MAX_TRIANGLES || (count && t + 1 == snapped->triangle_count)) {
            TRY(chunks_append(spill, snapped, triangles, count, &body->pieces));
            body->triangle_count += count;
            count = 0;
        }
    }
    return SCREE_OK;
}

static ScreeResult fill_body(const Cook *cook, Snapper *snapper, Body *body) {
    DeformedMesh *mesh = snapper->mesh;
    PlainMesh snapped = mesh->plain;
    TRY(ARENA_ALLOCATE(&snapper->arena, snapper->is_used, snapped.vertex_count));
    TRY(ARENA_ALLOCATE(&snapper->arena, snapper->hashes, snapped.vertex_count));
    for (size_t corner = 0; corner < 3 * (size_t)snapped.triangle_count; corner++)
        snapper->is_used[snapped.indices[corner]] = true;
    mesh->grid_step = choose_step(&mesh->plain, snapper->is_used);
    if (snapped.joints)
        TRY(find_skins(mesh, snapper->is_used));
    TRY(snap_positions(snapper, body));
    if (snapped.morph_count)
        TRY(find_reaches(mesh));
    TRY(find_records(snapper, &snapped.deformations));
    snapped.origin = body->origin;
    snapped.positions = snapper->positions;
    return put_chunks(&snapper->arena, cook->scratch, &snapped, body);
}

ScreeResult deformed_create(const Cook *cook, PlainMesh *plain, Body *body) {
    if (plain->triangle_count > BODY_MAX_TRIANGLES)
        return FAIL(SCREE_ERROR_LIMIT, "a mesh has %u triangles; the limit is %d", plain->triangle_count,
                    BODY_MAX_TRIANGLES);
    TRY(ALLOCATE(body->deformed, 1));
    body->deformed->plain = *plain;
    Snapper snapper = {.mesh = body->deformed};
    ScreeResult result = fill_body(cook, &snapper, body);
    arena_free(&snapper.arena);
    return result;
}

void deformed_destroy(DeformedMesh *mesh) {
    if (!mesh)
        return;
    for (size_t i = 0; i < mesh->poses.count; i++)
        free(mesh->poses.items[i].error_samples.items);
    free(mesh->poses.items);
    arena_free(&mesh->arena);
    free(mesh);
}

void deformed_store(const DeformedMesh *mesh, const uint32_t *records, UnpackedCluster *cluster) {
    cluster->is_skinned = mesh->skins != NULL;
    cluster->is_morphed = mesh->reaches != NULL;
    for (uint32_t v = 0; v < cluster->vertex_count; v++) {
        if (mesh->skins)
            cluster->skins[v] = mesh->skins[records[v]];
        if (mesh->reaches)
            cluster->morph_reach = fmaxf(cluster->morph_reach, mesh->reaches[records[v]]);
        cluster->morph_vertices[v] = records[v];
    }
}

uint32_t deformed_record(const DeformedMesh *mesh, const UnpackedCluster *cluster, uint32_t vertex) {
    return cluster->is_morphed ? cluster->morph_vertices[vertex]
                               : map_find(&mesh->records, hash_skin(&cluster->skins[vertex]))->vertex - 1;
}
