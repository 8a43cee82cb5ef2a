/* Meshes that need not fit in memory, as runs of consecutive triangles in a spill. */
#ifndef SCREE_IMPORT_CHUNKS_H
#define SCREE_IMPORT_CHUNKS_H

#include "asset/mesh_blob.h"

enum {
    CHUNK_MAX_TRIANGLES = 1 << 15
};

/* A plain mesh with its own copies of the vertices that it uses, and no others. It has face ids, which count within the
 * whole mesh. All chunks of a mesh have its origin and the same vertex arrays. */
typedef struct MeshChunk {
    Blob blob;
    uint32_t triangle_count; /* at least 1 */
    Vec3 low, high;          /* of its positions */
} MeshChunk;

/* In the order of their triangles. Where chunks end, and how their vertices are numbered, depends on the file alone. */
typedef Array(MeshChunk) ChunkList;

/* `mesh` must be such a chunk. Safe on any thread. */
ScreeResult chunk_put(Spill *spill, const PlainMesh *mesh, MeshChunk *out);

/* Appends a chunk with those of a mesh's triangles. */
ScreeResult chunks_append(Spill *spill, const PlainMesh *mesh, const uint32_t *triangles, uint32_t count,
                          ChunkList *out);

/* Cuts a static mesh into chunks, and appends them. */
ScreeResult chunks_from_mesh(Spill *spill, const PlainMesh *mesh, ChunkList *out);

/* Reads chunks into one mesh, which needs freeing even after a failure. */
ScreeResult chunks_get(const Spill *spill, const MeshChunk *chunks, size_t count, PlainMesh *out);

void chunks_free(Spill *spill, ChunkList *chunks);

#endif
