/* Draws poses and saves their files, with the GPU and every core busy at once. */
#ifndef SCREE_CLI_PIPELINE_H
#define SCREE_CLI_PIPELINE_H

#include "../session.h"
#include "saving.h"

typedef struct BatchTally {
    uint64_t frames; /* images drawn, with each sample and each repeat counted */
    Findings findings;
} BatchTally;

/* A failure or an interrupt leaves the files of the poses that were finished, and no others. */
Status pipeline_run(const Options *options, Session *session, const ScreePose *poses, size_t count, BatchTally *tally);

#endif
