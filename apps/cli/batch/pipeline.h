/* Draws poses and saves their files, with the GPU and every core busy at once. */
#ifndef SCREE_CLI_PIPELINE_H
#define SCREE_CLI_PIPELINE_H

#include "../stage.h"
#include "poses.h"

/* A failure or an interrupt leaves the files of the poses that were finished, and no others. Counts in
 * `frames` those that it drew. */
Status pipeline_run(const Options *options, Stage *stage, const Pose *poses, size_t count, uint64_t *frames);

#endif
