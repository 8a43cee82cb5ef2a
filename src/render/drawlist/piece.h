/* A plain mesh as the words that shaders read; layout.h describes them. */
#ifndef SCREE_RENDER_DRAWLIST_PIECE_H
#define SCREE_RENDER_DRAWLIST_PIECE_H

#include "asset/mesh.h"

typedef struct PieceSource {
    const PlainMesh *mesh;
    float to_grid[4];
    bool has_face_ids;
} PieceSource;

/* Writes the piece that starts at `first_word` of its block, unless `words` is NULL, and returns its word count. */
uint64_t piece_write(const PieceSource *source, uint32_t first_word, uint32_t *words);

/* The word of a piece at which its indices start. */
uint32_t piece_index_offset(const PlainMesh *mesh);

#endif
