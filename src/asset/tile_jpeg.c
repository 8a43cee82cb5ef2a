/* The lossy form of a tile. Both directions use libjpeg's integer DCT, which gives the same bytes on every CPU. */
#include "asset/tile_codec.h"

#include "asset/check.h"
#include "asset/jpeg_errors.h"

typedef struct Encoder {
    struct jpeg_compress_struct jpeg;
    struct jpeg_destination_mgr destination;
    JpegErrors errors;
    uint8_t *stored;
    bool has_overflowed;
} Encoder;

static void rewind_output(j_compress_ptr jpeg) {
    jpeg->dest->next_output_byte = ((Encoder *)jpeg)->stored;
    jpeg->dest->free_in_buffer = TILE_MAX_STORED_BYTES;
}

static boolean on_overflow(j_compress_ptr jpeg) {
    ((Encoder *)jpeg)->has_overflowed = true;
    rewind_output(jpeg);
    return TRUE;
}

static void end_output(j_compress_ptr jpeg) {
    (void)jpeg;
}

static void point_at_rows(Texels texels, JSAMPROW rows[STORED_TILE_SIZE]) {
    for (size_t y = 0; y < texels.height; y++)
        rows[y] = texels.rgba + y * texels.row_bytes;
}

static void set_quantization(j_compress_ptr jpeg, const JpegQuantization *quantization) {
    for (int table = 0; table < 2; table++)
        for (int i = 0; i < DCTSIZE2; i++)
            jpeg->quant_tbl_ptrs[table]->quantval[i] = quantization->steps[table][i];
    jpeg->comp_info[0].h_samp_factor = quantization->chroma_span[0];
    jpeg->comp_info[0].v_samp_factor = quantization->chroma_span[1];
}

static ScreeResult encode(Encoder *encoder, Texels texels, const JpegQuantization *quantization) {
    j_compress_ptr jpeg = &encoder->jpeg;
    jpeg->err = jpeg_errors_init(&encoder->errors);
    if (setjmp(encoder->errors.exit))
        return encoder->errors.result;
    jpeg_create_compress(jpeg);
    jpeg->dest = &encoder->destination;
    jpeg->image_width = texels.width;
    jpeg->image_height = texels.height;
    jpeg->input_components = 4;
    jpeg->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(jpeg);
    set_quantization(jpeg, quantization);
    jpeg->optimize_coding = TRUE;
    jpeg->write_JFIF_header = FALSE;
    JSAMPROW rows[STORED_TILE_SIZE];
    point_at_rows(texels, rows);
    jpeg_start_compress(jpeg, TRUE);
    jpeg_write_scanlines(jpeg, rows, texels.height);
    jpeg_finish_compress(jpeg);
    return SCREE_OK;
}

ScreeResult tile_encode_jpeg(Texels texels, const JpegQuantization *quantization, uint8_t *stored, size_t *size) {
    Encoder encoder = {.destination = {.init_destination = rewind_output,
                                       .empty_output_buffer = on_overflow,
                                       .term_destination = end_output}};
    encoder.stored = stored;
    ScreeResult result = encode(&encoder, texels, quantization);
    *size = encoder.has_overflowed ? 0 : TILE_MAX_STORED_BYTES - encoder.destination.free_in_buffer;
    jpeg_destroy_compress(&encoder.jpeg);
    return result;
}

static ScreeResult read_texels(j_decompress_ptr jpeg, Bytes stored, Texels out) {
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, stored.start, (unsigned long)stored.size);
    jpeg_read_header(jpeg, TRUE);
    REQUIRE(jpeg->image_width == out.width && jpeg->image_height == out.height, "it is %u by %u, not %u by %u",
            jpeg->image_width, jpeg->image_height, out.width, out.height);
    REQUIRE(!jpeg_has_multiple_scans(jpeg), "it is not a baseline JPEG image");
    jpeg->out_color_space = JCS_EXT_RGBA;
    JSAMPROW rows[STORED_TILE_SIZE];
    point_at_rows(out, rows);
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < out.height)
        jpeg_read_scanlines(jpeg, rows + jpeg->output_scanline, out.height - jpeg->output_scanline);
    return SCREE_OK;
}

static ScreeResult decode(j_decompress_ptr jpeg, JpegErrors *errors, Bytes stored, Texels out) {
    jpeg->err = jpeg_errors_init(errors);
    if (setjmp(errors->exit))
        return errors->result;
    return read_texels(jpeg, stored, out);
}

ScreeResult tile_decode_jpeg(Bytes stored, Texels out) {
    struct jpeg_decompress_struct jpeg = {0};
    JpegErrors errors;
    ScreeResult result = decode(&jpeg, &errors, stored, out);
    jpeg_destroy_decompress(&jpeg);
    return result;
}
