/* The subcommands, one file each. */
#ifndef SCREE_CLI_COMMANDS_H
#define SCREE_CLI_COMMANDS_H

#include "options.h"

Status command_cook(const Options *options);
Status command_info(const Options *options);
Status command_render(const Options *options);
Status command_render_poses(const Options *options); /* with --cameras */
Status command_view(const Options *options);
Status command_demo(const Options *options);
Status command_bench(const Options *options);
Status command_devices(const Options *options);

#endif
