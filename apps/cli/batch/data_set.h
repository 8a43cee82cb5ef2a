/* Keeps a batch's outputs off the data set's own photographs, masks and depth maps. */
#ifndef SCREE_CLI_DATA_SET_H
#define SCREE_CLI_DATA_SET_H

#include "../guard.h"
#include "../options.h"

#include <scree/poses.h>

/* Adds the files of `shard`, some of the poses, to the guard. Fails if one of them belongs to the data set, also where
 * --skip-existing would take it for a finished view. */
Status data_set_protect(const Options *options, const ScreePoses *poses, const ScreePose *shard, size_t count,
                        Guard *guard);

#endif
