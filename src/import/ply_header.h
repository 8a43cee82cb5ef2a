/* The header of a PLY file, which describes the rows that follow it. */
#ifndef SCREE_IMPORT_PLY_HEADER_H
#define SCREE_IMPORT_PLY_HEADER_H

#include "import/scalar.h"
#include "import/window.h"

typedef enum PlyFormat {
    PLY_NO_FORMAT,
    PLY_TEXT,
    PLY_LITTLE_ENDIAN,
    PLY_BIG_ENDIAN,
} PlyFormat;

/* What a property's name means. */
typedef enum PlyRole {
    PLY_UNUSED,
    PLY_X,
    PLY_Y,
    PLY_Z,
    PLY_NORMAL_X,
    PLY_NORMAL_Y,
    PLY_NORMAL_Z,
    PLY_U,
    PLY_V,
    PLY_RED,
    PLY_GREEN,
    PLY_BLUE,
    PLY_ALPHA,
    PLY_PACKED_COLOR, /* alpha, red, green and blue, from the highest byte down */
    PLY_MATERIAL_NUMBER,
    PLY_TEXTURE_NUMBER,
    PLY_INDEX_LIST,
    PLY_UV_LIST,
    PLY_COLOR_LIST,
    PLY_ROLE_COUNT,
} PlyRole;

/* What an element's name means. */
typedef enum PlyKind {
    PLY_OTHER,
    PLY_VERTICES,
    PLY_FACES,
    PLY_STRIPS,
    PLY_EDGES,
    PLY_MATERIALS,
} PlyKind;

typedef struct PlyProperty {
    Text name;
    ScalarType type;
    ScalarType count_type; /* of a list */
    PlyRole role;
} PlyProperty;

typedef struct PlyElement {
    Text name;
    PlyKind kind;
    size_t row_count;
    Array(PlyProperty) properties;
    ScalarType role_types[PLY_ROLE_COUNT]; /* SCALAR_NONE for the roles that it lacks */
} PlyElement;

typedef struct PlyHeader {
    PlyFormat format;
    Array(PlyElement) elements;
    Array(Text) texture_names;
    Arena arena; /* for the names */
} PlyHeader;

static inline bool ply_has_colors(const PlyElement *element) {
    const ScalarType *types = element->role_types;
    return types[PLY_RED] || types[PLY_COLOR_LIST] || types[PLY_PACKED_COLOR];
}

/* Leaves the window at the first row. Refuses row counts that the file is too short for. Free the header on failure
 * too. */
ScreeResult ply_header_read(Window *window, PlyHeader *header);
void ply_header_free(PlyHeader *header);

#endif
