/* A COLMAP model does not say where its photographs are, and a transforms.json may have been moved. So where a file
 * that the poses name is not found, a PNG of its name that another program wrote is taken to be that file. */
#include "data_set.h"

#include "../outputs.h"
#include "view_files.h"

#include <stdlib.h>
#include <string.h>

typedef struct Search {
    const Options *options;
    Guard *guard;
    const ScreePose **suspects; /* whose pictures exist and are not ours; sorted by the last part of their stems */
    size_t suspect_count;
} Search;

static Status add_view(Search *search, const ScreePose *pose) {
    const Options *options = search->options;
    char path[PATH_BYTES];
    PngAuthor author = view_file_path(options, FILE_PICTURE, pose, path) ? png_author(path) : PNG_BY_NOBODY;
    if (author == PNG_BY_OTHERS)
        search->suspects[search->suspect_count++] = pose;
    if (author == PNG_BY_SCREE && options->skip_existing && view_files_exist(options, pose))
        return STATUS_DONE; /* a data set that is being made can be resumed */
    for (FileKind kind = 0; kind < FILE_KIND_COUNT; kind++)
        if (view_file_path(options, kind, pose, path))
            TRY(guard_add_output(search->guard, path));
    return STATUS_DONE;
}

static int compare_names(const void *first, const void *second) {
    const ScreePose *a = *(const ScreePose *const *)first, *b = *(const ScreePose *const *)second;
    return compare_caseless(path_last_part(a->stem), path_last_part(b->stem));
}

static void check_missing_file(Search *search, const char *path) {
    char stem[PATH_BYTES], picture[PATH_BYTES + 8];
    const char *dot = strrchr(path_last_part(path), '.');
    if (!dot)
        return;
    snprintf(stem, sizeof stem, "%.*s", (int)(dot - path), path);
    snprintf(picture, sizeof picture, "%s.png", stem);
    const ScreePose *key = &(ScreePose){.stem = stem};
    const ScreePose **suspect =
        bsearch(&key, search->suspects, search->suspect_count, sizeof(const ScreePose *), compare_names);
    if (suspect && compare_caseless(dot, ".png") == 0) /* it may be anywhere; otherwise it may have been converted */
        view_file_path(search->options, FILE_PICTURE, *suspect, picture);
    if (suspect && png_author(picture) == PNG_BY_OTHERS)
        guard_check_input(search->guard, picture, "which is named like a photograph of the poses and is not Scree's");
}

static void check_file(void *user, const char *path) {
    Search *search = user;
    guard_check_input(search->guard, path, "which belongs to the poses' data set");
    if (search->suspect_count && !system_is_file(path))
        check_missing_file(search, path);
}

Status data_set_protect(const Options *options, const ScreePoses *poses, const ScreePose *shard, size_t count,
                        Guard *guard) {
    Search search = {options, guard, .suspects = calloc(count + 1, sizeof(const ScreePose *))};
    Status status = search.suspects ? STATUS_DONE : FAIL("%s: out of memory", options->cameras);
    for (size_t i = 0; i < count && status == STATUS_DONE; i++)
        status = add_view(&search, &shard[i]);
    if (status == STATUS_DONE && guard->count) {
        qsort(search.suspects, search.suspect_count, sizeof(const ScreePose *), compare_names);
        scree_poses_files(poses, (ScreeFileWatcher){check_file, &search});
    }
    free(search.suspects);
    return guard->has_refused ? STATUS_FAILED : status;
}
