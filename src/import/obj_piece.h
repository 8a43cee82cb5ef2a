/* Parses the vertices and faces in a piece of an OBJ file, on any thread, and lists its other statements. */
#ifndef SCREE_IMPORT_OBJ_PIECE_H
#define SCREE_IMPORT_OBJ_PIECE_H

#include "import/faces.h"
#include "import/text.h"

typedef struct ObjCounts {
    uint64_t points, uvs, normals;
} ObjCounts;

typedef struct ObjStatement {
    Text keyword, value;
    uint32_t point_count, triangle_count; /* before it in the piece */
} ObjStatement;

/* All zero to begin with. It keeps its memory from one piece to the next. */
typedef struct ObjPiece {
    Array(DVec3) points;
    FileColors colors; /* of the first points */
    Uvs uvs;
    Vectors normals;
    Faces faces; /* without materials or groups */
    Array(ObjStatement) statements;
    bool has_faces_with_uvs, has_faces_without_uvs;
    bool needs_counts;    /* it has relative indices, and was parsed without `before`; only its tables are complete */
    DeferredError error;  /* ends the piece early */
    const char *error_at; /* that statement */

    const Workspace *workspace;
    const ObjCounts *before;
    Text rest;
    Array(char) joined; /* a statement that spans lines */
} ObjPiece;

/* `before` counts what precedes the text in the file, and is NULL if that is not known yet. */
void obj_piece_parse(ObjPiece *piece, const Workspace *workspace, Text text, const ObjCounts *before);

void obj_piece_free(ObjPiece *piece);

#endif
