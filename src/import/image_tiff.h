/* TIFF files in memory, through libtiff. */
#ifndef SCREE_IMPORT_IMAGE_TIFF_H
#define SCREE_IMPORT_IMAGE_TIFF_H

#include "import/image.h"

/* Reads the size of the file's first image, turned as its orientation tag says, and whether it has an alpha channel.
 * Decodes it too if image->rgba is set, which a first call has sized. */
ScreeResult image_read_tiff(const uint8_t *bytes, size_t size, Image *image, bool *has_alpha);

#endif
