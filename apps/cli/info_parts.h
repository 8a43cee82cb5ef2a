/* `scree info --parts`: a model's named parts, as an indented tree or as JSON. */
#ifndef SCREE_CLI_INFO_PARTS_H
#define SCREE_CLI_INFO_PARTS_H

#include "options.h"

Status info_list_parts(const Options *options, const ScreeCookDesc *desc);

#endif
