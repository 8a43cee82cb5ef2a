/* Cooked assets, kept in a folder between runs. docs/cache.md describes it. */
#ifndef SCREE_COOK_CACHE_CACHE_H
#define SCREE_COOK_CACHE_CACHE_H

#include <scree/asset.h>

/* Gives what cook_file would, from desc->cache_folder if it is there. Trouble with the cache is at most a warning. */
ScreeResult cache_cook_file(const char *path, const ScreeCookDesc *desc, ScreeAsset **out);

#endif
