/* Cooked assets, kept in a folder between runs. docs/cache.md describes it. */
#ifndef SCREE_COOK_CACHE_CACHE_H
#define SCREE_COOK_CACHE_CACHE_H

#include "import/files/list.h"

/* Returns the same asset as cook_files, from desc->cache_folder if it is there. Cache failures are at most warnings. */
ScreeResult cache_cook_files(FileList *list, const ScreeCookDesc *desc, ScreeAsset **out);

#endif
