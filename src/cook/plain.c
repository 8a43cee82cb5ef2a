#include "cook/plain.h"

#include "cook/normals.h"

/* Appends a chunk of either the blended parts or the others, if there are any. */
static ScreeResult put_parts(Spill *spill, const AssetMaterial *materials, const PlainMesh *mesh, bool is_blended,
                             uint32_t *triangles, ChunkList *out) {
    uint32_t count = 0;
    for (const MeshPart *part = mesh->parts; part < mesh->parts + mesh->part_count; part++)
        if ((materials[part->material].factors.alpha_mode == SCREE_ALPHA_BLEND) == is_blended)
            for (uint32_t i = 0; i < part->triangle_count; i++)
                triangles[count++] = part->first_triangle + i;
    return count ? chunks_append(spill, mesh, triangles, count, out) : SCREE_OK;
}

static ScreeResult split_chunk(Spill *spill, const AssetMaterial *materials, MeshChunk *chunk, ChunkList *solid,
                               ChunkList *blended) {
    uint32_t *triangles = NULL;
    TRY(ALLOCATE(triangles, chunk->triangle_count));
    PlainMesh mesh;
    ScreeResult result = chunks_get(spill, chunk, 1, &mesh);
    spill_drop(spill, &chunk->blob);
    if (result == SCREE_OK)
        result = put_parts(spill, materials, &mesh, false, triangles, solid);
    if (result == SCREE_OK)
        result = put_parts(spill, materials, &mesh, true, triangles, blended);
    plain_mesh_free(&mesh);
    free(triangles);
    return result;
}

ScreeResult plain_set_aside(const Cook *cook, const AssetMaterial *materials, Body *body, ChunkList *blended) {
    ChunkList all = body->pieces;
    body->pieces = (ChunkList){0};
    ScreeResult result = SCREE_OK;
    for (size_t i = 0; i < all.count && result == SCREE_OK; i++)
        result = split_chunk(cook->scratch, materials, &all.items[i], &body->pieces, blended);
    chunks_free(cook->scratch, &all);
    for (size_t i = 0; i < blended->count; i++)
        body->triangle_count -= blended->items[i].triangle_count;
    return result;
}

ScreeResult plain_finish(const Cook *cook, ChunkList *blended, PlainMesh *plain) {
    if (blended->count) {
        TRY(chunks_get(cook->scratch, blended->items, blended->count, plain));
        chunks_free(cook->scratch, blended);
    }
    if (!plain->triangle_count)
        return SCREE_OK;
    if (plain->triangle_count > UINT32_MAX / 3)
        return FAIL(SCREE_ERROR_LIMIT, "a skinned, morphed or blended mesh has %u triangles; the limit is %u",
                    plain->triangle_count, UINT32_MAX / 3);
    if (!cook->desc.face_ids) {
        free(plain->face_ids);
        plain->face_ids = NULL;
    }
    return normals_generate(plain);
}
