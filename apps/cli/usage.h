/* Checks that a command's options go together, before any work is done. */
#ifndef SCREE_CLI_USAGE_H
#define SCREE_CLI_USAGE_H

#include "options.h"

/* For every command that draws. */
Status usage_check_camera(const Options *options);

/* For `render`, with or without --cameras. It also warns of options that change nothing. */
Status usage_check_render(const Options *options);

#endif
