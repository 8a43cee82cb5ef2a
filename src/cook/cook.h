/* Cooking: from a source to an asset. docs/cooking.md describes the stages. */
#ifndef SCREE_COOK_COOK_H
#define SCREE_COOK_COOK_H

#include "asset/asset.h"
#include "import/source.h"

/* Frees the source, piece by piece as it goes, and also on failure. `desc` may be NULL. */
ScreeResult cook_source(Source *source, const ScreeCookDesc *desc, ScreeAsset **out);

#endif
