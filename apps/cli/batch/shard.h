/* Which of the poses this process draws: --shard I/N, or with --shard auto what Slurm and torchrun say. */
#ifndef SCREE_CLI_SHARD_H
#define SCREE_CLI_SHARD_H

#include "../options.h"

typedef struct Shard {
    size_t first, count; /* consecutive poses, since neighbouring views need mostly the same geometry */
    uint32_t local_rank; /* among the processes on this node; 0 unless a launcher gives it */
} Shard;

/* With --shard auto, prints what it found. */
Status shard_find(const Options *options, size_t pose_count, Shard *out);

#endif
