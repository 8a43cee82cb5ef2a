#include "guard.h"

#include "system.h"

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
    if (!guard->count || guard->has_refused || !system_identify(path, &input.identity))
        return;
    if (!guard->is_sorted)
        qsort(guard->files, guard->count, sizeof input, compare_identities);
    guard->is_sorted = true;
    const Replaced *output = bsearch(&input, guard->files, guard->count, sizeof input, compare_identities);
    if (!output)
        return;
    console_line("%s: the output would replace %s, %s; write it elsewhere", output->path, path, role);
    guard->has_refused = true;
    if (guard->progress)
        guard->progress->cancelled = true;
}

Status guard_check_model(Guard *guard, const char *path) {
    guard_check_input(guard, path, "the input");
    return guard->has_refused ? STATUS_WRONG_USAGE : STATUS_DONE;
}

static void check_reference(void *user, const char *path) {
    guard_check_input(user, path, "which the model names");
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
