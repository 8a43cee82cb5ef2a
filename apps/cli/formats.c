#include "formats.h"

#include <errno.h>
#include <png.h>
#include <string.h>
#include <zlib.h>

static void leave_libpng(png_structp png, png_const_charp message) {
    (void)message;
    png_longjmp(png, 1);
}

static bool encode_png(png_structp png, png_infop info, const uint8_t *rgba, uint32_t width, uint32_t height) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    /* Rendered detail holds few long repeats, so searching for them costs much and gains little. */
    png_set_filter(png, 0, PNG_FILTER_SUB);
    png_set_compression_strategy(png, Z_RLE);
    png_set_IHDR(png, info, width, height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(png, info);
    png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (size_t row = 0; row < height; row++)
        png_write_row(png, rgba + row * width * 4);
    png_write_end(png, info);
    return true;
}

bool write_png(FILE *stream, const uint8_t *rgba, uint32_t width, uint32_t height) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, leave_libpng, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    bool written = info && encode_png(png, info, rgba, width, height);
    png_destroy_write_struct(&png, &info);
    return written;
}

bool write_npy(FILE *stream, const void *values, const char *type, uint32_t width, uint32_t height, uint32_t channels) {
    /* Version 1.0, then the header's length: 118 bytes, which aligns the values to 128. */
    static const char preamble[10] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, 118, 0};
    char last_axis[16] = "";
    if (channels > 1)
        snprintf(last_axis, sizeof last_axis, ", %u", channels);
    char header[118];
    snprintf(header, sizeof header, "{'descr': '%s', 'fortran_order': False, 'shape': (%u, %u%s)}", type, height, width,
             last_axis);
    size_t count = (size_t)width * height * channels;
    return fwrite(preamble, sizeof preamble, 1, stream) == 1 && fprintf(stream, "%-117s\n", header) > 0 &&
           fwrite(values, 4, count, stream) == count;
}

bool write_json(FILE *stream, json_t *value) {
    bool written = json_dumpf(value, stream, JSON_INDENT(2)) == 0 && fputc('\n', stream) != EOF;
    json_decref(value);
    return written;
}

Status print_result(json_t *value, bool as_json, void (*print_text)(json_t *value)) {
    if (!value)
        return FAIL("out of memory");
    if (as_json)
        return write_json(stdout, value) ? STATUS_DONE : FAIL("standard output: cannot write: %s", strerror(errno));
    print_text(value);
    json_decref(value);
    return STATUS_DONE;
}

static void print_with_commas(json_int_t number) {
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%" JSON_INTEGER_FORMAT, number);
    for (int i = 0; i < count; i++)
        printf("%s%c", i && (count - i) % 3 == 0 ? "," : "", digits[i]);
}

static void print_field(int indent, const char *key, json_t *value) {
    printf("%*s%-*s ", indent, "", 26 - indent, key);
    if (json_is_integer(value))
        print_with_commas(json_integer_value(value));
    else if (json_is_real(value))
        printf("%.3f", json_real_value(value));
    else if (json_is_string(value))
        fputs(json_string_value(value), stdout);
    else
        json_dumpf(value, stdout, JSON_ENCODE_ANY | JSON_REAL_PRECISION(10));
    putchar('\n');
}

void print_fields(json_t *object) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        if (!json_is_object(value)) {
            print_field(0, key, value);
            continue;
        }
        puts(key);
        const char *inner_key = NULL;
        json_t *inner_value = NULL;
        json_object_foreach(value, inner_key, inner_value) {
            print_field(2, inner_key, inner_value);
        }
    }
}

/* Passes that share a name add up. */
static json_t *pass_times_to_json(const ScreeGraphTimes *times) {
    json_t *object = json_object();
    for (uint32_t i = 0; i < times->count; i++) {
        const ScreePassTime *pass = &times->passes[i];
        double earlier_ms = json_real_value(json_object_get(object, pass->name));
        if (json_object_set_new(object, pass->name, json_real(earlier_ms + pass->gpu_ms)) != 0) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}

json_t *stats_to_json(const ScreeFrameStats *stats) {
    /* clang-format off */
    return json_pack("{sf sf sf sI sI sI sb sb sI sI sI sI sI sI so}",
                     "frame_ms", stats->frame_ms,
                     "visibility_ms", stats->visibility_ms,
                     "cpu_ms", stats->cpu_ms,
                     "instances_drawn", (json_int_t)stats->instances_drawn,
                     "clusters_drawn", (json_int_t)stats->clusters_drawn,
                     "triangles_drawn", (json_int_t)stats->triangles_drawn,
                     "overflow", stats->overflow,
                     "pool_too_small", stats->pool_too_small,
                     "resident_bytes", (json_int_t)stats->resident_bytes,
                     "texture_bytes", (json_int_t)stats->texture_bytes,
                     "draw_list_bytes", (json_int_t)stats->draw_list_bytes,
                     "pipelines_compiled", (json_int_t)stats->pipelines_compiled,
                     "draw_calls", (json_int_t)stats->draw_calls,
                     "dispatches", (json_int_t)stats->dispatches,
                     "gpu_ms", pass_times_to_json(&stats->gpu));
    /* clang-format on */
}
