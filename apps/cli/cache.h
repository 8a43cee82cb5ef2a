/* The user's cache folder, for cooked models and compiled pipelines. */
#ifndef SCREE_CLI_CACHE_H
#define SCREE_CLI_CACHE_H

#include "options.h"
#include "system.h"

/* Finds the folder that the options or the environment ask for, and creates it. False if caching is off, or, after a
 * warning, if there can be no such folder. */
bool cache_find_folder(const Options *options, char folder[PATH_BYTES]);

#endif
