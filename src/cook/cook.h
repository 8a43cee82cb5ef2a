/* Cooking builds an asset from a source: a Nanite-style cluster DAG for each mesh, packed into pages for streaming.
 * docs/cooking.md describes the steps. */
#ifndef SCREE_COOK_COOK_H
#define SCREE_COOK_COOK_H

#include "asset/asset.h"
#include "import/source.h"

/* The threads, memory and temporary folder that `desc` asks for. `out` needs freeing even after a failure. */
ScreeResult cook_workspace_create(const ScreeCookDesc *desc, Workspace *out);

/* Consumes the source: frees it piece by piece, and also on failure. If it has a workspace, the asset takes that one's
 * results. `desc` may be NULL. */
ScreeResult cook_source(Source *source, const ScreeCookDesc *desc, ScreeAsset **out);

#endif
