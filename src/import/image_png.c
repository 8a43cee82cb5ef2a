/* Avoids libpng's simplified API, which applies the file's gamma and so would distort normal maps. */
#include "import/image_codec.h"

#include <png.h>

enum {
    INFLATE_BYTES = 128 << 10,
    ROW_BYTES_PER_PIXEL = 16, /* libpng keeps two rows, of up to 16 bits a channel */
};

typedef struct PngDecoder {
    png_structp png;
    png_infop info;
    uint64_t at;
    int pass_count;
} PngDecoder;

static void take_bytes(png_structp png, png_bytep out, size_t size) {
    ImageReader *reader = png_get_io_ptr(png);
    size_t taken = size;
    if (image_read_bytes(reader, &((PngDecoder *)reader->decoder)->at, out, &taken) != SCREE_OK)
        png_longjmp(png, 1);
    if (taken < size)
        png_error(png, "it is cut short");
}

static void on_error(png_structp png, png_const_charp message) {
    error_set("bad PNG image: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png, (void)message; /* libpng would print it */
}

static void read_header(ImageReader *reader, png_structp png, png_infop info) {
    png_set_read_fn(png, reader, take_bytes);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* text and profiles can inflate without end */
    png_read_info(png, info);
    reader->info = (ImageInfo){
        .width = png_get_image_width(png, info),
        .height = png_get_image_height(png, info),
        .has_alpha = png_get_color_type(png, info) & PNG_COLOR_MASK_ALPHA || png_get_valid(png, info, PNG_INFO_tRNS),
        .reader_bytes = INFLATE_BYTES + (uint64_t)png_get_image_width(png, info) * ROW_BYTES_PER_PIXEL,
    };
    if (png_get_interlace_type(png, info) != PNG_INTERLACE_NONE)
        reader->band_rows = reader->info.height;
}

static ScreeResult open_png(ImageReader *reader) {
    PngDecoder *decoder = reader->decoder;
    decoder->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning);
    decoder->info = png_create_info_struct(decoder->png);
    if (!decoder->info)
        return FAIL(SCREE_ERROR_MEMORY, "out of memory");
    if (setjmp(png_jmpbuf(decoder->png)))
        return SCREE_ERROR_FORMAT;
    read_header(reader, decoder->png, decoder->info);
    return SCREE_OK;
}

static void read_rows(PngDecoder *decoder, Image band) {
    png_structp png = decoder->png;
    if (!decoder->pass_count) {
        png_set_expand(png);
        png_set_scale_16(png);
        png_set_gray_to_rgb(png);
        png_set_add_alpha(png, 0xFF, PNG_FILLER_AFTER);
        decoder->pass_count = png_set_interlace_handling(png);
        png_read_update_info(png, decoder->info);
    }
    for (int pass = 0; pass < decoder->pass_count; pass++)
        for (size_t y = 0; y < band.height; y++)
            png_read_row(png, band.rgba + y * band.width * 4, NULL);
}

static ScreeResult read_png(ImageReader *reader, Image band) {
    PngDecoder *decoder = reader->decoder;
    if (setjmp(png_jmpbuf(decoder->png)))
        return SCREE_ERROR_FORMAT;
    read_rows(decoder, band);
    return SCREE_OK;
}

static void close_png(ImageReader *reader) {
    PngDecoder *decoder = reader->decoder;
    png_destroy_read_struct(&decoder->png, &decoder->info, NULL);
}

const ImageCodec PNG_CODEC = {sizeof(PngDecoder), open_png, read_png, close_png};
