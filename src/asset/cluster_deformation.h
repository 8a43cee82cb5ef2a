/* Packs, unpacks and codes the deformation of a cluster, which layout.h describes. Every function here needs
 * CLUSTER_HAS_DEFORMATION. */
#ifndef SCREE_ASSET_CLUSTER_DEFORMATION_H
#define SCREE_ASSET_CLUSTER_DEFORMATION_H

#include "asset/coder.h"

enum {
    CLUSTER_MAX_JOINTS = MESH_MAX_INFLUENCES * CLUSTER_MAX_VERTICES,
    DEFORMATION_MAX_WORDS = DEFORMATION_HEADER_WORDS + (DEFORMATION_SKIN_WORDS + 1) * CLUSTER_MAX_VERTICES +
                            DEFORMATION_JOINT_WORDS * CLUSTER_MAX_JOINTS,
};

uint32_t deformation_words(const UnpackedCluster *cluster);

/* Both return the word after the deformation. */
uint32_t *deformation_pack(const UnpackedCluster *cluster, uint32_t *words);
const uint32_t *deformation_unpack(const uint32_t *words, UnpackedCluster *out);

void deformation_encode(PageEncoder *encoder, const UnpackedCluster *cluster, const Neighbours *neighbours);

/* On success the skins keep to the rules of VertexSkin. */
ScreeResult deformation_decode(PageDecoder *decoder, UnpackedCluster *cluster, const Neighbours *neighbours);

#endif
