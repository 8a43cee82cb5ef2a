/* The draw list's meshes in GPU memory. There is one for each SceneShape, which is uploaded when first requested, and
 * stays until it leaves the scene. */
#ifndef SCREE_RENDER_DRAWLIST_GEOMETRY_H
#define SCREE_RENDER_DRAWLIST_GEOMETRY_H

#include "render/drawlist/blocks.h"
#include "render/drawlist/leaves.h"
#include "scene/scene.h"

typedef struct PiecePart {
    uint32_t first_index, index_count; /* in the block */
    uint32_t material;                 /* as the mesh numbers them */
    DrawnFaces faces;
    DVec3 center; /* in source coordinates */
} PiecePart;

/* Triangles that share their arrays of vertices. */
typedef struct Piece {
    BlockPlace place;
    Array(PiecePart) parts; /* empty until the piece is allocated */
    Leaves decoded;         /* freed after the upload */
    bool is_uploaded;
} Piece;

typedef struct MeshGeometry {
    uint32_t generation, revision; /* of the scene's shape */
    uint32_t piece_count;
    Piece *pieces;     /* the mesh's plain triangles and then, once requested, its leaves */
    LeafGroups groups; /* of those leaves */
    bool is_queued;
} MeshGeometry;

/* Set the scene, and leave the rest zero. */
typedef struct DrawGeometry {
    const ScreeScene *scene;
    uint64_t shapes_seen;       /* position in the scene's change log */
    Array(MeshGeometry) meshes; /* by shape slot */
    Array(uint32_t) queue;      /* meshes with pieces to upload */
    Blocks blocks;
    bool is_uploading; /* in this frame */
} DrawGeometry;

/* Releases meshes that were changed or removed. Call it first in each frame. */
void draw_geometry_update(DrawGeometry *geometry, ScreeDevice *device);

/* Queues a shape for upload. */
ScreeResult draw_geometry_request(DrawGeometry *geometry, uint32_t shape, bool with_leaves);

/* Decodes the requested meshes, and allocates them in the blocks. */
ScreeResult draw_geometry_place(DrawGeometry *geometry, ScreeDevice *device, Jobs *jobs);

/* Imports the blocks, and adds the pass that uploads what was placed. */
void draw_geometry_sync(DrawGeometry *geometry, PassBuilder *builder);
void draw_geometry_submitted(DrawGeometry *geometry);
void draw_geometry_free(DrawGeometry *geometry, ScreeDevice *device);

#endif
