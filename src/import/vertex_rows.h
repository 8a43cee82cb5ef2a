/* The vertices of an OBJ, PLY or STL file, as a table of binary rows: in the file itself, or on a tape. */
#ifndef SCREE_IMPORT_VERTEX_ROWS_H
#define SCREE_IMPORT_VERTEX_ROWS_H

#include "import/extent.h"
#include "import/faces.h"
#include "import/scalar.h"

typedef enum VertexField {
    VERTEX_X,
    VERTEX_NORMAL_X = VERTEX_X + 3,
    VERTEX_U = VERTEX_NORMAL_X + 3,
    VERTEX_RED = VERTEX_U + 2,
    VERTEX_ALPHA = VERTEX_RED + 3,
    VERTEX_MATERIAL, /* an index into the palette, in place of a colour; negative for none */
    VERTEX_FIELD_COUNT
} VertexField;

typedef struct VertexRows {
    Table table;
    bool is_swapped;
    struct {
        ScalarType type; /* SCALAR_NONE if it is absent */
        uint32_t offset;
    } fields[VERTEX_FIELD_COUNT];
    FileColors palette; /* borrowed */
} VertexRows;

/* Appends `count` consecutive fields to the layout of a row. */
void vertex_rows_add_fields(VertexRows *rows, VertexField first, uint32_t count, ScalarType type);

static inline bool vertex_rows_have(const VertexRows *rows, VertexField field) {
    return rows->fields[field].type != SCALAR_NONE;
}

/* Whether positions are floats, which need no origin. */
bool vertex_rows_fit_floats(const VertexRows *rows);

/* These decode `count` packed rows. The first reads three fields and subtracts `origin`. */
void vertex_rows_vectors(const VertexRows *rows, VertexField first, DVec3 origin, const uint8_t *bytes, size_t count,
                         Vec3 *out);
void vertex_rows_uvs(const VertexRows *rows, const uint8_t *bytes, size_t count, Uv *out);

/* These decode one. */
DVec3 vertex_rows_point(const VertexRows *rows, const uint8_t *row);
ScreeResult vertex_rows_color(const VertexRows *rows, const uint8_t *row, FileColor *out);

/* Gives a 1-based index into a palette of `count` colours, or 0 for a negative number. */
ScreeResult palette_index(size_t count, double number, uint32_t *out);

/* Reads every row's colour, on all threads. */
ScreeResult vertex_rows_survey_colors(const VertexRows *rows, const ReadRequest *request, ColorSurvey *out);

#endif
