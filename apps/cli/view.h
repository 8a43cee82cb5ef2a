/* The way to the viewer. The program `scree` needs no window library: it hands over to `scree-view`, which is the same
 * program with apps/viewer linked in. Each of the two has its own view_show. */
#ifndef SCREE_CLI_VIEW_H
#define SCREE_CLI_VIEW_H

#include "options.h"

typedef struct Obstacle {
    char text[512];
} Obstacle;

/* If there can be no window, fails without a word and says why in `obstacle`, which is otherwise left alone. */
Status view_show(const Options *options, Obstacle *obstacle);

#endif
