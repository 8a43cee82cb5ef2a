/* The options with which every command reads its models. */
#ifndef SCREE_CLI_READING_H
#define SCREE_CLI_READING_H

#include "options.h"

uint64_t bytes_in_mib(double mib);

/* Sets the root, the memory limit and the temporary folder. That is `--temp`, else the first of `preferred`, $TMPDIR,
 * /var/tmp and /tmp that is writable and on a disk. `preferred` may be NULL, and must outlive `desc`. */
Status reading_apply(const Options *options, const char *preferred, ScreeCookDesc *desc);

#endif
