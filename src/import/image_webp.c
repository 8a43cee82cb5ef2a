/* libwebp decodes only into a whole image. */
#include "import/image_codec.h"

#include <webp/decode.h>

enum {
    FIRST_READ_BYTES = 256,
    FORMAT_UNKNOWN = 0, /* the values of WebPBitstreamFeatures.format */
    FORMAT_LOSSY = 1,
    LOSSY_BYTES_PER_PIXEL = 1, /* within libwebp, for alpha */
    LOSSLESS_BYTES_PER_PIXEL = 4,
};

/* Replaces `start` with that many of the file's first bytes. */
static ScreeResult read_start(ImageReader *reader, size_t size, ByteArray *start) {
    start->count = MIN(size, reader->image.size);
    TRY(ARRAY_RESERVE(*start, start->count));
    return image_read_bytes(reader, &(uint64_t){0}, start->items, &start->count);
}

static ScreeResult open_webp(ImageReader *reader) {
    ByteArray *start = reader->decoder;
    WebPBitstreamFeatures features = {0};
    VP8StatusCode status = VP8_STATUS_NOT_ENOUGH_DATA;
    /* A profile or the alpha plane may come before the chunk that tells the format. */
    for (size_t size = FIRST_READ_BYTES; features.format == FORMAT_UNKNOWN && start->count < reader->image.size;
         size *= 4) {
        TRY(read_start(reader, size, start));
        status = WebPGetFeatures(start->items, start->count, &features);
        if (features.has_animation || (status != VP8_STATUS_OK && status != VP8_STATUS_NOT_ENOUGH_DATA))
            break;
    }
    if (status != VP8_STATUS_OK)
        return FAIL(SCREE_ERROR_FORMAT, "bad WebP image: its header is damaged");
    if (features.has_animation)
        return FAIL(SCREE_ERROR_UNSUPPORTED, "animated WebP images are not supported");
    ImageInfo *info = &reader->info;
    *info = (ImageInfo){.width = (uint32_t)features.width,
                        .height = (uint32_t)features.height,
                        .has_alpha = features.has_alpha,
                        .is_lossy = features.format == FORMAT_LOSSY};
    info->reader_bytes = reader->image.size + (uint64_t)info->width * info->height *
                                                  (info->is_lossy ? LOSSY_BYTES_PER_PIXEL : LOSSLESS_BYTES_PER_PIXEL);
    reader->band_rows = info->height;
    return SCREE_OK;
}

static ScreeResult read_webp(ImageReader *reader, Image band) {
    ByteArray *file = reader->decoder;
    TRY(read_start(reader, reader->image.size, file));
    if (!WebPDecodeRGBAInto(file->items, file->count, band.rgba, (size_t)band.width * band.height * 4,
                            (int)band.width * 4))
        return FAIL(SCREE_ERROR_FORMAT, "bad WebP image: it is damaged or cut short");
    return SCREE_OK;
}

static void close_webp(ImageReader *reader) {
    free(((ByteArray *)reader->decoder)->items);
}

const ImageCodec WEBP_CODEC = {sizeof(ByteArray), open_webp, read_webp, close_webp};
