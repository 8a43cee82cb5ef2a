/* Stops a run from overwriting its own inputs. Files are compared by device and inode, so no link or other spelling of
 * a path hides a match. */
#ifndef SCREE_CLI_GUARD_H
#define SCREE_CLI_GUARD_H

#include "options.h"

/* Set `options` and leave the rest zero. */
typedef struct Guard {
    const Options *options;
    struct Replaced *files; /* the outputs that exist already */
    size_t count, capacity;
    bool is_sorted;
    bool has_refused;   /* an output is an input, and the error has been printed */
    Progress *progress; /* cancelled on a refusal; may be NULL */
} Guard;

Status guard_add_output(Guard *guard, const char *path);

/* If an output is this file, prints an error, once, and sets `has_refused`. `role` describes the input to the user. */
void guard_check_input(Guard *guard, const char *path, const char *role);

/* Fails if an output is one of the FILE arguments. */
Status guard_check_model(Guard *guard);

/* For cooking: checks each file that is found in a folder or that a model names, and cancels `progress`, if any, on a
 * refusal. */
ScreeFileWatcher guard_watch_model(Guard *guard, Progress *progress);

void guard_free(Guard *guard);

#endif
