#include "exr.h"

#include <errno.h>
#include <openexr.h>
#include <string.h>

#define TRY_EXR(call)                                                                                                  \
    do {                                                                                                               \
        exr_result_t tried = (call);                                                                                   \
        if (tried != EXR_ERR_SUCCESS)                                                                                  \
            return tried;                                                                                              \
    } while (0)

enum {
    MAX_HEADER_BYTES = 1024,
    MAX_ROW_OVERHEAD = 16, /* a chunk's offset, row and size; one that does not shrink is stored as it is */
};

/* OpenEXR goes back to fill in a table, which a pipe does not allow, so the file is put together in memory. */
typedef struct Memory {
    uint8_t *bytes;
    size_t size, capacity;
} Memory;

static int64_t write_to_memory(exr_const_context_t context, void *user, const void *bytes, uint64_t size,
                               uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)context, (void)report;
    Memory *memory = user;
    if (offset + size > memory->capacity)
        return -1;
    memcpy(memory->bytes + offset, bytes, size);
    memory->size = offset + size > memory->size ? offset + size : memory->size;
    return (int64_t)size;
}

static void stay_silent(exr_const_context_t context, exr_result_t code, const char *message) {
    (void)context, (void)code, (void)message;
}

/* Image libraries and editors all take the channel Y for a grey image; many ignore Z. */
static exr_result_t write_header(exr_context_t context, int32_t width, int32_t height) {
    int part;
    TRY_EXR(exr_add_part(context, NULL, EXR_STORAGE_SCANLINE, &part));
    TRY_EXR(exr_initialize_required_attr_simple(context, part, width, height, EXR_COMPRESSION_ZIP));
    TRY_EXR(exr_add_channel(context, part, "Y", EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
    TRY_EXR(exr_attr_set_string(context, part, "software", "Scree"));
    return exr_write_header(context);
}

static exr_result_t write_rows(exr_context_t context, const float *values, int32_t width, int32_t height,
                               exr_encode_pipeline_t *encoder) {
    exr_chunk_info_t chunk;
    for (int32_t row = 0; row < height; row += chunk.height) {
        TRY_EXR(exr_write_scanline_chunk_info(context, 0, row, &chunk));
        TRY_EXR((row ? exr_encoding_update : exr_encoding_initialize)(context, 0, &chunk, encoder));
        encoder->channels->encode_from_ptr = (const uint8_t *)(values + (size_t)row * (size_t)width);
        encoder->channels->user_pixel_stride = sizeof *values;
        encoder->channels->user_line_stride = width * (int32_t)sizeof *values;
        TRY_EXR(exr_encoding_choose_default_routines(context, 0, encoder));
        TRY_EXR(exr_encoding_run(context, 0, encoder));
    }
    return EXR_ERR_SUCCESS;
}

static exr_result_t encode(const float *values, int32_t width, int32_t height, Memory *out) {
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.error_handler_fn = stay_silent;
    settings.write_fn = write_to_memory;
    settings.user_data = out;
    settings.zip_level = 1;
    exr_context_t context;
    TRY_EXR(exr_start_write(&context, "depth", EXR_WRITE_FILE_DIRECTLY, &settings));
    exr_encode_pipeline_t encoder = {.pipe_size = sizeof encoder};
    exr_result_t result = write_header(context, width, height);
    if (result == EXR_ERR_SUCCESS)
        result = write_rows(context, values, width, height, &encoder);
    exr_encoding_destroy(context, &encoder);
    exr_result_t finished = exr_finish(&context);
    return result == EXR_ERR_SUCCESS ? finished : result;
}

bool write_exr(FILE *stream, const float *values, uint32_t width, uint32_t height, Scratch *scratch) {
    Memory file = {.capacity = MAX_HEADER_BYTES + (width * sizeof *values + MAX_ROW_OVERHEAD) * height};
    file.bytes = scratch_reserve(scratch, file.capacity);
    if (!file.bytes)
        return false;
    exr_result_t result = encode(values, (int32_t)width, (int32_t)height, &file);
    if (result == EXR_ERR_SUCCESS)
        return fwrite(file.bytes, 1, file.size, stream) == file.size;
    errno = result == EXR_ERR_OUT_OF_MEMORY ? ENOMEM : EIO;
    return false;
}
