/* The threads, memory and temporary storage of one out-of-core task. Its stages run one after another, and each may use
 * all of the working memory. What a stage computes must never depend on these resources. */
#ifndef SCREE_BASE_WORKSPACE_H
#define SCREE_BASE_WORKSPACE_H

#include "base/jobs.h"
#include "base/spill.h"

typedef struct WorkspaceDesc {
    Jobs *jobs; /* shared; or NULL for `threads` new ones */
    uint32_t threads;
    uint64_t memory_bytes; /* of the whole process; 0 chooses, and then is no hard limit */
    const char *folder;    /* for temporary files; may be NULL */
} WorkspaceDesc;

typedef struct Workspace {
    Jobs *jobs;
    Spill *scratch;         /* what one stage hands to the next */
    Spill *results;         /* what outlives the task; whoever keeps it sets this to NULL */
    uint64_t working_bytes; /* for the heap blocks of the running stage, on all threads together */
    uint64_t limit_bytes;   /* the user's, or 0 */
} Workspace;

/* `out` needs freeing even after a failure. */
ScreeResult workspace_create(const WorkspaceDesc *desc, Workspace *out);
void workspace_free(Workspace *workspace);

/* Call before a step that cannot do with less than `bytes`. If that breaks the user's limit, the error says what limit
 * would do. `what` is a noun phrase, such as "decoding this image". */
ScreeResult workspace_require(const Workspace *workspace, uint64_t bytes, const char *what);

/* How many iterations of that size fit the working memory beside `shared_bytes`: from 1 to the thread count. */
uint32_t workspace_lanes(const Workspace *workspace, uint64_t shared_bytes, uint64_t bytes_each);

#endif
