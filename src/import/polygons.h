/* Builds one indexed triangle mesh from faces as OBJ, PLY and STL list them. */
#ifndef SCREE_IMPORT_POLYGONS_H
#define SCREE_IMPORT_POLYGONS_H

#include "import/reader.h"

enum {
    POLYGONS_MAX_VERTICES = INT32_MAX,
    POLYGONS_MAX_TRIANGLES = 1400000000 /* so that corners can be numbered in 32 bits */
};

/* What a corner has of its own, in place of its vertex's. */
typedef struct CornerLook {
    uint32_t uv, normal; /* places in Polygons' tables, from 1; 0 for none */
    uint8_t color[4];    /* all zero for none */
} CornerLook;

typedef struct Corner {
    uint32_t vertex;
    CornerLook look;
} Corner;

typedef struct Uv {
    float u, v;
} Uv;

/* A face with more than three corners, which stands in the mesh as a fan until its positions are known. */
typedef struct Fan {
    uint32_t first_triangle, corner_count;
} Fan;

/* Set `mesh` and leave the rest zero. The reader sets the mesh's vertex count and its attributes per vertex, and gives
 * positions either there or as `points`. Faces may refer to vertices and table entries that come later. */
typedef struct Polygons {
    PlainMesh *mesh;
    uint32_t first_index; /* what the file calls its first vertex, for messages */
    Array(DVec3) points;
    Array(Uv) uvs;
    Array(Vec3) normals;
    Array(Corner) face; /* the corners of the next face */
    Array(uint32_t) indices;
    Array(CornerLook) looks; /* of the first entries of `indices` */
    Array(Fan) fans;
    Array(MeshPart) parts;
    bool has_corner_colors, skipped_points_or_lines;
} Polygons;

/* Adds `face` and empties it. */
ScreeResult polygons_add_face(Polygons *polygons, uint32_t material);

/* Gives a material to the triangles that were appended to `indices` since the last call. */
ScreeResult polygons_assign_material(Polygons *polygons, uint32_t material);

/* Sets the mesh's vertex count from `points`. */
ScreeResult polygons_count_points(Polygons *polygons);

/* If `result` is SCREE_OK, completes the mesh and fits the stage's materials to its colours. Either way, frees the rest
 * and returns the outcome. */
ScreeResult polygons_close(Polygons *polygons, ScreeResult result, Stage *stage, bool *skipped_points_or_lines);

/* The default for these formats, which do not promise a consistent winding. */
StageMaterial polygons_material(void);

/* These formats put v = 0 at an image's bottom. */
static inline Uv polygons_uv(double u, double v) {
    return (Uv){(float)u, (float)(1 - v)};
}

/* Rounds a value from 0 to 255. */
static inline uint8_t polygons_color_byte(double value) {
    return value > 0 ? (uint8_t)MIN(value + 0.5, 255) : 0;
}

#endif
