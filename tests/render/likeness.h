/* Comparing whole pictures. */
#ifndef SCREE_TESTS_RENDER_LIKENESS_H
#define SCREE_TESTS_RENDER_LIKENESS_H

#include "fixture.h"

typedef struct Likeness {
    double same_depth, same_ids; /* shares of the pixels that either picture covers; depth within DEPTH_TOLERANCE */
    double color_difference;     /* the mean over those pixels and their channels, out of 255 */
} Likeness;

Likeness compare_pictures(const Picture *a, const Picture *b);

#endif
