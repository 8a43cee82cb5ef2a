#include "formats.h"

#include "png_encoder.h"

#include <errno.h>
#include <string.h>

bool write_png(FILE *stream, const uint8_t *rgba, size_t pitch, uint32_t width, uint32_t height) {
    PngEncoder encoder = {0};
    bool written = png_encoder_write(&encoder, stream, rgba, pitch, width, height);
    png_encoder_free(&encoder);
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
