#include "npy.h"

#include "../authors.h"
#include "../console.h"

static bool write_npy_header(FILE *stream, const char *type, uint32_t width, uint32_t height, uint32_t channels) {
    /* Version 1.0, then the header's length: 118 bytes, which aligns the values to 128. */
    static const char preamble[10] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, 118, 0};
    char last_axis[16] = "";
    if (channels > 1)
        snprintf(last_axis, sizeof last_axis, ", %u", channels);
    char header[118];
    snprintf(header, sizeof header, "{'descr': '%s', 'fortran_order': False, 'shape': (%u, %u%s" NPY_MARK, type, height,
             width, last_axis);
    return fwrite(preamble, sizeof preamble, 1, stream) == 1 && fprintf(stream, "%-117s\n", header) > 0;
}

bool write_npy(FILE *stream, const void *values, const char *type, uint32_t width, uint32_t height, uint32_t channels) {
    size_t count = (size_t)width * height * channels;
    return write_npy_header(stream, type, width, height, channels) && fwrite(values, 4, count, stream) == count;
}

bool write_npy_pairs(FILE *stream, const uint32_t *firsts, const uint32_t *seconds, uint32_t width, uint32_t height) {
    uint32_t pairs[16384][2];
    bool ok = write_npy_header(stream, "<u4", width, height, 2);
    for (size_t done = 0, total = (size_t)width * height; ok && done < total; done += COUNT_OF(pairs)) {
        size_t count = total - done < COUNT_OF(pairs) ? total - done : COUNT_OF(pairs);
        for (size_t i = 0; i < count; i++) {
            pairs[i][0] = firsts[done + i];
            pairs[i][1] = seconds[done + i];
        }
        ok = fwrite(pairs, sizeof *pairs, count, stream) == count;
    }
    return ok;
}
