/* Reads an element's rows a piece at a time. Text is parsed on all threads, in the hope that a row ends where each
 * piece does. Where one does not, or has an error, its rows are read again in order. */
#ifndef SCREE_IMPORT_PLY_PIECES_H
#define SCREE_IMPORT_PLY_PIECES_H

#include "import/faces.h"
#include "import/ply_rows.h"

/* What consecutive rows became. */
typedef struct PlyPiece {
    ByteArray vertices;
    Faces faces;
    bool lacks_a_texture;
    void *user;
} PlyPiece;

typedef struct PlyPieceUser {
    /* Adds a row to the piece, which is its first argument, and changes nothing else. Runs on any thread. */
    ScreeResult (*use_row)(void *piece, const PlyElement *element, const PlyRows *rows);
    /* Takes the pieces in order. */
    ScreeResult (*use_piece)(const PlyPiece *piece);
    void *user;
} PlyPieceUser;

ScreeResult ply_pieces_read(PlyRows *rows, const PlyElement *element, const PlyPieceUser *user);

#endif
