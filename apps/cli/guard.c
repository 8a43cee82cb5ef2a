#include "guard.h"

#include "paths.h"
#include "system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Replaced {
    FileIdentity identity;
    char *path;
} Replaced;

Status guard_add_output(Guard *guard, const char *path) {
    Replaced file;
    if (!system_identify(path, &file.identity))
        return STATUS_DONE;
    if (guard->count == guard->capacity) {
        size_t capacity = 2 * guard->capacity + 8;
        Replaced *files = realloc(guard->files, capacity * sizeof *files);
        if (!files)
            return FAIL("%s: out of memory", path);
        guard->files = files;
        guard->capacity = capacity;
    }
    file.path = malloc(strlen(path) + 1);
    if (!file.path)
        return FAIL("%s: out of memory", path);
    memcpy(file.path, path, strlen(path) + 1);
    guard->files[guard->count++] = file;
    guard->is_sorted = false;
    return STATUS_DONE;
}

static int compare_identities(const void *first, const void *second) {
    return memcmp(&((const Replaced *)first)->identity, &((const Replaced *)second)->identity, sizeof(FileIdentity));
}

void guard_check_input(Guard *guard, const char *path, const char *role) {
    Replaced input = {0};
    if (!guard->count || guard->has_refused)
        return;
    if (!guard->is_sorted)
        qsort(guard->files, guard->count, sizeof input, compare_identities);
    guard->is_sorted = true;
    if (!system_identify(path, &input.identity))
        return;
    const Replaced *output = bsearch(&input, guard->files, guard->count, sizeof input, compare_identities);
    if (!output)
        return;
    console_line("%s: the output would replace %s (%s); write it elsewhere", output->path, role, path);
    guard->has_refused = true;
    if (guard->progress)
        guard->progress->cancelled = true;
}

Status guard_check_model(Guard *guard) {
    for (size_t i = 0; i < guard->options->file_count; i++)
        guard_check_input(guard, guard->options->files[i], "the input");
    return guard->has_refused ? STATUS_WRONG_USAGE : STATUS_DONE;
}

/* A name such as "skin.<UDIM>.png" stands for every tile, also those that no face uses. */
static void check_tiles(Guard *guard, const char *pattern, const char *role) {
    const char *name = path_last_part(pattern), *opening = strchr(name, '<');
    const char *closing = opening ? strchr(opening, '>') : NULL;
    for (size_t i = 0; closing && i < guard->count; i++) {
        const char *output = path_last_part(guard->files[i].path);
        int length = (int)strlen(output) - (int)(opening - name) - (int)strlen(closing + 1);
        char tile[PATH_BYTES];
        if (length <= 0 || strspn(output + (opening - name), "0123456789uv_") < (size_t)length)
            continue;
        if (snprintf(tile, sizeof tile, "%.*s%.*s%s", (int)(opening - pattern), pattern, length,
                     output + (opening - name), closing + 1) < PATH_BYTES)
            guard_check_input(guard, tile, role);
    }
}

static void check_reference(void *user, const char *path) {
    const char *role = "a file that the model names or includes";
    guard_check_input(user, path, role);
    check_tiles(user, path, role);
}

ScreeFileWatcher guard_watch_model(Guard *guard, Progress *progress) {
    guard->progress = progress;
    return (ScreeFileWatcher){check_reference, guard};
}

void guard_free(Guard *guard) {
    for (size_t i = 0; i < guard->count; i++)
        free(guard->files[i].path);
    free(guard->files);
}
