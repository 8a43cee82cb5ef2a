/* Cooking: from a source to an asset. docs/cooking.md describes the stages. */
#ifndef SCREE_COOK_COOK_H
#define SCREE_COOK_COOK_H

#include "asset/asset.h"
#include "import/source.h"

/* Frees the source, piece by piece as it goes, and also on failure. `desc` may be NULL. */
ScreeResult cook_source(Source *source, const ScreeCookDesc *desc, ScreeAsset **out);

/* Reads a source file and cooks it. Errors and warnings lack the path. `watcher` may be NULL. */
ScreeResult cook_file(const char *path, const ScreeCookDesc *desc, const SourceWatcher *watcher, ScreeAsset **out);

#endif
