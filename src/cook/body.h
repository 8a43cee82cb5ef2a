/* A body is the input of one cluster DAG: the triangles of a mesh, or of several joined meshes. They
 * stay in the scratch spill, as compact pieces that jobs load one at a time. */
#ifndef SCREE_COOK_BODY_H
#define SCREE_COOK_BODY_H

#include "cook/bvh.h"
#include "cook/face_states.h"
#include "cook/triangles.h"
#include "import/chunks.h"

enum {
    BODY_MAX_TRIANGLES = 1 << 30
};

/* Measured once, before the body is cut into pieces. */
typedef struct BodySurvey {
    Box box;
    Box bulk;          /* without outliers: around a sample of corners, and one whole triangle */
    double short_edge; /* the 10th percentile of edge length, from a sample */
    float largest_uv[CLUSTER_UV_SETS];
    bool has_normals, has_tangents, has_uvs[CLUSTER_UV_SETS], has_colors; /* the arrays */
    bool lacks_normals;                                                   /* at some vertex */
    bool lacks_tangents;                                                  /* at some vertex with a normal map */
} BodySurvey;

/* What the neighbours of a piece need to know of it. */
typedef struct PieceDigest {
    Blob boundary; /* see halo.h */
    Blob sizes;    /* see precision.h */
    bool has_small_features;
} PieceDigest;

typedef struct Body {
    DVec3 origin;
    uint32_t triangle_count, source_triangle_count;
    ChunkList pieces;     /* at first the source's chunks */
    PieceDigest *digests; /* per piece */
    Bvh bvh;              /* over the pieces */
    BodySurvey survey;
    bool is_foliage;
    Array(uint32_t) leaf_materials; /* if so: those whose triangles are mostly in leaves and twigs */
    double leaf_width;              /* if so: their mean chord, in source units, or 0 for a lawn */
    FaceStateTable face_states;
    FaceStateTable used;           /* those that its triangles have, also if there is no table */
    struct DeformedMesh *deformed; /* NULL for a static mesh */
} Body;

typedef Array(Body) BodyList;

static inline Box chunk_box(const MeshChunk *chunk) {
    return (Box){chunk->low, chunk->high};
}

/* `out` needs freeing even after a failure. */
ScreeResult body_load_piece(const Spill *spill, const Body *body, uint32_t piece, PlainMesh *out);

/* Lists, in ascending order, the pieces whose boxes touch `box`. Stops at `capacity` of them. */
uint32_t body_pieces_at(const Body *body, Box box, uint32_t *pieces, uint32_t capacity);

void body_free_digests(Spill *spill, Body *body);

/* Keeps the face states, which the body's hierarchy still uses. */
void body_free_triangles(Spill *spill, Body *body);
void body_free(Spill *spill, Body *body);

#endif
