/* Validates what comes from a file against the invariants that code and shaders rely on. Each check takes linear time.
 * The archive has already checked that numbers are finite and enums in range. */
#ifndef SCREE_ASSET_CHECK_H
#define SCREE_ASSET_CHECK_H

#include "asset/asset.h"

/* Fails with a message unless `condition` holds. */
#define REQUIRE(condition, ...) TRY((condition) ? SCREE_OK : FAIL(SCREE_ERROR_FORMAT, __VA_ARGS__))

/* Checks everything but the contents of pages and the sections that load on first use. */
ScreeResult asset_check(const ScreeAsset *asset);

/* The part of asset_check for the levels and asset->nodes. It loads the records of the pages that those name. */
ScreeResult asset_check_hierarchy(const ScreeAsset *asset);

/* Checks a page's record, and its parents. */
ScreeResult asset_check_page(const ScreeAsset *asset, uint32_t index, const AssetPage *page, const uint32_t *parents);

/* Checks a node by itself, and against the record of its page, which must have loaded if the page exists. */
ScreeResult asset_check_node(const ScreeAsset *asset, const Node *node, uint32_t index);

/* Whether a LOD sphere and error are finite and not negative. */
bool lod_is_valid(const float sphere[4], float error);

#endif
