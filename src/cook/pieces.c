#include "cook/pieces.h"

#include "cook/halo.h"
#include "cook/partition.h"
#include "cook/precision.h"
#include "cook/quads.h"
#include "cook/stars.h"
#include "cook/twins.h"

typedef enum Round {
    ROUND_FIRST,   /* aligns doubled quads, and looks for twins */
    ROUND_QUADS,   /* aligns the quads that the first round's borders cut */
    ROUND_REGROUP, /* brings their new twins together */
    ROUND_JOINED,
} Round;

typedef struct Cutter {
    Cook *cook;
    const AssetMaterial *materials;
    Body *body;
    Round round;
    Cells cells;
    _Atomic bool has_doubled_quads, has_twins;
} Cutter;

static ScreeResult make_digest(Arena *arena, const Cook *cook, const Body *body, const PlainMesh *mesh,
                               PieceDigest *out) {
    bool *is_open = NULL;
    spill_drop(cook->scratch, &out->boundary);
    spill_drop(cook->scratch, &out->sizes);
    if (body->pieces.count > 1)
        TRY(stars_mark_open(arena, body->face_states, mesh, &is_open));
    if (is_open && body->survey.lacks_normals)
        TRY(halo_put_boundary(cook->scratch, mesh, is_open, &out->boundary));
    return precision_put_sizes(cook->scratch, body->survey.short_edge, mesh, is_open, out);
}

static ScreeResult store_piece(const Cutter *cutter, uint32_t piece, const PlainMesh *mesh) {
    const Body *body = cutter->body;
    spill_drop(cutter->cook->scratch, &body->pieces.items[piece].blob);
    TRY(chunk_put(cutter->cook->scratch, mesh, &body->pieces.items[piece]));
    Arena arena = {0};
    ScreeResult result = make_digest(&arena, cutter->cook, body, mesh, &body->digests[piece]);
    arena_free(&arena);
    return result == SCREE_OK ? cook_advance(cutter->cook, 0) : result;
}

static ScreeResult make_piece(Cutter *cutter, uint32_t piece, PlainMesh *mesh) {
    ChunkList *cell = &cutter->cells.lists[piece];
    TRY(chunks_get(cutter->cook->scratch, cell->items, cell->count, mesh));
    chunks_free(cutter->cook->scratch, cell);
    mesh->source_triangle_count = cutter->body->source_triangle_count;
    if (cutter->round == ROUND_QUADS || cutter->round == ROUND_REGROUP)
        TRY(mesh_sort_by_face_number(mesh));
    TRY(mesh_weld(mesh));
    bool was_aligned = false, has_twins = false;
    /* A quad that is flat at rest may fold along either diagonal in a pose. */
    if ((cutter->round == ROUND_FIRST || cutter->round == ROUND_QUADS) && !cutter->body->deformed)
        TRY(quads_align(cutter->cook, mesh, &was_aligned));
    if (cutter->round == ROUND_FIRST)
        TRY(twins_detect(mesh, &has_twins));
    if (was_aligned)
        cutter->has_doubled_quads = true;
    if (has_twins)
        cutter->has_twins = true;
    return store_piece(cutter, piece, mesh);
}

static ScreeResult piece_job(void *user, uint32_t piece, uint32_t lane) {
    (void)lane;
    PlainMesh mesh;
    ScreeResult result = make_piece(user, piece, &mesh);
    plain_mesh_free(&mesh);
    return result;
}

static RankedBox box_of_piece(const void *pieces, uint32_t piece) {
    return (RankedBox){chunk_box((const MeshChunk *)pieces + piece), 0};
}

static ScreeResult cut(Cutter *cutter) {
    Body *body = cutter->body;
    Cells *cells = &cutter->cells;
    body_free_digests(cutter->cook->scratch, body);
    bvh_free(&body->bvh);
    TRY(partition_body(cutter->cook, cutter->materials,
                       cutter->round == ROUND_QUADS ? CELL_AXES_OBLIQUE : CELL_AXES_STRAIGHT, body, cells));
    uint32_t count = 0;
    for (uint32_t i = 0; i < cells->count; i++)
        if (cells->lists[i].count)
            cells->lists[count++] = cells->lists[i];
    cells->count = count;
    TRY(ALLOCATE(body->pieces.items, count));
    body->pieces.count = body->pieces.capacity = count;
    TRY(ALLOCATE(body->digests, count));
    TRY(jobs_for(cutter->cook->jobs, count, piece_job, cutter));
    return bvh_build(cutter->cook->jobs, body->pieces.items, count, box_of_piece, &body->bvh);
}

static ScreeResult run_round(Cutter *cutter, Round round) {
    cutter->round = round;
    ScreeResult result = cut(cutter);
    cells_free(cutter->cook->scratch, &cutter->cells);
    return result;
}

typedef struct Pairer {
    const Cutter *cutter;
    Sheets sheets;
} Pairer;

static ScreeResult pair_job(void *user, uint32_t piece, uint32_t lane) {
    (void)lane;
    const Pairer *pairer = user;
    const Cutter *cutter = pairer->cutter;
    PlainMesh mesh;
    ScreeResult result = body_load_piece(cutter->cook->scratch, cutter->body, piece, &mesh);
    if (result == SCREE_OK)
        result = twins_pair(&pairer->sheets, piece, &mesh);
    if (result == SCREE_OK)
        result = store_piece(cutter, piece, &mesh);
    plain_mesh_free(&mesh);
    return result;
}

static ScreeResult pair_twins(const Cutter *cutter) {
    Body *body = cutter->body;
    Pairer pairer = {.cutter = cutter};
    ScreeResult result = twins_find_sheets(cutter->cook, cutter->materials, body, &pairer.sheets);
    if (result == SCREE_OK)
        result = jobs_for(cutter->cook->jobs, (uint32_t)body->pieces.count, pair_job, &pairer);
    twins_free_sheets(&pairer.sheets);
    TRY(result);
    uint32_t before = body->triangle_count;
    body->triangle_count = 0;
    for (size_t i = 0; i < body->pieces.count; i++)
        body->triangle_count += body->pieces.items[i].triangle_count;
    return cook_advance(cutter->cook, (uint64_t)WORK_PER_SOURCE_TRIANGLE * (before - body->triangle_count));
}

ScreeResult pieces_from_source(Cook *cook, const AssetMaterial *materials, Body *body) {
    Cutter cutter = {.cook = cook, .materials = materials, .body = body};
    TRY(run_round(&cutter, ROUND_FIRST));
    if (cutter.has_doubled_quads && body->pieces.count > 1) {
        TRY(run_round(&cutter, ROUND_QUADS));
        TRY(run_round(&cutter, ROUND_REGROUP));
    }
    return cutter.has_twins ? pair_twins(&cutter) : SCREE_OK;
}

ScreeResult pieces_from_members(Cook *cook, const AssetMaterial *materials, Body *body) {
    return run_round(&(Cutter){.cook = cook, .materials = materials, .body = body}, ROUND_JOINED);
}
