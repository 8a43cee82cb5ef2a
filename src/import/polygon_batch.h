/* Passes over the batches of a Polygons, each with the vertices and attributes that it uses. */
#ifndef SCREE_IMPORT_POLYGON_BATCH_H
#define SCREE_IMPORT_POLYGON_BATCH_H

#include "import/polygons.h"

typedef Array(Color) Colors;

/* The indices in `faces` refer to the arrays here, and to `faces.uvs`. Those that the mesh lacks are empty. */
typedef struct PolygonBatch {
    const Polygons *polygons;
    uint32_t number;
    uint32_t lane; /* below the thread count, for a pass's own scratch */
    Faces faces;

    /* By vertex, in the file's order, as is `faces.positions`. */
    Vectors normals;
    Uvs uvs;
    Colors colors;
    Array(bool) lacks_color;       /* empty unless some do; those are white */
    const uint32_t *file_vertices; /* their numbers in the file; only with PASS_POSITIONS */

    /* What corners refer to. */
    Vectors corner_normals;
    Colors corner_colors;

    ByteArray buffer;
    MeshParts spare_parts;
} PolygonBatch;

typedef enum PassKind {
    PASS_POSITIONS,
    PASS_EVERYTHING, /* with the materials that reassign.h has given so far */
} PassKind;

typedef ScreeResult BatchVisitor(void *user, PolygonBatch *batch);

/* Calls `visit` once for each batch, on any thread and in any order. It may change the batch. */
ScreeResult polygons_visit(const Polygons *polygons, PassKind kind, BatchVisitor *visit, void *user);

#endif
