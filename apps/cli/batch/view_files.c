#include "view_files.h"

#include "../outputs.h"
#include "../paths.h"

#include <errno.h>
#include <string.h>

/* Temporary files have a fixed suffix. A pose belongs to one shard, so no other process uses the same name, and
 * leftovers can be found without listing the folder. */
static const char unfinished_ending[] = ".part";

static bool make_path(const char *folder, FileFormat format, const char *stem, const char *ending,
                      char out[PATH_BYTES]) {
    int length = snprintf(out, PATH_BYTES, "%s/%s%s%s", folder, stem, format_extension(format), ending);
    if ((size_t)length - strlen(ending) + sizeof unfinished_ending <= PATH_BYTES) /* both names fit, or neither */
        return true;
    errno = ENAMETOOLONG;
    return false;
}

bool view_file_path(const Options *options, FileKind kind, const ScreePose *pose, char out[PATH_BYTES]) {
    return file_target(options, kind) &&
           make_path(file_target(options, kind), file_format(options, kind), pose->stem, "", out);
}

static bool is_same_folder(const char *first, const char *second) {
    FileIdentity a, b;
    return strcmp(first, second) == 0 ||
           (system_identify_folder(first, &a) && system_identify_folder(second, &b) && memcmp(&a, &b, sizeof a) == 0);
}

Status view_files_check_folders(const Options *options) {
    for (FileKind a = 0; a < FILE_KIND_COUNT; a++)
        for (FileKind b = a + 1; file_target(options, a) && b < FILE_KIND_COUNT; b++)
            if (file_target(options, b) && file_format(options, a) == file_format(options, b) &&
                is_same_folder(file_target(options, a), file_target(options, b)))
                return WRONG_USAGE("%s: %s and %s would both write NAME%s here; give the two outputs a folder each",
                                   file_target(options, a), file_option_name(a), file_option_name(b),
                                   format_extension(file_format(options, a)));
    return STATUS_DONE;
}

/* A name's subfolders may lead from one output's folder into another's, as "depth/a" does from out into out/depth. */
static Status check_nesting(const Options *options, const Output *outputs, FileKind outer, FileKind inner,
                            const ScreePose *poses, size_t count) {
    const char *outer_path = outputs[outer].destination.path, *inner_path = outputs[inner].destination.path;
    size_t outer_length = (size_t)(path_last_part(outer_path) - outer_path);
    size_t inner_length = (size_t)(path_last_part(inner_path) - inner_path);
    if (inner_length <= outer_length || strncmp(outer_path, inner_path, outer_length) != 0)
        return STATUS_DONE;
    for (const ScreePose *pose = poses; pose < poses + count; pose++)
        if (strncmp(pose->stem, inner_path + outer_length, inner_length - outer_length) == 0)
            return WRONG_USAGE("%s: it is the folder of %s, but %s would write '%s' there too; move one of the two",
                               file_target(options, inner), file_option_name(inner), file_option_name(outer),
                               pose->stem);
    return STATUS_DONE;
}

Status view_files_prepare(const Options *options, const ScreePose *poses, size_t count) {
    char paths[FILE_KIND_COUNT][PATH_BYTES];
    Output outputs[FILE_KIND_COUNT] = {0};
    for (FileKind kind = 0; kind < FILE_KIND_COUNT; kind++) {
        const char *folder = file_target(options, kind);
        if (folder && !(make_path(folder, file_format(options, kind), "NAME", "", paths[kind]) &&
                        system_make_folders(folder, false)))
            return FAIL("%s: cannot make the folder: %s", folder, strerror(errno));
        outputs[kind].path = folder ? paths[kind] : NULL;
    }
    TRY(view_files_check_folders(options));
    TRY(outputs_prepare(outputs, FILE_KIND_COUNT, NULL));
    for (FileKind a = 0; a < FILE_KIND_COUNT; a++)
        for (FileKind b = 0; outputs[a].path && b < FILE_KIND_COUNT; b++)
            if (outputs[b].path && file_format(options, a) == file_format(options, b))
                TRY(check_nesting(options, outputs, a, b, poses, count));
    return STATUS_DONE;
}

bool view_files_exist(const Options *options, const ScreePose *pose) {
    char path[PATH_BYTES];
    for (FileKind kind = 0; kind < FILE_KIND_COUNT; kind++)
        if (file_target(options, kind) && !(view_file_path(options, kind, pose, path) && system_is_file(path)))
            return false;
    return true;
}

typedef struct Content {
    ViewFiles *files;
    FileKind kind;
} Content;

static bool write_content(FILE *stream, const void *user) {
    const Content *content = user;
    ViewFiles *files = content->files;
    return image_file_write(stream, files->options, content->kind, &files->pixels, &files->encoder);
}

static bool fail_in_library(ViewFiles *files, const char *path) {
    snprintf(files->failure, sizeof files->failure, "%.*s: %.200s", PATH_BYTES, path, scree_error_message());
    return false;
}

static bool fail_in_system(ViewFiles *files, const char *path) {
    snprintf(files->failure, sizeof files->failure, "%.*s: cannot write: %.200s", PATH_BYTES, path, strerror(errno));
    return false;
}

static bool make_folder_of(char *path) {
    char *slash = strrchr(path, '/');
    *slash = '\0';
    bool has_folder = system_is_folder(path) || system_make_folders(path, false);
    *slash = '/';
    return has_folder;
}

static bool write_unfinished(ViewFiles *files, FileKind kind, char path[PATH_BYTES], ScreeOutput **out) {
    char unfinished[PATH_BYTES];
    if (!view_file_path(files->options, kind, files->pose, path) ||
        !make_path(file_target(files->options, kind), file_format(files->options, kind), files->pose->stem,
                   unfinished_ending, unfinished) ||
        (strchr(files->pose->stem, '/') && !make_folder_of(unfinished)))
        return fail_in_system(files, path);
    if (scree_output_begin(&(ScreeOutputDesc){.path = path, .temporary_path = unfinished}, out) != SCREE_OK)
        return fail_in_library(files, path);
    return write_file(unfinished, "r+b", write_content, &(Content){files, kind}) || fail_in_system(files, path);
}

bool view_files_write(ViewFiles *files) {
    char paths[FILE_KIND_COUNT][PATH_BYTES];
    ScreeOutput *outputs[FILE_KIND_COUNT] = {0};
    bool ok = true;
    for (FileKind kind = 0; kind < FILE_KIND_COUNT && ok; kind++)
        ok = !file_target(files->options, kind) || write_unfinished(files, kind, paths[kind], &outputs[kind]);
    for (FileKind kind = FILE_KIND_COUNT; ok && kind-- > 0;) /* the image last, so that it marks a finished view */
        ok = !outputs[kind] || scree_output_commit(outputs[kind]) == SCREE_OK || fail_in_library(files, paths[kind]);
    for (FileKind kind = 0; kind < FILE_KIND_COUNT; kind++)
        scree_output_destroy(outputs[kind]);
    return ok;
}

void view_files_remove(const Options *options, const ScreePose *pose) {
    char path[PATH_BYTES];
    for (FileKind kind = 0; kind < FILE_KIND_COUNT; kind++)
        if (view_file_path(options, kind, pose, path))
            remove(path);
}

void view_files_remove_unfinished(const Options *options, const ScreePose *pose) {
    char path[PATH_BYTES];
    for (FileKind place = 0; place < FILE_KIND_COUNT; place++)
        for (FileFormat format = FORMAT_NPY; file_target(options, place) && format < FORMAT_COUNT; format++)
            if (make_path(file_target(options, place), format, pose->stem, unfinished_ending, path) &&
                system_is_file(path))
                remove(path);
}
