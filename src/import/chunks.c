#include "import/chunks.h"

ScreeResult chunk_put(Spill *spill, const PlainMesh *mesh, MeshChunk *out) {
    *out = (MeshChunk){.triangle_count = mesh->triangle_count, .low = *mesh->positions, .high = *mesh->positions};
    for (const Vec3 *at = mesh->positions; at < mesh->positions + mesh->vertex_count; at++) {
        out->low = (Vec3){MIN(out->low.x, at->x), MIN(out->low.y, at->y), MIN(out->low.z, at->z)};
        out->high = (Vec3){MAX(out->high.x, at->x), MAX(out->high.y, at->y), MAX(out->high.z, at->z)};
    }
    return mesh_blob_put(spill, mesh, &out->blob);
}

ScreeResult chunks_append(Spill *spill, const PlainMesh *mesh, const uint32_t *triangles, uint32_t count,
                          ChunkList *out) {
    TRY(ARRAY_RESERVE(*out, out->count + 1));
    PlainMesh chunk;
    ScreeResult result = plain_mesh_extract(mesh, triangles, count, &chunk);
    if (result == SCREE_OK)
        result = chunk_put(spill, &chunk, &out->items[out->count]);
    out->count += result == SCREE_OK;
    plain_mesh_free(&chunk);
    return result;
}

ScreeResult chunks_from_mesh(Spill *spill, const PlainMesh *mesh, ChunkList *out) {
    uint32_t *triangles = NULL;
    TRY(ALLOCATE(triangles, MIN(mesh->triangle_count, CHUNK_MAX_TRIANGLES)));
    ScreeResult result = SCREE_OK;
    for (uint32_t first = 0, count = 0; first < mesh->triangle_count && result == SCREE_OK; first += count) {
        count = MIN(mesh->triangle_count - first, CHUNK_MAX_TRIANGLES);
        for (uint32_t i = 0; i < count; i++)
            triangles[i] = first + i;
        result = chunks_append(spill, mesh, triangles, count, out);
    }
    free(triangles);
    return result;
}

ScreeResult chunks_get(const Spill *spill, const MeshChunk *chunks, size_t count, PlainMesh *out) {
    *out = (PlainMesh){0};
    Blob *blobs = NULL;
    TRY(ALLOCATE(blobs, count));
    for (size_t i = 0; i < count; i++)
        blobs[i] = chunks[i].blob;
    ScreeResult result = mesh_blob_get(spill, blobs, count, out);
    free(blobs);
    return result;
}

void chunks_free(Spill *spill, ChunkList *chunks) {
    for (size_t i = 0; i < chunks->count; i++)
        spill_drop(spill, &chunks->items[i].blob);
    free(chunks->items);
    *chunks = (ChunkList){0};
}
