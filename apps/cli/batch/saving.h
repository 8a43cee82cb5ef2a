/* Encodes and writes a batch's images on the job system, straight from its readback memory. */
#ifndef SCREE_CLI_SAVING_H
#define SCREE_CLI_SAVING_H

#include "view_files.h"

#include <scree/batch.h>

enum {
    MAX_SAVERS = 64
};

/* Views whose depth is zero everywhere. */
typedef struct EmptyViews {
    size_t count;
    const ScreePose *first; /* by name */
} EmptyViews;

/* What the run warns of at its end. */
typedef struct Findings {
    EmptyViews empty;
    UnfitDepths unfit;
} Findings;

/* One task, which saves a run of the images in order. Nothing else touches it until the task has ended. */
typedef struct Saver {
    ScreeTask *task;
    const ScreeBatchImages *images;
    const ScreePose *const *poses; /* one for each of the images */
    uint32_t first, next, end;     /* it has saved those from `first` to before `next` */
    EmptyViews empty;
    ViewFiles files;
} Saver;

/* Zero it before the first use. It keeps its encoders' memory from one batch to the next. */
typedef struct Saving {
    ScreeBatchImages images;
    uint32_t saver_count;
    Saver savers[MAX_SAVERS];
} Saving;

/* Spreads the images over a task for each thread. End the saving even if this fails. */
Status saving_start(Saving *saving, const Options *options, ScreeJobs *jobs, const ScreeBatchImages *images,
                    const ScreePose *const *poses);
bool saving_is_done(Saving *saving);

/* Waits for the tasks, which stop early at a failed write or an interrupt. */
void saving_finish(Saving *saving);

/* After finishing: fails unless every image was saved, and adds to `findings`. */
Status saving_report(const Saving *saving, Findings *findings);

/* Ends the tasks, and removes the files that they wrote. */
void saving_undo(Saving *saving);

void saving_free(Saving *saving);

#endif
