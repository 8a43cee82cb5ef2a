#include "import/image_codec.h"

#include "asset/jpeg_errors.h"

#include <jerror.h>

enum {
    MAX_SCANS = 500,           /* each is a pass over the whole image */
    ROW_BYTES_PER_PIXEL = 128, /* libjpeg keeps up to a row of blocks and its neighbours */
};

typedef struct JpegDecoder {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_source_mgr source;
    struct jpeg_progress_mgr progress;
    JpegErrors errors;
    ImageReader *reader;
    uint64_t at;
} JpegDecoder;

static void do_nothing(j_decompress_ptr jpeg) {
    (void)jpeg;
}

static boolean fill_buffer(j_decompress_ptr jpeg) {
    JpegDecoder *decoder = (JpegDecoder *)jpeg;
    Bytes next;
    ScreeResult result = image_peek_bytes(decoder->reader, decoder->at, &next);
    if (result != SCREE_OK)
        jpeg_errors_leave(jpeg->err, result);
    if (!next.size)
        ERREXIT(jpeg, JWRN_JPEG_EOF);
    decoder->source.next_input_byte = next.start;
    decoder->source.bytes_in_buffer = next.size;
    decoder->at += next.size;
    return TRUE;
}

static void skip_bytes(j_decompress_ptr jpeg, long count) {
    size_t size = (size_t)MAX(count, 0), buffered = MIN(size, jpeg->src->bytes_in_buffer);
    jpeg->src->next_input_byte += buffered;
    jpeg->src->bytes_in_buffer -= buffered;
    ((JpegDecoder *)jpeg)->at += size - buffered;
}

static void limit_scans(j_common_ptr jpeg) {
    if (((j_decompress_ptr)jpeg)->input_scan_number > MAX_SCANS)
        jpeg_errors_leave(jpeg->err, FAIL(SCREE_ERROR_FORMAT, "bad JPEG image: it has more than %d scans", MAX_SCANS));
}

static bool find_quantization(j_decompress_ptr jpeg, JpegQuantization *out) {
    const jpeg_component_info *luma = jpeg->comp_info;
    if (jpeg->jpeg_color_space != JCS_YCbCr && jpeg->jpeg_color_space != JCS_GRAYSCALE)
        return false;
    for (int i = 0; i < 2; i++) {
        const jpeg_component_info *component = luma + MIN(i, jpeg->num_components - 1);
        const JQUANT_TBL *table =
            component->quant_tbl_no < NUM_QUANT_TBLS ? jpeg->quant_tbl_ptrs[component->quant_tbl_no] : NULL;
        if (!table)
            return false;
        for (int k = 0; k < DCTSIZE2; k++)
            out->steps[i][k] = (uint8_t)CLAMP(table->quantval[k], 1, 255);
        out->chroma_span[i] = (i ? luma->v_samp_factor : luma->h_samp_factor) > 1 ? 2 : 1;
    }
    return true;
}

/* A file of several scans, such as a progressive one, is decoded through the coefficients of the whole image. */
static uint64_t coefficient_bytes(j_decompress_ptr jpeg) {
    uint64_t blocks = 0;
    for (int i = 0; i < jpeg->num_components && jpeg_has_multiple_scans(jpeg); i++)
        blocks += (uint64_t)jpeg->comp_info[i].width_in_blocks * jpeg->comp_info[i].height_in_blocks;
    return blocks * sizeof(JBLOCK);
}

static ScreeResult read_header(ImageReader *reader, JpegDecoder *decoder) {
    j_decompress_ptr jpeg = &decoder->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg->src = &decoder->source;
    jpeg->progress = &decoder->progress;
    if (jpeg_read_header(jpeg, FALSE) != JPEG_HEADER_OK)
        return SCREE_OK; /* tables without pixels */
    if (jpeg->data_precision != 8)
        return FAIL(SCREE_ERROR_UNSUPPORTED, "%d-bit JPEG images are not supported", jpeg->data_precision);
    if (jpeg->out_color_space != JCS_CMYK)
        jpeg->out_color_space = JCS_EXT_RGBA;
    reader->info = (ImageInfo){
        .width = jpeg->image_width,
        .height = jpeg->image_height,
        .is_lossy = true,
        .reader_bytes = (uint64_t)jpeg->image_width * ROW_BYTES_PER_PIXEL + coefficient_bytes(jpeg),
    };
    reader->info.has_quantization = find_quantization(jpeg, &reader->info.quantization);
    return SCREE_OK;
}

static ScreeResult open_jpeg(ImageReader *reader) {
    JpegDecoder *decoder = reader->decoder;
    decoder->reader = reader;
    decoder->source = (struct jpeg_source_mgr){.init_source = do_nothing,
                                               .fill_input_buffer = fill_buffer,
                                               .skip_input_data = skip_bytes,
                                               .resync_to_restart = jpeg_resync_to_restart,
                                               .term_source = do_nothing};
    decoder->progress.progress_monitor = limit_scans;
    decoder->jpeg.err = jpeg_errors_init(&decoder->errors);
    if (setjmp(decoder->errors.exit))
        return decoder->errors.result;
    return read_header(reader, decoder);
}

/* CMYK values are stored inverted, following Photoshop. Without the printer's profile, the colours are approximate. */
static void convert_cmyk(Image row) {
    for (uint8_t *pixel = row.rgba; pixel < row.rgba + (size_t)row.width * 4; pixel += 4) {
        for (int i = 0; i < 3; i++)
            pixel[i] = (uint8_t)((pixel[i] * pixel[3] + 127) / 255);
        pixel[3] = 255;
    }
}

static ScreeResult read_jpeg(ImageReader *reader, Image row) {
    JpegDecoder *decoder = reader->decoder;
    if (setjmp(decoder->errors.exit))
        return decoder->errors.result;
    if (!reader->next_row)
        jpeg_start_decompress(&decoder->jpeg);
    jpeg_read_scanlines(&decoder->jpeg, &row.rgba, 1);
    if (decoder->jpeg.out_color_space == JCS_CMYK)
        convert_cmyk(row);
    return SCREE_OK;
}

static void close_jpeg(ImageReader *reader) {
    jpeg_destroy_decompress(&((JpegDecoder *)reader->decoder)->jpeg);
}

const ImageCodec JPEG_CODEC = {sizeof(JpegDecoder), open_jpeg, read_jpeg, close_jpeg};
