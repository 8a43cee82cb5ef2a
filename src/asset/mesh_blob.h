/* Plain meshes in a spill. Joints and morph targets are left out. */
#ifndef SCREE_ASSET_MESH_BLOB_H
#define SCREE_ASSET_MESH_BLOB_H

#include "asset/mesh.h"
#include "base/spill.h"

ScreeResult mesh_blob_put(Spill *spill, const PlainMesh *mesh, Blob *out);

/* Reads meshes that have the same origin and the same arrays, one after another into one. Only face ids may be in some
 * and not in others; where absent, they count the triangles of the whole, or are 0 for backs. `out` needs freeing even
 * after a failure. */
ScreeResult mesh_blob_get(const Spill *spill, const Blob *blobs, size_t count, PlainMesh *out);

/* Copies some of a mesh's triangles, with their face ids and only the vertices that they use. `out`
 * needs freeing even after a failure. */
ScreeResult plain_mesh_extract(const PlainMesh *mesh, const uint32_t *triangles, uint32_t count, PlainMesh *out);

#endif
