/* Decodes a cooked mesh's leaf clusters, which hold its source triangles, from pages into plain meshes. */
#ifndef SCREE_RENDER_DRAWLIST_LEAVES_H
#define SCREE_RENDER_DRAWLIST_LEAVES_H

#include "asset/asset.h"
#include "base/bulk.h"

typedef enum DrawnFaces {
    FACES_OF_MATERIAL,
    FACES_FRONT,
    FACES_BACK,
    FACES_OF_SHEET, /* the front or, if it is blended, those of its material */
} DrawnFaces;

enum {
    FACES_SHIFT = 30 /* of the DrawnFaces in a part's material */
};

/* Positions are on the mesh's grid, and there is one part for each material and choice of faces. */
typedef struct Leaves {
    PlainMesh mesh;
    Bulk arrays; /* holds every array except `parts` */
} Leaves;

/* Caches the last page read, as small meshes share pages. All zero is empty. */
typedef struct LeafReader {
    const ScreeAsset *asset;
    uint32_t page;
    uint32_t words[PAGE_WORDS];
} LeafReader;

/* Consecutive clusters of a page. */
typedef struct LeafGroup {
    uint32_t page, first, count;
} LeafGroup;

/* All zero is empty; release it with free(items). */
typedef struct LeafGroups {
    LeafGroup *items;
    uint32_t count;
} LeafGroups;

/* Replaces `out` with the groups that may hold source triangles of a mesh that has levels. */
ScreeResult leaves_find_groups(const ScreeAsset *asset, const AssetMesh *mesh, LeafGroups *out);

/* Leaves are split into pieces small enough for any device to bind. */
uint32_t leaves_piece_count(LeafGroups groups);

/* `out` starts zero, and needs freeing even after a failure. */
ScreeResult leaves_decode(LeafReader *reader, const ScreeAsset *asset, const AssetMesh *mesh, LeafGroups all,
                          uint32_t piece, Leaves *out);

void leaves_free(Leaves *leaves);

#endif
