/* Does with an asset what a renderer would, short of drawing it. */
#ifndef SCREE_TESTS_FUZZ_USE_H
#define SCREE_TESTS_FUZZ_USE_H

#include "asset/asset.h"

/* Returns whether every page loads. */
bool use_asset(const ScreeAsset *asset);

#endif
