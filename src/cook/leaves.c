/* Builds level 0. One job gives a piece its normals, and quantizes, welds and clusters it, in memory that fits the
 * CPU's cache. */
#include "cook/leaves.h"

#include "cook/halo.h"
#include "cook/normal_offsets.h"
#include "cook/precision.h"

#include <string.h>

typedef struct Leaves {
    Cook *cook;
    const Encoding *encoding;
    Body *body;
    float crease_cosine;
    ClusterBatches *batches; /* one per piece */
} Leaves;

static ScreeResult quantize(Arena *arena, const Leaves *leaves, const Encoding *encoding, uint32_t piece,
                            Patch *patch) {
    const PlainMesh *mesh = encoding->piece;
    float *quanta = NULL;
    TRY(ARENA_ALLOCATE(arena, quanta, mesh->vertex_count));
    bool is_adaptive = leaves->cook->desc.position_step == 0 && !encoding->deformed;
    if (is_adaptive)
        TRY(precision_choose(arena, leaves->cook->scratch, leaves->body, encoding->contacts, encoding->grid_step, piece,
                             mesh, quanta));
    patch->vertex_count = mesh->vertex_count;
    TRY(ARENA_ALLOCATE(arena, patch->vertices, patch->vertex_count));
    for (uint32_t v = 0; v < patch->vertex_count; v++)
        patch->vertices[v] = encoding_quantize(encoding, v, is_adaptive ? quanta[v] : 1);
    return SCREE_OK;
}

/* The patch uses the piece's indices in place. */
static ScreeResult make_patch(Arena *arena, const Leaves *leaves, const Encoding *encoding, uint32_t piece,
                              Patch *patch) {
    const PlainMesh *mesh = encoding->piece;
    *patch = (Patch){.triangle_count = mesh->triangle_count, .indices = mesh->indices};
    TRY(ARENA_ALLOCATE(arena, patch->materials, patch->triangle_count));
    for (const MeshPart *part = mesh->parts; part < mesh->parts + mesh->part_count; part++)
        for (uint32_t i = 0; i < part->triangle_count; i++)
            patch->materials[part->first_triangle + i] = part->material;
    if (leaves->cook->desc.face_ids)
        TRY(ARENA_ALLOCATE(arena, patch->sources, patch->triangle_count));
    for (uint32_t t = 0; patch->sources && t < patch->triangle_count; t++)
        patch->sources[t] = t;
    TRY(quantize(arena, leaves, encoding, piece, patch));
    patch_drop_collapsed(patch);
    TRY(patch_weld(arena, patch));
    return normal_offsets_find(arena, encoding, 0, patch, &(float){0});
}

static ScreeResult cluster_piece(Arena *arena, const Leaves *leaves, uint32_t piece, PlainMesh *mesh,
                                 ClusterList *clusters) {
    Cook *cook = leaves->cook;
    Encoding encoding = *leaves->encoding;
    encoding.piece = mesh;
    TRY(body_load_piece(cook->scratch, leaves->body, piece, mesh));
    if (!encoding.layers->contacts)
        spill_drop(cook->scratch, &leaves->body->pieces.items[piece].blob);
    if (leaves->body->survey.lacks_normals)
        TRY(halo_generate_normals(cook, leaves->body, piece, leaves->crease_cosine, mesh));
    Patch patch;
    TRY(make_patch(arena, leaves, &encoding, piece, &patch));
    TRY(residents_check(&encoding.layers->residents));
    TRY(clusters_build(arena, &encoding, &patch, clusters));
    TRY(batch_put(cook->scratch, clusters, 1, &leaves->batches->items[piece]));
    return cook_advance(cook, mesh->triangle_count);
}

static ScreeResult piece_job(void *user, uint32_t piece, uint32_t lane) {
    (void)lane;
    Arena arena = {0};
    PlainMesh mesh;
    ClusterList clusters = {0};
    ScreeResult result = cluster_piece(&arena, user, piece, &mesh, &clusters);
    clusters_free(&clusters);
    plain_mesh_free(&mesh);
    arena_free(&arena);
    return result;
}

ScreeResult leaves_build(Cook *cook, const Encoding *encoding, Body *body, ClusterBatches *out) {
    Leaves leaves = {.cook = cook, .encoding = encoding, .body = body, .batches = out};
    if (body->survey.lacks_normals)
        TRY(halo_choose_crease(cook, body, &leaves.crease_cosine));
    TRY(ALLOCATE(out->items, body->pieces.count));
    out->count = (uint32_t)body->pieces.count;
    TRY(jobs_for(cook->jobs, out->count, piece_job, &leaves));
    return batches_finish(cook->jobs, out);
}
