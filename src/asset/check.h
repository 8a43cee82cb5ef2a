/* The rules that code and shaders rely on, checked for whatever comes from a file. Each check takes time in proportion
 * to the size of its input. That numbers are finite and choices in range is checked as they are read. */
#ifndef SCREE_ASSET_CHECK_H
#define SCREE_ASSET_CHECK_H

#include "asset/asset.h"

/* Fails with a message unless `condition` holds. */
#define REQUIRE(condition, ...) TRY((condition) ? SCREE_OK : FAIL(SCREE_ERROR_FORMAT, __VA_ARGS__))

/* Everything but the content of pages, and what loads on first use. */
ScreeResult asset_check(const ScreeAsset *asset);

/* That the materials' images exist. */
ScreeResult asset_check_images(const ScreeAsset *asset);

/* Its part for the levels, their trees and the table of pages. */
ScreeResult asset_check_hierarchy(const ScreeAsset *asset);

/* Whether a LOD sphere and error are finite and not negative. */
bool lod_is_valid(const float sphere[4], float error);

#endif
