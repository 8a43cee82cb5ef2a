/* Makes the chunks of one mesh from faces as OBJ, PLY and STL list them, out of core.
 *
 * The reader first hands over its vertices and attributes as tables, and its faces in batches. Each later pass over the
 * batches gathers what they refer to (polygon_batch.h). The last pass makes the chunks. Others come before it only if
 * the file needs them: to find the variants of materials, and to sum the normals of smoothing groups. */
#ifndef SCREE_IMPORT_POLYGONS_H
#define SCREE_IMPORT_POLYGONS_H

#include "import/vertex_rows.h"

enum {
    POLYGONS_MAX_VERTICES = INT32_MAX,
    POLYGONS_MAX_TRIANGLES = INT32_MAX,
    POLYGONS_BATCH_TRIANGLES = 1 << 14, /* a batch ends with the face that reaches this */
    POLYGONS_MAX_RULES = 2
};

/* Faces that stay in the file, as rows of one size. */
typedef struct FaceRows {
    Table table;
    uint32_t triangles_each; /* as expected; at least 1 */
    /* Adds packed rows to an empty batch. Runs on any thread, and for each pass. */
    ScreeResult (*decode)(void *user, const uint8_t *rows, uint32_t count, Faces *out);
    void *user;
} FaceRows;

/* Where a batch of faces is. */
typedef struct BatchPlace {
    Blob faces; /* empty if they are in the FaceRows */
    uint32_t first_row, row_count;
    uint32_t first_triangle, triangle_count;
} BatchPlace;

/* Begin with polygons_open. Faces may refer to vertices and table entries that come later. */
typedef struct Polygons {
    const ReadRequest *request;
    Source *source;

    /* The reader sets these before polygons_end. What the tables point to must last until polygons_close. */
    uint32_t first_index;                 /* the file's index base, 0 or 1, for messages */
    VertexRows vertices;                  /* empty if the batches have their own positions */
    VertexRows color_rows;                /* the vertices' colours, if they are not in their rows */
    Table tables[CORNER_ATTRIBUTE_COUNT]; /* of Uv, Vec3 and FileColor, with an unused record before the first */
    uint32_t group_count;                 /* an upper bound on the smoothing groups but 0 */
    bool has_groups;                      /* without them, missing normals are left for the cooker */
    bool repeats_vertices;                /* each face has its own, so equal ones should be merged */
    bool is_capture;                      /* its colours and textures are likely to be photographed */
    bool skipped_points_or_lines;

    /* And these before polygons_close. */
    ColorRange vertex_colors, corner_colors;

    Faces pending; /* the batch that is being filled */
    Array(BatchPlace) batches;
    FaceRows rows;
    FaceSurvey survey;
    uint32_t stored_triangles; /* in `batches` */
    DVec3 origin;
    struct MaterialRule *rules[POLYGONS_MAX_RULES];
    Blob *normal_sums; /* by batch; NULL unless normals are generated */
} Polygons;

/* Gives the source its one mesh. Call polygons_close on failure too. */
ScreeResult polygons_open(const ReadRequest *request, Source *source, Polygons *out);

static inline uint32_t polygons_triangle_count(const Polygons *polygons) {
    return polygons->stored_triangles + faces_triangle_count(&polygons->pending);
}

/* Moves the pending faces to the spill. */
ScreeResult polygons_store_pending(Polygons *polygons);

/* faces_add for the pending batch, which may then be stored, and its own tables with it. */
static inline ScreeResult polygons_add_face(Polygons *polygons, uint32_t material) {
    TRY(faces_add(&polygons->pending, material));
    return faces_triangle_count(&polygons->pending) < POLYGONS_BATCH_TRIANGLES ? SCREE_OK
                                                                               : polygons_store_pending(polygons);
}

/* Appends the faces of `from` up to triangle `end`, all with one material and smoothing group. Group 0 is flat. */
ScreeResult polygons_append(Polygons *polygons, const Faces *from, FaceCursor *cursor, uint32_t end, uint32_t material,
                            uint32_t group);

/* Decodes and surveys the rows, on all threads. They must be the first faces. After a failure, none is added. */
ScreeResult polygons_add_rows(Polygons *polygons, const FaceRows *rows);

/* Replaces `out` by a batch. `buffer` is scratch. Safe on any thread. */
ScreeResult polygons_load_faces(const Polygons *polygons, uint32_t batch, ByteArray *buffer, Faces *out);

/* Ends a tape of a file's vertices, or of the entries that corners refer to, and checks their count. */
ScreeResult polygons_finish_table(Tape *tape, uint32_t record_bytes, Table *out);

/* After the last face. From here on there may be passes over the batches. */
ScreeResult polygons_end(Polygons *polygons);

/* Whether any corner has the attribute. Exporters that omit a whole table often keep the indices into it; those do not
 * count. */
bool polygons_have(const Polygons *polygons, CornerAttribute attribute);

static inline bool polygons_have_uvs(const Polygons *polygons) {
    return vertex_rows_have(&polygons->vertices, VERTEX_U) || polygons_have(polygons, CORNER_UV);
}

/* If `result` is SCREE_OK, fits the scene description's materials to the colours and makes the chunks. Either way,
 * frees the rest and returns the outcome. */
ScreeResult polygons_close(Polygons *polygons, ScreeResult result, Defects *defects);

/* The default material: two-sided, since these formats do not promise a consistent winding. */
AssetMaterial polygons_material(void);

#endif
