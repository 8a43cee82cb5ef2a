/* The interface between image.c and each format's decoder. */
#ifndef SCREE_IMPORT_IMAGE_CODEC_H
#define SCREE_IMPORT_IMAGE_CODEC_H

#include "base/file.h"
#include "import/image.h"

struct ImageReader {
    AssetImage image;
    ByteArray window; /* the bytes of its file that were read last */
    uint64_t window_at;
    const struct ImageCodec *codec;
    void *decoder; /* the codec's own, a heap block */
    ImageInfo info;
    uint32_t band_rows; /* how many rows the codec decodes at a time; 1 unless it says otherwise */
    uint32_t next_row;
    uint8_t *band;
};

typedef struct ImageCodec {
    size_t decoder_bytes;
    /* Reads the header into `info`, whose reader_bytes leave out the band. */
    ScreeResult (*open)(ImageReader *reader);
    /* Decodes the band that begins at next_row. The last may have fewer rows than the others. */
    ScreeResult (*read_band)(ImageReader *reader, Image band);
    /* Also called if `open` failed. */
    void (*close)(ImageReader *reader);
} ImageCodec;

extern const ImageCodec CHANNELS_CODEC, JPEG_CODEC, PIXELS_CODEC, PNG_CODEC, TIFF_CODEC, WEBP_CODEC;

/* Gives some of the image file's bytes from `at` on, or none at its end. They are valid until the next read. */
ScreeResult image_peek_bytes(ImageReader *reader, uint64_t at, Bytes *out);

/* Copies the image file's bytes from *at on, and advances that. Lowers *size if fewer are left. */
ScreeResult image_read_bytes(ImageReader *reader, uint64_t *at, void *bytes, size_t *size);

#endif
