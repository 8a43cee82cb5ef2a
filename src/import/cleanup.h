/* Validates and repairs a reader's output, so that it meets the guarantees in source.h. */
#ifndef SCREE_IMPORT_CLEANUP_H
#define SCREE_IMPORT_CLEANUP_H

#include "import/source.h"

/* What reading has found wrong so far. All zero is nothing. */
typedef struct Defects {
    _Atomic size_t degenerate_triangles, non_finite_triangles, non_finite_values;
    bool skipped_points_or_lines;
} Defects;

/* How many chunks cleanup_store may make of so many triangles. */
static inline uint32_t cleanup_slot_count(uint32_t triangle_count) {
    return DIVIDE_UP(triangle_count, CHUNK_MAX_TRIANGLES);
}

/* Cleans consecutive triangles of a static mesh in place, and stores what is left of them in the first of `slots`,
 * which start as zeros. `mesh` has face ids, and no unused vertex. Safe on any thread. */
ScreeResult cleanup_store(Spill *spill, PlainMesh *mesh, Defects *defects, MeshChunk *slots);

/* Gives a list that many slots for cleanup_store. */
ScreeResult cleanup_make_slots(ChunkList *chunks, size_t count);

/* Removes the slots that stayed empty, and cleans in place the meshes that are in memory. Then refuses a source without
 * triangles, naming the defects as the cause, or else warns of them. */
ScreeResult cleanup_source(Source *source, Defects *defects, const ScreeLogger *logger);

/* The message counts vertices from `first_index`, as the file does. */
ScreeResult cleanup_check_index(uint32_t index, uint32_t vertex_count, uint32_t first_index);

#endif
