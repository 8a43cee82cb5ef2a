/* A COLMAP model does not say where its photographs are, and a transforms.json may have been moved. So if a file that
 * the poses name is missing, any output path that holds another program's file of the same name is assumed to be that
 * file. */
#include "data_set.h"

#include "../authors.h"
#include "../paths.h"
#include "view_files.h"

#include <stdlib.h>
#include <string.h>

/* An output that exists, and that another program wrote. */
typedef struct ForeignFile {
    const ScreePose *pose;
    FileKind kind;
    FileFormat format;
} ForeignFile;

typedef struct Search {
    const Options *options;
    Guard *guard;
    ForeignFile *foreign_files;
    size_t foreign_count;
} Search;

static Status add_view(Search *search, const ScreePose *pose) {
    const Options *options = search->options;
    bool is_skipped = options->skip_existing && view_files_exist(options, pose);
    for (FileKind kind = 0; kind < FILE_KIND_COUNT; kind++) {
        char path[PATH_BYTES];
        if (!view_file_path(options, kind, pose, path))
            continue;
        Author author = file_author(path);
        FileFormat format = file_format(options, kind);
        /* Sensors' depth maps are named after the photographs too, and most poses do not mention them. */
        if (author == AUTHOR_OTHER && kind == FILE_DEPTH && format != FORMAT_NPY)
            return FAIL(
                "%s: the output would replace another program's image, which may be measured depth; write it elsewhere",
                path);
        if (author == AUTHOR_OTHER)
            search->foreign_files[search->foreign_count++] = (ForeignFile){pose, kind, format};
        if (author != AUTHOR_SCREE || !is_skipped) /* so that a partly written data set can be resumed */
            TRY(guard_add_output(search->guard, path));
    }
    return STATUS_DONE;
}

/* Orders by file name, with the extension and without the folder. */
static int compare_foreign_files(const void *first, const void *second) {
    const ForeignFile *a = first, *b = second;
    int order = (int)a->format - (int)b->format;
    return order ? order : compare_caseless(path_last_part(a->pose->stem), path_last_part(b->pose->stem));
}

static void check_missing_file(Search *search, const char *path) {
    char stem[PATH_BYTES], found[PATH_BYTES + 8];
    const char *dot = strrchr(path_last_part(path), '.');
    if (!dot)
        return;
    snprintf(stem, sizeof stem, "%.*s", (int)(dot - path), path);
    FileFormat format = format_of_path(path);
    bool is_array = format == FORMAT_NPY;
    ForeignFile key = {&(ScreePose){.stem = stem}, .format = is_array ? FORMAT_NPY : FORMAT_PNG};
    const ForeignFile *foreign =
        bsearch(&key, search->foreign_files, search->foreign_count, sizeof key, compare_foreign_files);
    if (!foreign)
        return;
    if (is_array || format == FORMAT_PNG)
        view_file_path(search->options, foreign->kind, foreign->pose, found);
    else /* it may have been converted to PNG in place */
        snprintf(found, sizeof found, "%s.png", stem);
    if (file_author(found) == AUTHOR_OTHER)
        guard_check_input(search->guard, found, "another program's file, named like one of the poses' data set");
}

static void check_file(void *user, const char *path) {
    Search *search = user;
    guard_check_input(search->guard, path, "a file of the poses' data set");
    if (search->foreign_count && !system_is_file(path))
        check_missing_file(search, path);
}

Status data_set_protect(const Options *options, const ScreePoses *poses, const ScreePose *shard, size_t count,
                        Guard *guard) {
    Search search = {options, guard, .foreign_files = calloc(count, FILE_KIND_COUNT * sizeof(ForeignFile))};
    if (!search.foreign_files)
        return FAIL("%s: out of memory", options->cameras);
    Status status = STATUS_DONE;
    for (size_t i = 0; i < count && status == STATUS_DONE; i++)
        status = add_view(&search, &shard[i]);
    if (status == STATUS_DONE && guard->count) {
        qsort(search.foreign_files, search.foreign_count, sizeof(ForeignFile), compare_foreign_files);
        scree_poses_files(poses, (ScreeFileWatcher){check_file, &search});
    }
    free(search.foreign_files);
    return guard->has_refused ? STATUS_FAILED : status;
}
