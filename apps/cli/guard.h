/* Keeps a run's outputs off its inputs. Files are told by their identity, so no spelling or link hides one. */
#ifndef SCREE_CLI_GUARD_H
#define SCREE_CLI_GUARD_H

#include "console.h"

/* Set the first and leave the rest zero. */
typedef struct Guard {
    const char *model_path;
    struct Replaced *files; /* the outputs that exist already */
    size_t count, capacity;
    bool is_sorted;
    bool has_refused;   /* and has said why */
    Progress *progress; /* is cancelled then; may be NULL */
} Guard;

Status guard_add_output(Guard *guard, const char *path);

/* Refuses, once, if an output is this file. `role` tells the user what it is to the run. */
void guard_check_input(Guard *guard, const char *path, const char *role);

/* Fails if an output is the model itself. */
Status guard_check_model(Guard *guard);

/* For cooking: checks each file that the model names, and cancels `progress`, if any, on a refusal. */
ScreeFileWatcher guard_watch_model(Guard *guard, Progress *progress);

void guard_free(Guard *guard);

#endif
