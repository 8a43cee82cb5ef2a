#include "cook/halo.h"

#include "cook/normals.h"
#include "cook/positions.h"

/* Past these limits the mesh is a tangle or has a hub there, and a piece's normals follow only what it could read. */
enum {
    MAX_NEIGHBOURS = 128,
    MAX_BOUNDARY_BYTES = 4 << 20, /* of the neighbours */
    MAX_HALO_TRIANGLES = 1 << 14,
    FLATNESS_PIECES = 16,
};

static ScreeResult list_touching(Arena *arena, const PlainMesh *mesh, const bool *is_marked, uint32_t **triangles,
                                 uint32_t *count) {
    TRY(ARENA_ALLOCATE(arena, *triangles, mesh->triangle_count));
    *count = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = &mesh->indices[3 * (size_t)t];
        if (is_marked[corners[0]] || is_marked[corners[1]] || is_marked[corners[2]])
            (*triangles)[(*count)++] = t;
    }
    return SCREE_OK;
}

static ScreeResult extract_boundary(Arena *arena, const PlainMesh *piece, const bool *is_open, PlainMesh *boundary) {
    uint32_t count = 0, *triangles = NULL;
    TRY(list_touching(arena, piece, is_open, &triangles, &count));
    PlainMesh shape = {.vertex_count = piece->vertex_count,
                       .triangle_count = piece->triangle_count,
                       .part_count = 1,
                       .positions = piece->positions,
                       .normals = piece->normals,
                       .indices = piece->indices,
                       .parts = &(MeshPart){.triangle_count = piece->triangle_count}};
    return plain_mesh_extract(&shape, triangles, count, boundary);
}

ScreeResult halo_put_boundary(Spill *spill, const PlainMesh *piece, const bool *is_open, Blob *out) {
    Arena arena = {0};
    PlainMesh boundary = {0};
    ScreeResult result = extract_boundary(&arena, piece, is_open, &boundary);
    if (result == SCREE_OK && boundary.triangle_count)
        result = mesh_blob_put(spill, &boundary, out);
    plain_mesh_free(&boundary);
    arena_free(&arena);
    return result;
}

typedef struct FlatnessSurvey {
    Cook *cook;
    const Body *body;
    uint32_t count;
    double shares[FLATNESS_PIECES];
} FlatnessSurvey;

static ScreeResult measure_flatness(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    FlatnessSurvey *survey = user;
    uint32_t piece = (uint32_t)((2 * index + 1) * survey->body->pieces.count / (2 * (size_t)survey->count));
    PlainMesh mesh;
    ScreeResult result = body_load_piece(survey->cook->scratch, survey->body, piece, &mesh);
    if (result == SCREE_OK)
        result = normals_measure_flatness(&mesh, &survey->shares[index]);
    plain_mesh_free(&mesh);
    return result;
}

ScreeResult halo_choose_crease(Cook *cook, const Body *body, float *cosine) {
    FlatnessSurvey survey = {.cook = cook, .body = body};
    if (body->triangle_count >= SCAN_MIN_TRIANGLES)
        survey.count = (uint32_t)MIN(body->pieces.count, FLATNESS_PIECES);
    TRY(jobs_for(cook->jobs, survey.count, measure_flatness, &survey));
    double sum = 0;
    for (uint32_t i = 0; i < survey.count; i++)
        sum += survey.shares[i];
    *cosine = normals_crease_cosine(survey.count ? sum / survey.count : 1);
    return SCREE_OK;
}

typedef struct Halo {
    Arena arena;
    PositionTable own; /* the positions of the piece's boundary */
    Box box;
    Array(Vec3) corners, normals;
} Halo;

static ScreeResult add_touching(Halo *halo, Arena *arena, const PlainMesh *boundary) {
    uint32_t *triangles = NULL, count = 0;
    bool *is_shared = NULL;
    TRY(ARENA_ALLOCATE(arena, is_shared, boundary->vertex_count));
    for (uint32_t v = 0; v < boundary->vertex_count; v++)
        is_shared[v] = box_distance_squared(&halo->box, boundary->positions[v]) == 0 &&
                       position_find(&halo->own, boundary->positions[v]) != NO_INDEX;
    TRY(list_touching(arena, boundary, is_shared, &triangles, &count));
    for (size_t i = 0; i < 3 * (size_t)count && halo->corners.count < 3 * (size_t)MAX_HALO_TRIANGLES; i++) {
        uint32_t vertex = boundary->indices[3 * (size_t)triangles[i / 3] + i % 3];
        TRY(ARRAY_PUSH(halo->corners, boundary->positions[vertex]));
        TRY(ARRAY_PUSH(halo->normals, boundary->normals ? boundary->normals[vertex] : (Vec3){0}));
    }
    return SCREE_OK;
}

static ScreeResult gather_halo(const Spill *spill, const Body *body, uint32_t piece, const PlainMesh *own_boundary,
                               Halo *halo) {
    uint32_t neighbours[MAX_NEIGHBOURS];
    halo->box = chunk_box(&body->pieces.items[piece]);
    TRY(position_table_build(&halo->arena, own_boundary->positions, own_boundary->vertex_count, &halo->own));
    uint32_t count = body_pieces_at(body, halo->box, neighbours, MAX_NEIGHBOURS);
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < count && bytes < MAX_BOUNDARY_BYTES; i++) {
        const Blob *blob = &body->digests[neighbours[i]].boundary;
        if (neighbours[i] == piece || !blob->size)
            continue;
        bytes += blob->size;
        Arena arena = {0};
        PlainMesh boundary;
        ScreeResult result = mesh_blob_get(spill, blob, 1, &boundary);
        if (result == SCREE_OK)
            result = add_touching(halo, &arena, &boundary);
        plain_mesh_free(&boundary);
        arena_free(&arena);
        TRY(result);
    }
    return SCREE_OK;
}

ScreeResult halo_generate_normals(Cook *cook, const Body *body, uint32_t piece, float crease_cosine, PlainMesh *mesh) {
    Halo halo = {0};
    PlainMesh boundary = {0};
    const Blob *blob = &body->digests[piece].boundary;
    ScreeResult result = blob->size ? mesh_blob_get(cook->scratch, blob, 1, &boundary) : SCREE_OK;
    if (result == SCREE_OK && blob->size)
        result = gather_halo(cook->scratch, body, piece, &boundary, &halo);
    NormalsDesc desc = {crease_cosine, halo.corners.items, halo.normals.items, (uint32_t)(halo.corners.count / 3)};
    if (result == SCREE_OK)
        result = normals_generate_with(&desc, mesh);
    plain_mesh_free(&boundary);
    free(halo.corners.items);
    free(halo.normals.items);
    arena_free(&halo.arena);
    return result;
}
