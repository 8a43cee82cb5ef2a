/* The rows of a PLY file, as text or binary, decoded one at a time. */
#ifndef SCREE_IMPORT_PLY_ROWS_H
#define SCREE_IMPORT_PLY_ROWS_H

#include "import/ply_header.h"

typedef Array(double) PlyList;

/* Set the first two and leave the rest zero. */
typedef struct PlyRows {
    PlyFormat format;
    Window window;
    double values[PLY_ROLE_COUNT]; /* the last row's single values, by role */
    PlyList indices, uvs, colors;  /* and its lists */
} PlyRows;

/* Either function may be NULL. */
typedef struct PlyRowUser {
    ScreeResult (*use_row)(void *user, const PlyElement *element, const PlyRows *rows);
    ScreeResult (*use_index)(void *user, double index); /* takes the list of indices in place of `indices` */
    void *user;
} PlyRowUser;

typedef struct PlyRowRange {
    size_t first, end;
    uint64_t end_offset; /* no row begins at or after this */
} PlyRowRange;

/* Reads rows of an element, and advances `range->first` past them. */
ScreeResult ply_rows_read_range(PlyRows *rows, const PlyElement *element, PlyRowRange *range, const PlyRowUser *user);

/* Reads its first `count` rows. */
static inline ScreeResult ply_rows_read(PlyRows *rows, const PlyElement *element, size_t count,
                                        const PlyRowUser *user) {
    return ply_rows_read_range(rows, element, &(PlyRowRange){0, count, UINT64_MAX}, user);
}

/* Refuses a file that goes on after its last element, as its header's counts are then wrong. */
ScreeResult ply_rows_check_end(PlyRows *rows);

void ply_rows_free(PlyRows *rows);

#endif
