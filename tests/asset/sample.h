/* Generated clusters, pages and a whole asset. The kept files hold sample_asset(), version1.scree without its names, so
 * what these make must not change. */
#ifndef SCREE_TESTS_SAMPLE_H
#define SCREE_TESTS_SAMPLE_H

#include "asset/asset.h"
#include "asset/cluster.h"
#include "support/test.h"

#define ALL_ATTRIBUTES                                                                                                 \
    (CLUSTER_HAS_TANGENTS | CLUSTER_HAS_UV0 | CLUSTER_HAS_UV1 | CLUSTER_HAS_COLORS | CLUSTER_HAS_FACE_IDS)

enum {
    SAMPLE_TEXTURE_WIDTH = 130,
    SAMPLE_TEXTURE_HEIGHT = 3,
};

/* A leaf cluster on a bumpy surface, `side` by `side` squares with `side` at most 8, and materials 0 and 1. */
UnpackedCluster sample_patch(uint32_t side, uint32_t flags, uint32_t seed);

/* Skins it to up to two of that many joints, and morphs it like that many vertices. Either count may be 0. */
void sample_deform(UnpackedCluster *cluster, uint32_t joint_count, uint32_t morphed_vertices);

/* Returns the word count. */
uint32_t pack_page(const UnpackedCluster *clusters, uint32_t count, uint32_t words[PAGE_WORDS]);

/* Has something in every section. Mesh 0 has two levels in three pages, mesh 1 is skinned and morphed, and mesh 2 is
 * empty. From version 2 on, meshes 3 and 4 are the members of mesh 5. From version 3 on, mesh 0's groups are in a node
 * page, one of its parent clusters has baked colours, and there are two textures; the older kept files have two images
 * of one black pixel instead. From version 4 on, mesh 1 has clusters too. */
ScreeAsset *sample_asset(uint32_t version);

#endif
