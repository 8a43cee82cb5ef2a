#include "system.h"
#include "view.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

Status view_show(const Options *options, Obstacle *obstacle) {
    system_become_sibling("scree-view", options->program_arguments);
    snprintf(obstacle->text, sizeof obstacle->text, "scree-view, which is built only with SDL3, did not start: %s",
             strerror(errno));
    return STATUS_FAILED;
}
