/* The cooker's half of asset/migrate.h: versions 1 and 2 of the file keep whole image files in place of textures. */
#ifndef SCREE_COOK_TEXTURES_OLD_IMAGES_H
#define SCREE_COOK_TEXTURES_OLD_IMAGES_H

#include "asset/asset.h"

/* Cooks those images, if the asset has just been opened from such a file. Errors and warnings begin with its path. */
ScreeResult old_images_cook(ScreeAsset *asset, const ScreeCookDesc *desc);

#endif
