/* Cooks the images that a source's materials use into the asset's textures. docs/textures.md describes the steps. */
#ifndef SCREE_COOK_TEXTURES_TEXTURES_H
#define SCREE_COOK_TEXTURES_TEXTURES_H

#include "asset/asset.h"
#include "cook/progress.h"
#include "import/source.h"

/* Afterwards asset/texture.h works on the asset, which needs only its spill for this. An image that cannot be decoded
 * gives a warning and no texture. It adds its own work to cook->work_expected, so the rest must be counted already.
 * It reads the source's triangles, from chunks or from memory, to see which texels they use, and drops its images. */
ScreeResult textures_cook(Cook *cook, Source *source, ScreeAsset *asset);

#endif
