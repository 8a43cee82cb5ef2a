#include "view_files.h"

#include "../formats.h"
#include "../outputs.h"

#include <errno.h>
#include <string.h>

typedef enum FileKind {
    FILE_DEPTH,
    FILE_IDS,
    FILE_PICTURE,
    FILE_KIND_COUNT
} FileKind;

/* A pose belongs to one shard, so no other process uses this name; and a rerun replaces what a killed one left. */
static const char unfinished_ending[] = ".part";

/* NULL if that kind was not asked for. */
static const char *folder_of(const Options *options, FileKind kind) {
    const char *const folders[] = {options->depth, options->ids, options->output};
    return folders[kind];
}

static bool make_path(const Options *options, FileKind kind, const char *stem, const char *ending,
                      char out[PATH_BYTES]) {
    const char *extension = kind == FILE_PICTURE ? "png" : "npy";
    int length = snprintf(out, PATH_BYTES, "%s/%s.%s%s", folder_of(options, kind), stem, extension, ending);
    if ((size_t)length - strlen(ending) + sizeof unfinished_ending <= PATH_BYTES) /* both names fit, or neither */
        return true;
    errno = ENAMETOOLONG;
    return false;
}

Status view_files_prepare(const Options *options) {
    char paths[FILE_KIND_COUNT][PATH_BYTES];
    Output outputs[FILE_KIND_COUNT] = {0};
    for (FileKind kind = 0; kind < FILE_KIND_COUNT; kind++) {
        const char *folder = folder_of(options, kind);
        if (folder && !(make_path(options, kind, "NAME", "", paths[kind]) && system_make_folders(folder, false)))
            return FAIL("%s: cannot make the folder: %s", folder, strerror(errno));
        outputs[kind].path = folder ? paths[kind] : NULL;
    }
    return outputs_prepare(outputs, FILE_KIND_COUNT, NULL);
}

bool view_files_exist(const Options *options, const Pose *pose) {
    char path[PATH_BYTES];
    for (FileKind kind = 0; kind < FILE_KIND_COUNT; kind++)
        if (folder_of(options, kind) && !(make_path(options, kind, pose->stem, "", path) && system_is_file(path)))
            return false;
    return true;
}

static bool write_content(ViewFiles *files, FileKind kind, FILE *stream) {
    const ScreeCaptured *pixels = &files->pixels;
    uint32_t width = files->pose->width, height = files->pose->height;
    if (kind == FILE_DEPTH)
        return write_npy(stream, pixels->depth, "<f4", width, height, 1);
    if (kind == FILE_IDS)
        return write_npy(stream, pixels->ids, "<u4", width, height, 2);
    return png_encoder_write(&files->encoder, stream, pixels->rgba, pixels->rgba_pitch, width, height);
}

static FILE *create_file(char *path) {
    FILE *stream = fopen(path, "wbx");
    if (stream)
        return stream;
    if (errno == EEXIST)
        return remove(path) == 0 ? fopen(path, "wbx") : NULL;
    char *slash = strrchr(path, '/');
    *slash = '\0';
    bool has_folder = system_make_folders(path, false);
    *slash = '/';
    return has_folder ? fopen(path, "wbx") : NULL;
}

static bool write_unfinished(ViewFiles *files, FileKind kind, char *unfinished) {
    FILE *stream = create_file(unfinished);
    if (!stream)
        return false;
    if (write_content(files, kind, stream))
        return fclose(stream) == 0;
    int error = errno;
    fclose(stream);
    errno = error;
    return false;
}

/* Keeps the path of the file that it is working on in `failed_path`. */
static bool write_and_name(ViewFiles *files, char unfinished[FILE_KIND_COUNT][PATH_BYTES]) {
    const Options *options = files->options;
    const char *stem = files->pose->stem;
    for (FileKind kind = 0; kind < FILE_KIND_COUNT; kind++)
        if (folder_of(options, kind) && !(make_path(options, kind, stem, "", files->failed_path) &&
                                          make_path(options, kind, stem, unfinished_ending, unfinished[kind]) &&
                                          write_unfinished(files, kind, unfinished[kind])))
            return false;
    for (FileKind kind = 0; kind < FILE_KIND_COUNT; kind++)
        if (folder_of(options, kind) && !(make_path(options, kind, stem, "", files->failed_path) &&
                                          rename(unfinished[kind], files->failed_path) == 0))
            return false;
    return true;
}

void view_files_write(ViewFiles *files) {
    char unfinished[FILE_KIND_COUNT][PATH_BYTES] = {""};
    if (write_and_name(files, unfinished))
        return;
    files->error = errno ? errno : EIO;
    for (FileKind kind = 0; kind < FILE_KIND_COUNT; kind++)
        if (*unfinished[kind])
            remove(unfinished[kind]);
}

void view_files_remove(const Options *options, const Pose *pose) {
    char path[PATH_BYTES];
    for (FileKind kind = 0; kind < FILE_KIND_COUNT; kind++)
        if (folder_of(options, kind) && make_path(options, kind, pose->stem, "", path))
            remove(path);
}
