/* Repeatable randomness, in sequences and in space. */
#ifndef SCREE_CLI_DEMO_NOISE_H
#define SCREE_CLI_DEMO_NOISE_H

#include "../vector.h"

#include <stdint.h>

double random_between(uint64_t *state, double low, double high);
Vector random_direction(uint64_t *state);

/* Smooth, about -1 to 1, with features one unit apart. */
double noise(Vector at);

/* Layers of noise, each half as wide and half as high as the last. */
double noise_fractal(Vector at, int layers);

/* Space broken into cells about one unit wide. */
typedef struct Cell {
    double value;  /* -1 to 1, the same throughout the cell */
    double border; /* zero at the cell's border, and growing inward */
} Cell;

Cell noise_cell(Vector at);

/* Eases from 0 at `from` to 1 at `to`. */
static inline double ramp(double from, double to, double value) {
    double t = (value - from) / (to - from);
    return t <= 0 ? 0 : t >= 1 ? 1 : t * t * (3 - 2 * t);
}

#endif
