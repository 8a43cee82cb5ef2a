#include "import/image_codec.h"

#include <errno.h>
#include <string.h>

/* The maximum pixels per byte of file, to refuse decompression bombs. Deflate expands up to 1,032 times, and a pixel
 * may take one bit. JPEG spends at least a bit per block of 64, except with arithmetic coding, which is rare. WebP has
 * no such bound, and TIFF uses PNG's. */
enum {
    PNG_PIXELS_PER_BYTE = 1032 * 8,
    JPEG_PIXELS_PER_BYTE = 64 * 8,
    WEBP_PIXELS_PER_BYTE = IMAGE_MAX_PIXELS,
};

AssetImage image_in_file(FileReader *file) {
    return (AssetImage){.size = file_reader_size(file), .file = file};
}

/* The window grows with each read, so that a header is cheap and a long file takes few reads. */
enum {
    FIRST_WINDOW_BYTES = 4 << 10,
    MAX_WINDOW_BYTES = 256 << 10,
};

ScreeResult image_peek_bytes(ImageReader *reader, uint64_t at, Bytes *out) {
    const AssetImage *image = &reader->image;
    ByteArray *window = &reader->window;
    *out = (Bytes){0};
    if (at >= image->size)
        return SCREE_OK;
    if (!image->file) {
        *out = (Bytes){image->bytes + at, image->size - at};
        return SCREE_OK;
    }
    if (at < reader->window_at || at - reader->window_at >= window->count) {
        size_t size = MIN(CLAMP(2 * window->count, FIRST_WINDOW_BYTES, MAX_WINDOW_BYTES), image->size - at);
        window->count = 0;
        TRY(ARRAY_RESERVE(*window, size));
        TRY(file_reader_read(image->file, image->offset + at, window->items, size));
        window->count = size;
        reader->window_at = at;
    }
    *out = (Bytes){window->items + (at - reader->window_at), window->count - (at - reader->window_at)};
    return SCREE_OK;
}

ScreeResult image_read_bytes(ImageReader *reader, uint64_t *at, void *bytes, size_t *size) {
    size_t wanted = *size;
    for (*size = 0; *size < wanted;) {
        Bytes next;
        TRY(image_peek_bytes(reader, *at, &next));
        if (!next.size)
            break;
        size_t count = MIN(next.size, wanted - *size);
        memcpy((uint8_t *)bytes + *size, next.start, count);
        *size += count;
        *at += count;
    }
    return SCREE_OK;
}

typedef struct ImageKind {
    const char *name, *signature;
    size_t offset;
    const ImageCodec *codec;
    uint32_t pixels_per_byte;
} ImageKind;

static ScreeResult find_kind(ImageReader *reader, const ImageKind **out) {
    static const ImageKind kinds[] = {
        {"PNG", "\x89PNG", 0, &PNG_CODEC, PNG_PIXELS_PER_BYTE},
        {"JPEG", "\xFF\xD8\xFF", 0, &JPEG_CODEC, JPEG_PIXELS_PER_BYTE},
        {"WebP", "WEBP", 8, &WEBP_CODEC, WEBP_PIXELS_PER_BYTE},
        {"TIFF", "II", 0, &TIFF_CODEC, PNG_PIXELS_PER_BYTE},
        {"TIFF", "MM", 0, &TIFF_CODEC, PNG_PIXELS_PER_BYTE},
        {"KTX2", "\xABKTX 20", 0, NULL, 0},
        {"DDS", "DDS ", 0, NULL, 0},
        {"AVIF", "ftypavif", 4, NULL, 0},
        {"GIF", "GIF8", 0, NULL, 0},
        {"OpenEXR", "v/1\x01", 0, NULL, 0},
        {"Radiance HDR", "#?R", 0, NULL, 0},
        {"Photoshop", "8BPS", 0, NULL, 0},
        {"BMP", "BM", 0, NULL, 0},
    };
    static const ImageKind packed = {.name = "packed", .codec = &CHANNELS_CODEC, .pixels_per_byte = IMAGE_MAX_PIXELS};
    static const ImageKind plain = {.name = "plain", .codec = &PIXELS_CODEC, .pixels_per_byte = 1};
    *out = reader->image.channels ? &packed : &plain;
    if (reader->image.channels || reader->image.pixels_in_row)
        return SCREE_OK;
    uint8_t bytes[16];
    size_t size = sizeof bytes;
    TRY(image_read_bytes(reader, &(uint64_t){0}, bytes, &size));
    for (const ImageKind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        size_t length = strlen(kind->signature);
        if (size < kind->offset + length || memcmp(bytes + kind->offset, kind->signature, length) != 0)
            continue;
        *out = kind;
        return kind->codec ? SCREE_OK : FAIL(SCREE_ERROR_UNSUPPORTED, "%s images are not supported", kind->name);
    }
    return FAIL(SCREE_ERROR_FORMAT, "not a PNG, JPEG, TIFF or WebP image");
}

/* Some codecs report a failed allocation as corrupt data, so errno is what tells the two apart. */
static ScreeResult blame_memory(ScreeResult result) {
    return result != SCREE_OK && errno == ENOMEM ? FAIL(SCREE_ERROR_MEMORY, "out of memory to decode an image")
                                                 : result;
}

static ScreeResult read_header(ImageReader *reader) {
    const ImageKind *kind = NULL;
    TRY(find_kind(reader, &kind));
    reader->decoder = memory_allocate(1, kind->codec->decoder_bytes);
    if (!reader->decoder)
        return SCREE_ERROR_MEMORY;
    reader->codec = kind->codec;
    errno = 0;
    TRY(blame_memory(reader->codec->open(reader)));
    uint32_t width = reader->info.width, height = reader->info.height;
    uint64_t pixels = (uint64_t)width * height;
    if (!pixels)
        return FAIL(SCREE_ERROR_FORMAT, "the image has no pixels");
    if (width > IMAGE_MAX_SIZE || height > IMAGE_MAX_SIZE || pixels > IMAGE_MAX_PIXELS)
        return FAIL(SCREE_ERROR_LIMIT, "an image of %u by %u is past the limit of %d on a side and %d pixels in all",
                    width, height, IMAGE_MAX_SIZE, IMAGE_MAX_PIXELS);
    if (pixels / kind->pixels_per_byte > reader->image.size)
        return FAIL(SCREE_ERROR_FORMAT, "bad %s image: it is cut short, as %zu bytes cannot hold %u by %u pixels",
                    kind->name, reader->image.size, width, height);
    reader->band_rows = CLAMP(reader->band_rows, 1, height);
    reader->info.reader_bytes += MAX_WINDOW_BYTES + (uint64_t)reader->band_rows * width * 4;
    return SCREE_OK;
}

ScreeResult image_open(const AssetImage *image, ImageReader **out, ImageInfo *info) {
    *info = (ImageInfo){0};
    TRY(ALLOCATE(*out, 1));
    ImageReader *reader = *out;
    reader->image = *image;
    TRY(read_header(reader));
    *info = reader->info;
    return SCREE_OK;
}

void image_close(ImageReader *reader) {
    if (!reader)
        return;
    if (reader->codec)
        reader->codec->close(reader);
    free(reader->window.items);
    free(reader->decoder);
    free(reader->band);
    free(reader);
}

ScreeResult image_measure(const AssetImage *image, ImageInfo *out) {
    ImageReader *reader = NULL;
    ScreeResult result = image_open(image, &reader, out);
    image_close(reader);
    return result;
}

static ScreeResult read_band(ImageReader *reader, uint8_t *rgba) {
    Image band = {.width = reader->info.width,
                  .height = MIN(reader->band_rows, reader->info.height - reader->next_row)};
    band.rgba = rgba;
    errno = 0;
    return blame_memory(reader->codec->read_band(reader, band));
}

ScreeResult image_read_row(ImageReader *reader, const uint8_t **row) {
    size_t row_bytes = (size_t)reader->info.width * 4, in_band = reader->next_row % reader->band_rows;
    if (!reader->band)
        TRY(ALLOCATE(reader->band, reader->band_rows * row_bytes));
    if (!in_band)
        TRY(read_band(reader, reader->band));
    *row = reader->band + in_band * row_bytes;
    reader->next_row++;
    return SCREE_OK;
}

static ScreeResult read_all(ImageReader *reader, Image *out) {
    *out = (Image){.width = reader->info.width, .height = reader->info.height};
    TRY(ALLOCATE(out->rgba, (size_t)out->width * out->height * 4));
    for (; reader->next_row < out->height; reader->next_row += reader->band_rows)
        TRY(read_band(reader, out->rgba + (size_t)reader->next_row * out->width * 4));
    return SCREE_OK;
}

ScreeResult image_decode(const AssetImage *image, Image *out) {
    ImageReader *reader = NULL;
    *out = (Image){0};
    ScreeResult result = image_open(image, &reader, &(ImageInfo){0});
    if (result == SCREE_OK)
        result = read_all(reader, out);
    image_close(reader);
    if (result != SCREE_OK) {
        free(out->rgba);
        *out = (Image){0};
    }
    return result;
}
