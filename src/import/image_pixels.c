/* An image that is already rows of RGBA pixels in memory. */
#include "import/image_codec.h"

#include <string.h>

static ScreeResult open_pixels(ImageReader *reader) {
    uint32_t width = reader->image.pixels_in_row;
    reader->info = (ImageInfo){.width = width, .height = (uint32_t)(reader->image.size / 4 / width), .has_alpha = true};
    return SCREE_OK;
}

static ScreeResult read_pixels(ImageReader *reader, Image band) {
    size_t row_bytes = (size_t)band.width * 4;
    memcpy(band.rgba, reader->image.bytes + reader->next_row * row_bytes, band.height * row_bytes);
    return SCREE_OK;
}

static void close_pixels(ImageReader *reader) {
    (void)reader;
}

const ImageCodec PIXELS_CODEC = {1, open_pixels, read_pixels, close_pixels};
