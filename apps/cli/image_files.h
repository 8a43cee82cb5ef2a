/* The files that hold a view's pixels: which of them the options ask for, in what format, and how each is written. */
#ifndef SCREE_CLI_IMAGE_FILES_H
#define SCREE_CLI_IMAGE_FILES_H

#include "encoding/png.h"
#include "options.h"

typedef enum FileKind {
    FILE_IMAGE,
    FILE_DEPTH,
    FILE_IDS,
    FILE_NORMALS,
    FILE_BARYCENTRICS,
    FILE_KIND_COUNT
} FileKind;

/* A file's path, or with --cameras a folder's. NULL if that kind was not asked for. */
const char *file_target(const Options *options, FileKind kind);
const char *file_option_name(FileKind kind);
FileFormat file_format(const Options *options, FileKind kind);

/* In lower case, with its dot. */
const char *format_extension(FileFormat format);
/* In any letter case. FORMAT_UNKNOWN if the path has another extension or none. */
FileFormat format_of_path(const char *path);

/* Whether any file of pixels other than the colour image was asked for. */
bool options_name_data_files(const Options *options);

/* A view's arrays. Only those of the files that are written need be there. */
typedef struct Pixels {
    uint32_t width, height;
    const uint8_t *rgba;
    const float *depth, *normals, *barycentrics;
    const uint32_t *id_pairs;              /* either these, */
    const uint32_t *instances, *triangles; /* or these two */
} Pixels;

/* What one thread keeps while it writes files. Zero it before the first use. */
typedef struct Encoder {
    Scratch scratch;
    UnfitDepths unfit;
} Encoder;

/* Prints nothing, and on failure sets errno. */
bool image_file_write(FILE *stream, const Options *options, FileKind kind, const Pixels *pixels, Encoder *encoder);

/* Warns if there are any. `subject` names the files. */
void warn_of_unfit_depths(const Options *options, const char *subject, UnfitDepths unfit);

#endif
