/* Writing a file whole or not at all, as Scree writes its own: under a temporary name in the destination's folder, and
 * then in one step under its own. A file that is replaced keeps its permissions. Messages give the cause alone. */
#ifndef SCREE_OUTPUT_H
#define SCREE_OUTPUT_H

#include <scree/core.h>

typedef struct ScreeOutput ScreeOutput;

typedef struct ScreeOutputDesc {
    const char *path; /* a link is replaced, not followed; anything but a regular file there is an error */
    /* A path in the same folder that nothing else uses; a file there is replaced. Default: a hidden name, and the
     * folder is searched for those that killed processes left, which are removed. */
    const char *temporary_path;
    uint64_t reserved[4];
} ScreeOutputDesc;

/* Creates the temporary file, empty. */
SCREE_API ScreeResult scree_output_begin(const ScreeOutputDesc *desc, ScreeOutput **out);

/* Open this file by any means, write to it, and close it. */
SCREE_API const char *scree_output_temporary_path(const ScreeOutput *output);

/* Gives the file its name. Destroy the output afterwards, also on failure. */
SCREE_API ScreeResult scree_output_commit(ScreeOutput *output);

/* Removes the file unless it was committed. */
SCREE_API void scree_output_destroy(ScreeOutput *output);

#endif
