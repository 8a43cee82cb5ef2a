/* A batch of consecutive faces of an OBJ, PLY or STL file, before their vertices are known. */
#ifndef SCREE_IMPORT_FACES_H
#define SCREE_IMPORT_FACES_H

#include "import/color_range.h"
#include "import/gather.h"

/* Per-corner (face-varying) attributes, which override the vertex's. */
typedef enum CornerAttribute {
    CORNER_UV,
    CORNER_NORMAL,
    CORNER_COLOR,
    CORNER_ATTRIBUTE_COUNT
} CornerAttribute;

typedef struct Corner {
    uint32_t vertex;
    uint32_t attributes[CORNER_ATTRIBUTE_COUNT]; /* 1-based indices into the file's tables or the batch's; 0 for none */
} Corner;

typedef struct Uv {
    float u, v;
} Uv;

/* A face with more than three corners, which is stored as a triangle fan until its positions are known. */
typedef struct Fan {
    uint32_t first_triangle, corner_count;
} Fan;

typedef Array(MeshPart) MeshParts;
typedef Array(Vec3) Vectors;
typedef Array(Uv) Uvs;

/* All zero is empty. */
typedef struct Faces {
    Indices indices;
    Indices attributes[CORNER_ATTRIBUTE_COUNT]; /* each is empty, or parallel to `indices` */
    Array(Fan) fans;
    MeshParts parts;
    MeshParts groups; /* runs of one smoothing group, which takes the place of the material; may be empty */

    /* Tables of the batch's own, for files that give these values with each face. */
    Uvs uvs;
    FileColors colors;
    Vectors positions;

    Array(Corner) face; /* the corners of the next face */
    bool skipped_points_or_lines;
} Faces;

static inline uint32_t faces_triangle_count(const Faces *faces) {
    return (uint32_t)(faces->indices.count / 3);
}

/* 0 if the corner lacks it. */
static inline uint32_t faces_attribute(const Faces *faces, CornerAttribute attribute, size_t corner) {
    return faces->attributes[attribute].count ? faces->attributes[attribute].items[corner] : 0;
}

RARELY_CALLED ScreeResult faces_grow_face(Faces *faces, const Workspace *workspace);

/* Appends to `face` a corner without attributes, for the caller to fill in. */
static inline ScreeResult faces_add_corner(Faces *faces, const Workspace *workspace, Corner **out) {
    if (faces->face.count == faces->face.capacity)
        TRY(faces_grow_face(faces, workspace));
    *out = &faces->face.items[faces->face.count++];
    **out = (Corner){0};
    return SCREE_OK;
}

/* Adds `face` and empties it. */
ScreeResult faces_add(Faces *faces, uint32_t material);

/* How far a batch has been copied to others. All zero is its start. */
typedef struct FaceCursor {
    uint32_t triangle;
    size_t fan;
} FaceCursor;

/* Appends the faces of `from` that begin before triangle `end`, with the entries that they use in its UVs and colours.
 * The caller extends the parts and groups. */
ScreeResult faces_append(Faces *faces, const Faces *from, FaceCursor *cursor, uint32_t end);

/* Gives every corner an entry for the attribute. */
ScreeResult faces_pad(Faces *faces, CornerAttribute attribute);

/* Gives a material to the triangles before `end` that have none. */
static inline ScreeResult parts_extend(MeshParts *parts, uint32_t end, uint32_t material) {
    uint32_t first = 0;
    if (parts->count) {
        MeshPart *last = &parts->items[parts->count - 1];
        if (last->material == material)
            last->triangle_count = end - last->first_triangle;
        first = last->first_triangle + last->triangle_count;
    }
    return first == end ? SCREE_OK : ARRAY_PUSH(*parts, (MeshPart){first, end - first, material});
}

/* Drop the blob on failure too. */
ScreeResult faces_put(Spill *spill, const Faces *faces, Blob *out);

/* Replaces the content. */
ScreeResult faces_get(const Spill *spill, Blob blob, Faces *faces);

/* Keeps the memory. */
void faces_clear(Faces *faces);
void faces_free(Faces *faces);

/* What must be known of all of a file's faces before any becomes a chunk. All zero is empty. */
typedef struct FaceSurvey {
    uint64_t corners_with[CORNER_ATTRIBUTE_COUNT];
    uint64_t fan_corners;
    uint32_t max_triangles; /* in a batch */
    bool has_own_uvs, skipped_points_or_lines;
    ColorSurvey colors;        /* the batches' own */
    Array(bool) uses_material; /* may be shorter than the list of materials */
} FaceSurvey;

/* The result does not depend on the order of the batches. */
ScreeResult face_survey_add(FaceSurvey *survey, const Faces *faces);
ScreeResult face_survey_use_material(FaceSurvey *survey, uint32_t material);

/* These formats put v = 0 at an image's bottom. */
static inline Uv faces_uv(double u, double v) {
    return (Uv){(float)u, (float)(1 - v)};
}

#endif
