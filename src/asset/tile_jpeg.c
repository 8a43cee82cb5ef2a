/* Both directions use libjpeg's integer DCT, which gives the same bytes on every CPU. */
#include "asset/tile_jpeg.h"

#include "asset/check.h"
#include "asset/jpeg_errors.h"

struct JpegEncoder {
    struct jpeg_compress_struct jpeg;
    struct jpeg_decompress_struct reader;
    struct jpeg_destination_mgr destination;
    JpegErrors errors;
    bool has_overflowed;
    uint8_t stored[TILE_MAX_STORED_BYTES], decoded[TILE_TEXEL_BYTES];
};

static void point_at_rows(Texels texels, JSAMPROW rows[STORED_TILE_SIZE]) {
    for (size_t y = 0; y < texels.height; y++)
        rows[y] = texels.rgba + y * texels.row_bytes;
}

static ScreeResult read_texels(j_decompress_ptr jpeg, Bytes stored, Texels out) {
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
    jpeg_abort_decompress(jpeg);
    return SCREE_OK;
}

static ScreeResult decode(j_decompress_ptr jpeg, JpegErrors *errors, Bytes stored, Texels out) {
    jpeg->err = jpeg_errors_init(errors);
    if (setjmp(errors->exit))
        return errors->result;
    jpeg_create_decompress(jpeg);
    return read_texels(jpeg, stored, out);
}

ScreeResult tile_decode_jpeg(Bytes stored, Texels out) {
    struct jpeg_decompress_struct jpeg = {0};
    JpegErrors errors;
    ScreeResult result = decode(&jpeg, &errors, stored, out);
    jpeg_destroy_decompress(&jpeg);
    return result;
}

static void rewind_output(j_compress_ptr jpeg) {
    jpeg->dest->next_output_byte = ((JpegEncoder *)jpeg)->stored;
    jpeg->dest->free_in_buffer = TILE_MAX_STORED_BYTES;
}

static boolean on_overflow(j_compress_ptr jpeg) {
    ((JpegEncoder *)jpeg)->has_overflowed = true;
    rewind_output(jpeg);
    return TRUE;
}

static void end_output(j_compress_ptr jpeg) {
    (void)jpeg;
}

static void set_up(JpegEncoder *encoder) {
    j_compress_ptr jpeg = &encoder->jpeg;
    jpeg_create_compress(jpeg);
    jpeg_create_decompress(&encoder->reader);
    encoder->destination = (struct jpeg_destination_mgr){
        .init_destination = rewind_output, .empty_output_buffer = on_overflow, .term_destination = end_output};
    jpeg->dest = &encoder->destination;
    jpeg->input_components = 4;
    jpeg->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(jpeg);
    jpeg->write_JFIF_header = FALSE;
    jpeg_suppress_tables(jpeg, TRUE);
}

ScreeResult jpeg_encoder_create(JpegEncoder **out) {
    TRY(ALLOCATE(*out, 1));
    JpegEncoder *encoder = *out;
    encoder->jpeg.err = encoder->reader.err = jpeg_errors_init(&encoder->errors);
    if (setjmp(encoder->errors.exit))
        return encoder->errors.result;
    set_up(encoder);
    return SCREE_OK;
}

void jpeg_encoder_destroy(JpegEncoder *encoder) {
    if (!encoder)
        return;
    jpeg_destroy_compress(&encoder->jpeg);
    jpeg_destroy_decompress(&encoder->reader);
    free(encoder);
}

static ScreeResult encode(JpegEncoder *encoder, Texels texels, const JpegQuantization *quantization, JpegTile *out) {
    j_compress_ptr jpeg = &encoder->jpeg;
    jpeg->image_width = texels.width;
    jpeg->image_height = texels.height;
    for (int table = 0; table < 2; table++) {
        jpeg->quant_tbl_ptrs[table]->sent_table = FALSE;
        for (int i = 0; i < DCTSIZE2; i++)
            jpeg->quant_tbl_ptrs[table]->quantval[i] = quantization->steps[table][i];
    }
    jpeg->comp_info[0].h_samp_factor = quantization->chroma_span[0];
    jpeg->comp_info[0].v_samp_factor = quantization->chroma_span[1];
    JSAMPROW rows[STORED_TILE_SIZE];
    point_at_rows(texels, rows);
    encoder->has_overflowed = false;
    jpeg_start_compress(jpeg, FALSE);
    jpeg_write_scanlines(jpeg, rows, texels.height);
    jpeg_finish_compress(jpeg);
    *out = (JpegTile){.decoded = {encoder->decoded, texels.width, texels.height, (size_t)texels.width * 4}};
    if (encoder->has_overflowed)
        return SCREE_OK;
    out->stored = (Bytes){encoder->stored, TILE_MAX_STORED_BYTES - encoder->destination.free_in_buffer};
    return read_texels(&encoder->reader, out->stored, out->decoded);
}

ScreeResult jpeg_encoder_run(JpegEncoder *encoder, Texels texels, const JpegQuantization *quantization, JpegTile *out) {
    if (setjmp(encoder->errors.exit))
        return encoder->errors.result;
    return encode(encoder, texels, quantization, out);
}
