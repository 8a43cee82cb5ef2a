#include "cook/twins.h"

#include "cook/hash.h"
#include "cook/patch.h"
#include "cook/repeats.h"

#define ALIKE_NORMALS_COSINE 0.95F

/* The copies of one face that can be seen: at most one for each winding. */
typedef struct TwinSet {
    uint32_t faces[2]; /* the first triangle, and the first that is reversed or NO_INDEX */
} TwinSet;

typedef struct Pairing {
    const AssetMaterial *materials;
    PlainMesh *mesh;
    Arena arena;
    ItemList repeats, originals;
    uint32_t *set_of; /* per triangle: 0 if it has no copy, or its set + 1, or one of the two below */
    TwinSet *sets;
    uint32_t set_count;
    Orientation orientation; /* of the sets; a flipped one has faces[1] as its front */
} Pairing;

#define DROPPED UINT32_MAX
#define SECOND_LAYER (UINT32_MAX - 1) /* a blended copy, which shows, and is simplified apart as a back sheet */

/* The hash does not depend on the order of the corners. */
static uint64_t hash_face(const PlainMesh *mesh, const uint64_t *marks, uint32_t triangle) {
    const uint32_t *corners = &mesh->indices[3 * (size_t)triangle];
    return hash_mix(marks[corners[0]] + marks[corners[1]] + marks[corners[2]]);
}

/* The corner of `triangle` that is at the position, or 3. */
static uint32_t corner_at(const PlainMesh *mesh, uint32_t triangle, Vec3 position) {
    uint32_t corner = 0;
    while (corner < 3 && !vec3_equal(mesh_corner(mesh, triangle, corner), position))
        corner++;
    return corner;
}

static bool is_same_face(const PlainMesh *mesh, uint32_t a, uint32_t b) {
    return corner_at(mesh, b, mesh_corner(mesh, a, 0)) < 3 && corner_at(mesh, b, mesh_corner(mesh, a, 1)) < 3 &&
           corner_at(mesh, b, mesh_corner(mesh, a, 2)) < 3;
}

static bool is_reversed(const PlainMesh *mesh, uint32_t a, uint32_t b) {
    return (corner_at(mesh, b, mesh_corner(mesh, a, 0)) + 1) % 3 != corner_at(mesh, b, mesh_corner(mesh, a, 1));
}

static bool vertices_are_alike(const PlainMesh *mesh, uint32_t a, uint32_t b) {
    bool alike = !mesh->colors || memcmp(mesh->colors[a], mesh->colors[b], sizeof *mesh->colors) == 0;
    for (size_t set = 0; set < COUNT_OF(mesh->uvs); set++)
        alike &= !mesh->uvs[set] ||
                 (mesh->uvs[set][a][0] == mesh->uvs[set][b][0] && mesh->uvs[set][a][1] == mesh->uvs[set][b][1]);
    return alike && (!mesh->normals || vec3_equal(mesh->normals[a], mesh->normals[b]) ||
                     fabsf(vec3_dot(mesh->normals[a], mesh->normals[b])) > ALIKE_NORMALS_COSINE);
}

static bool corners_are_alike(const PlainMesh *mesh, size_t a, size_t b) {
    for (uint32_t corner = 0; corner < 3; corner++)
        if (!vertices_are_alike(mesh, mesh->indices[3 * a + corner],
                                mesh->indices[3 * b + corner_at(mesh, (uint32_t)b, mesh_corner(mesh, a, corner))]))
            return false;
    return true;
}

static const ScreeMaterialDesc *factors_of(const Pairing *pairing, uint32_t triangle) {
    return &pairing->materials[mesh_triangle_key(pairing->mesh, triangle)].factors;
}

static bool is_blended(const ScreeMaterialDesc *factors) {
    return factors->alpha_mode == SCREE_ALPHA_BLEND;
}

/* For two coincident faces with the same winding: whether the first hides the later one completely. */
static bool hides(const Pairing *pairing, uint32_t first, uint32_t later) {
    const ScreeMaterialDesc *over = factors_of(pairing, first), *under = factors_of(pairing, later);
    if (over->alpha_mode == SCREE_ALPHA_MASK)
        return over == under && corners_are_alike(pairing->mesh, first, later);
    return over->two_sided || !under->two_sided;
}

static void add_to_set(Pairing *pairing, uint32_t set, uint32_t triangle) {
    uint32_t *faces = pairing->sets[set].faces;
    uint32_t *face = &faces[is_reversed(pairing->mesh, faces[0], triangle)];
    const ScreeMaterialDesc *first = factors_of(pairing, faces[0]), *later = factors_of(pairing, triangle);
    if (is_blended(first) != is_blended(later)) /* the opaque one's back may show through the other */
        return;
    if (*face == NO_INDEX)
        pairing->set_of[triangle] = set + 1;
    else
        pairing->set_of[triangle] = is_blended(later) ? SECOND_LAYER : hides(pairing, *face, triangle) ? DROPPED : 0;
    *face = MIN(*face, triangle);
}

/* A triangle that has only the hash of the first, and not its corners, stays alone. */
static ScreeResult find_sets(Pairing *pairing) {
    TRY(ARENA_ALLOCATE(&pairing->arena, pairing->sets, pairing->repeats.count));
    TRY(ARENA_ALLOCATE(&pairing->arena, pairing->set_of, pairing->mesh->triangle_count));
    for (size_t i = 0; i < pairing->repeats.count; i++) {
        uint32_t triangle = pairing->repeats.items[i], first = pairing->originals.items[i];
        if (triangle == first) {
            pairing->sets[pairing->set_count] = (TwinSet){{triangle, NO_INDEX}};
            pairing->set_of[triangle] = ++pairing->set_count;
        } else if (is_same_face(pairing->mesh, first, triangle)) {
            add_to_set(pairing, pairing->set_of[first] - 1, triangle);
        }
    }
    return SCREE_OK;
}

static bool normals_point_forward(const PlainMesh *mesh, size_t triangle) {
    DVec3 normal = mesh_triangle_normal(mesh, triangle);
    return mesh->normals && dvec3_dot(normal, vec3_widen(mesh->normals[mesh->indices[3 * triangle]])) > 0;
}

static bool is_pair(const TwinSet *set) {
    return set->faces[1] != NO_INDEX;
}

static uint64_t edge_hash(const PlainMesh *mesh, uint32_t triangle, uint32_t corner) {
    return hash_position(mesh_corner(mesh, triangle, corner)) -
           hash_position(mesh_corner(mesh, triangle, (corner + 1) % 3));
}

/* Connects the pairs into sheets. A set votes for its first face if that one's vertex normals point forward. */
static ScreeResult connect_pairs(Pairing *pairing) {
    const TwinSet *sets = pairing->sets;
    size_t pair_count = 0;
    for (uint32_t s = 0; s < pairing->set_count; s++)
        pair_count += is_pair(&sets[s]);
    Orientation *orientation = &pairing->orientation;
    TRY(orientation_create(&pairing->arena, pairing->set_count, 3 * pair_count, orientation));
    for (uint32_t s = 0; s < pairing->set_count; s++) {
        if (!is_pair(&sets[s]))
            continue;
        orientation->faces[s].votes = normals_point_forward(pairing->mesh, sets[s].faces[0]) -
                                      normals_point_forward(pairing->mesh, sets[s].faces[1]);
        for (uint32_t corner = 0; corner < 3; corner++)
            orientation_add_edge(orientation, s, edge_hash(pairing->mesh, sets[s].faces[0], corner));
    }
    orientation_finish(orientation);
    return SCREE_OK;
}

static ScreeResult find_pairs(Pairing *pairing) {
    TRY(repeats_find(pairing->mesh, pairing->mesh->triangle_count, hash_face, &pairing->repeats, &pairing->originals));
    TRY(find_sets(pairing));
    return connect_pairs(pairing);
}

static void pairing_free(Pairing *pairing) {
    free(pairing->repeats.items);
    free(pairing->originals.items);
    arena_free(&pairing->arena);
}

/* A masked pair needs one material. A blended pair shows both faces at once, unless both are one-sided. */
static bool can_be_one(const Pairing *pairing, uint32_t front, uint32_t back) {
    const ScreeMaterialDesc *a = factors_of(pairing, front), *b = factors_of(pairing, back);
    if (is_blended(a) && (a->two_sided || b->two_sided))
        return false;
    return (a == b || (a->alpha_mode != SCREE_ALPHA_MASK && b->alpha_mode != SCREE_ALPHA_MASK)) &&
           corners_are_alike(pairing->mesh, front, back);
}

/* Returns false if the triangle is dropped. `back` receives the triangle whose face id its back side has. */
static bool choose_face_state(const Pairing *pairing, uint32_t triangle, FaceState *face_state, uint32_t *back) {
    uint32_t set = pairing->set_of[triangle];
    *face_state = (FaceState){.material = mesh_triangle_key(pairing->mesh, triangle)};
    *back = triangle;
    face_state->sides = set == SECOND_LAYER ? SIDES_BACK_SHEET : SIDES_OF_MATERIAL;
    if (!set || set >= SECOND_LAYER || !is_pair(&pairing->sets[set - 1]))
        return set != DROPPED;
    const TwinSet *pair = &pairing->sets[set - 1];
    bool is_flipped = orientation_is_flipped(&pairing->orientation, set - 1);
    uint32_t front = pair->faces[is_flipped], other = pair->faces[!is_flipped];
    if (!can_be_one(pairing, front, other)) {
        face_state->sides = triangle == front ? SIDES_FRONT_SHEET : SIDES_BACK_SHEET;
        return true;
    }
    *back = triangle == front ? other : front;
    face_state->sides = SIDES_TWINNED;
    face_state->back_material = mesh_triangle_key(pairing->mesh, *back);
    return triangle == front;
}

/* The back shares the front's stored corners, which run against its own. */
static uint32_t back_face_id(const PlainMesh *mesh, uint32_t front, uint32_t back) {
    uint32_t id = mesh->face_ids[back];
    return back == front ? id : face_reversed(id, corner_at(mesh, back, mesh_corner(mesh, front, 0)));
}

static ScreeResult keep_triangles(Pairing *pairing, FaceStateTable face_states, bool has_face_ids) {
    PlainMesh *mesh = pairing->mesh;
    uint32_t *kept = NULL, count = 0;
    MeshPart *parts = NULL;
    TRY(ARENA_ALLOCATE(&pairing->arena, kept, mesh->triangle_count));
    TRY(ARENA_ALLOCATE(&pairing->arena, parts, mesh->triangle_count));
    if (has_face_ids) {
        TRY(check_corner_orders(mesh->source_triangle_count));
        TRY(ALLOCATE(mesh->back_face_ids, mesh->triangle_count));
    }
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        FaceState face_state;
        uint32_t back = 0;
        if (choose_face_state(pairing, t, &face_state, &back))
            kept[count++] = t;
        parts[t] = (MeshPart){t, 1, key_of_face_state(face_states, face_state)};
        if (has_face_ids)
            mesh->back_face_ids[t] = back_face_id(mesh, t, back);
    }
    PlainMesh all = *mesh, keyed = all;
    keyed.parts = parts;
    keyed.part_count = all.triangle_count;
    ScreeResult result = plain_mesh_extract(&keyed, kept, count, mesh);
    plain_mesh_free(&all);
    return result;
}

ScreeResult twins_detect(const PlainMesh *mesh, bool *has_twins) {
    ItemList repeats = {0};
    ScreeResult result = repeats_find(mesh, mesh->triangle_count, hash_face, &repeats, NULL);
    *has_twins = repeats.count > 0;
    free(repeats.items);
    return result;
}

/* Adds the face states that the piece will have, whichever way its sheets turn out to face. */
static ScreeResult list_face_states(Pairing *pairing, FaceStateTable *out) {
    for (uint32_t t = 0; t < pairing->mesh->triangle_count; t++) {
        FaceState face_state;
        uint32_t back = 0;
        choose_face_state(pairing, t, &face_state, &back);
        TRY(face_states_insert(out, face_state));
        if (face_state.sides < SIDES_FRONT_SHEET)
            continue;
        face_state.sides ^= SIDES_FRONT_SHEET ^ SIDES_BACK_SHEET;
        TRY(face_states_insert(out, face_state));
    }
    return SCREE_OK;
}

/* Lists the sheets' open edges that another piece may share. */
static ScreeResult list_open_edges(const Pairing *pairing, const Body *body, SheetEdges *out) {
    const Orientation *orientation = &pairing->orientation;
    for (uint32_t s = 0; s < pairing->set_count; s++) {
        uint32_t triangle = pairing->sets[s].faces[0], sheet = orientation->faces[s].link, pieces[2];
        for (uint32_t corner = 0; corner < 3 && is_pair(&pairing->sets[s]); corner++) {
            uint64_t hash = edge_hash(pairing->mesh, triangle, corner);
            Vec3 start = mesh_corner(pairing->mesh, triangle, corner);
            if (!orientation_is_open(orientation, hash) || body_pieces_at(body, (Box){start, start}, pieces, 2) < 2)
                continue;
            TRY(ARRAY_PUSH(*out, (SheetEdge){.hash = orientation->faces[s].is_flipped ? 0 - hash : hash,
                                             .sheet = sheet,
                                             .votes = orientation->faces[sheet].votes}));
        }
    }
    return SCREE_OK;
}

static ScreeResult survey_piece(const Sheets *sheets, uint32_t piece, Pairing *pairing, FaceStateTable *face_states) {
    Cook *cook = sheets->cook;
    TRY(body_load_piece(cook->scratch, sheets->body, piece, pairing->mesh));
    TRY(find_pairs(pairing));
    TRY(list_face_states(pairing, face_states));
    TRY(list_open_edges(pairing, sheets->body, &sheets->edges[piece]));
    ScreeResult result = SCREE_OK;
    lock_acquire(cook->lock);
    for (size_t i = 0; i < face_states->count && result == SCREE_OK; i++)
        result = face_states_insert(&sheets->body->face_states, face_states->items[i]);
    lock_release(cook->lock);
    return result == SCREE_OK ? cook_advance(cook, 0) : result;
}

static ScreeResult survey_job(void *user, uint32_t piece, uint32_t lane) {
    (void)lane;
    const Sheets *sheets = user;
    PlainMesh mesh;
    Pairing pairing = {.materials = sheets->materials, .mesh = &mesh};
    FaceStateTable face_states = {0};
    ScreeResult result = survey_piece(sheets, piece, &pairing, &face_states);
    free(face_states.items);
    pairing_free(&pairing);
    plain_mesh_free(&mesh);
    return result;
}

ScreeResult twins_find_sheets(Cook *cook, const AssetMaterial *materials, Body *body, Sheets *out) {
    *out = (Sheets){.cook = cook, .materials = materials, .body = body};
    TRY(ALLOCATE(out->edges, body->pieces.count));
    TRY(jobs_for(cook->jobs, (uint32_t)body->pieces.count, survey_job, out));
    for (size_t i = 0; i < body->face_states.count; i++)
        TRY(face_states_insert(&body->used, body->face_states.items[i]));
    return orientation_across_pieces(out->edges, body->pieces.count);
}

void twins_free_sheets(Sheets *sheets) {
    for (size_t i = 0; sheets->edges && i < sheets->body->pieces.count; i++)
        free(sheets->edges[i].items);
    free(sheets->edges);
}

ScreeResult twins_pair(const Sheets *sheets, uint32_t piece, PlainMesh *mesh) {
    Pairing pairing = {.materials = sheets->materials, .mesh = mesh};
    ScreeResult result = find_pairs(&pairing);
    const SheetEdges *edges = &sheets->edges[piece];
    for (size_t i = 0; i < edges->count && result == SCREE_OK; i++)
        pairing.orientation.faces[edges->items[i].sheet].votes = edges->items[i].votes;
    if (result == SCREE_OK)
        result = keep_triangles(&pairing, sheets->body->face_states, sheets->cook->desc.face_ids);
    pairing_free(&pairing);
    return result;
}
