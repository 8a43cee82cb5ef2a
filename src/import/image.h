/* Decodes PNG, JPEG, TIFF and WebP files, row by row where the file allows. Safe on any thread. */
#ifndef SCREE_IMPORT_IMAGE_H
#define SCREE_IMPORT_IMAGE_H

#include "asset/tile_jpeg.h"

enum {
    IMAGE_MAX_SIZE = TEXTURE_MAX_SIZE,
    IMAGE_MAX_PIXELS = 16384 * 16384,
};

/* The whole of a file. */
AssetImage image_in_file(struct FileReader *file);

/* What the header tells. */
typedef struct ImageInfo {
    uint32_t width, height;
    bool has_alpha; /* the pixels may still all be opaque */
    bool is_lossy;
    bool has_quantization; /* it is a JPEG whose settings a tile can repeat */
    JpegQuantization quantization;
    uint64_t reader_bytes; /* about the most memory that a reader takes */
} ImageInfo;

/* Fails, naming the kind if it knows it, on anything that cannot be decoded. */
ScreeResult image_measure(const AssetImage *image, ImageInfo *out);

/* Gives the rows from the top, as RGBA values as the file has them, with no colour management or premultiplied
 * alpha. */
typedef struct ImageReader ImageReader;

/* `out` needs closing even after a failure. */
ScreeResult image_open(const AssetImage *image, ImageReader **out, ImageInfo *info);
void image_close(ImageReader *reader);

/* The next row, which is valid until the next call. Do not call it again after a failure. */
ScreeResult image_read_row(ImageReader *reader, const uint8_t **row);

typedef struct Image {
    uint32_t width, height;
    uint8_t *rgba;
} Image;

/* All rows at once. The caller frees out->rgba. */
ScreeResult image_decode(const AssetImage *image, Image *out);

#endif
