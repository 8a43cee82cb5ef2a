/* Writes a run's output files atomically: either all are complete, or none appears. */
#ifndef SCREE_CLI_OUTPUTS_H
#define SCREE_CLI_OUTPUTS_H

#include "guard.h"
#include "system.h"

#include <scree/output.h>

#include <stdio.h>

/* On failure, sets errno. */
typedef bool WriteContent(FILE *stream, const void *content);

typedef struct OutputFormat {
    const char *name;
    const char *extensions[3]; /* in lower case; the first is the usual one */
    bool needs_extension;
} OutputFormat;

typedef struct Output {
    const char *path;           /* NULL if it was not asked for */
    const OutputFormat *format; /* NULL if the program chose the name */
    WriteContent *write;
    const void *content;
    Destination destination; /* found by outputs_prepare */
    ScreeOutput *pending;
} Output;

/* Fails if an output could not be written, has the extension of another format, or would replace another or the model.
 * Adds them to `guard`, which may be NULL. Leaves nothing on disk. */
Status outputs_prepare(Output *outputs, unsigned count, Guard *guard);

Status outputs_write(Output *outputs, unsigned count);

/* Writes the file and closes it. Prints nothing, and on failure sets errno. */
bool write_file(const char *path, const char *mode, WriteContent *write, const void *content);

#endif
