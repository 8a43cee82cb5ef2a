#include "image_files.h"

#include "encoding/exr.h"
#include "encoding/npy.h"
#include "paths.h"

#include <inttypes.h>
#include <string.h>

const char *file_target(const Options *options, FileKind kind) {
    const char *const targets[] = {options->output, options->depth, options->ids, options->normals,
                                   options->barycentrics};
    return targets[kind];
}

const char *file_option_name(FileKind kind) {
    static const char *const names[] = {"-o", "--depth", "--ids", "--normals", "--barycentrics"};
    return names[kind];
}

FileFormat file_format(const Options *options, FileKind kind) {
    if (kind != FILE_DEPTH)
        return kind == FILE_IMAGE ? FORMAT_PNG : FORMAT_NPY;
    FileFormat chosen = (FileFormat)options->depth_format;
    if (!chosen && options->depth && !options->cameras)
        chosen = format_of_path(options->depth);
    return chosen ? chosen : FORMAT_NPY;
}

const char *format_extension(FileFormat format) {
    static const char *const extensions[] = {"", [FORMAT_NPY] = ".npy", [FORMAT_EXR] = ".exr", [FORMAT_PNG] = ".png"};
    return extensions[format];
}

FileFormat format_of_path(const char *path) {
    const char *dot = strrchr(path_last_part(path), '.');
    for (FileFormat format = FORMAT_NPY; dot && format < FORMAT_COUNT; format++)
        if (compare_caseless(dot, format_extension(format)) == 0)
            return format;
    return FORMAT_UNKNOWN;
}

bool options_name_data_files(const Options *options) {
    return options->depth || options->ids || options->normals || options->barycentrics;
}

static double depth_scale(const Options *options) {
    return options->depth_scale > 0 ? options->depth_scale : 1000;
}

static bool write_depth(FILE *stream, const Options *options, const Pixels *pixels, Encoder *encoder) {
    uint32_t width = pixels->width, height = pixels->height;
    switch (file_format(options, FILE_DEPTH)) {
    case FORMAT_EXR:
        return write_exr(stream, pixels->depth, width, height, &encoder->scratch);
    case FORMAT_PNG:
        return write_depth_png(stream,
                               &(DepthImage){pixels->depth, width, height, depth_scale(options), &encoder->unfit},
                               &encoder->scratch);
    default:
        return write_npy(stream, pixels->depth, "<f4", width, height, 1);
    }
}

bool image_file_write(FILE *stream, const Options *options, FileKind kind, const Pixels *pixels, Encoder *encoder) {
    uint32_t width = pixels->width, height = pixels->height;
    switch (kind) {
    case FILE_DEPTH:
        return write_depth(stream, options, pixels, encoder);
    case FILE_IDS:
        return pixels->id_pairs ? write_npy(stream, pixels->id_pairs, "<u4", width, height, 2)
                                : write_npy_pairs(stream, pixels->instances, pixels->triangles, width, height);
    case FILE_NORMALS:
        return write_npy(stream, pixels->normals, "<f4", width, height, 3);
    case FILE_BARYCENTRICS:
        return write_npy(stream, pixels->barycentrics, "<f4", width, height, 3);
    default:
        return write_color_png(
            stream, &(ColorImage){pixels->rgba, (size_t)width * 4, width, height, options->background.is_none},
            &encoder->scratch);
    }
}

void warn_of_unfit_depths(const Options *options, const char *subject, UnfitDepths unfit) {
    double scale = depth_scale(options);
    if (unfit.too_near || unfit.too_far)
        console_line("warning: %s: depths that do not fit 16 bits are 0, like the background: %" PRIu64
                     " beyond %g and %" PRIu64 " below %g; give another --depth-scale than %g, or write npy or exr",
                     subject, unfit.too_far, 65535.5 / scale, unfit.too_near, 0.5 / scale, scale);
}
