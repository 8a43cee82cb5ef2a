/* Writes a run's files: all of them whole, or none. */
#ifndef SCREE_CLI_OUTPUTS_H
#define SCREE_CLI_OUTPUTS_H

#include "console.h"
#include "system.h"

#include <stdio.h>

typedef struct Output {
    const char *path;                                 /* NULL if it was not asked for */
    bool (*write)(FILE *stream, const void *content); /* on failure, sets errno */
    Destination destination;                          /* found by outputs_prepare */
} Output;

/* Fails if an output could not be written, or would replace another or `input`. Leaves nothing on disk. */
Status outputs_prepare(Output *outputs, unsigned count, const char *input);

Status outputs_write(const Output *outputs, unsigned count, const void *content);

#endif
