/* A cooked mesh's source triangles, decoded from its pages into plain meshes. */
#ifndef SCREE_RENDER_DRAWLIST_LEAVES_H
#define SCREE_RENDER_DRAWLIST_LEAVES_H

#include "asset/asset.h"
#include "base/bulk.h"

typedef enum DrawnFaces {
    FACES_OF_MATERIAL,
    FACES_FRONT,
    FACES_BACK,
} DrawnFaces;

enum {
    FACES_SHIFT = 30 /* of the DrawnFaces in a part's material */
};

/* Positions are on the mesh's grid, and there is one part for each material and choice of faces. */
typedef struct Leaves {
    PlainMesh mesh;
    Bulk arrays; /* holds all of the mesh but its parts */
} Leaves;

/* Keeps the page that it read last, as small meshes share theirs. All zero is empty. */
typedef struct LeafReader {
    const ScreeAsset *asset;
    uint32_t page;
    uint32_t words[PAGE_WORDS];
} LeafReader;

/* Each piece is small enough for any device to bind. */
uint32_t leaves_piece_count(const ScreeAsset *asset, const AssetMesh *mesh);

/* `out` starts zero, and needs freeing even after a failure. */
ScreeResult leaves_decode(LeafReader *reader, const ScreeAsset *asset, const AssetMesh *mesh, uint32_t piece,
                          Leaves *out);

void leaves_free(Leaves *leaves);

#endif
