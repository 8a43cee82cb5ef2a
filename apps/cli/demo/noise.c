#include "noise.h"

/* SplitMix64's finalizer. */
static uint64_t scramble(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

double random_between(uint64_t *state, double low, double high) {
    *state += 0x9E3779B97F4A7C15U;
    return low + (high - low) * (double)(scramble(*state) >> 11) * 0x1p-53;
}

Vector random_direction(uint64_t *state) {
    double y = random_between(state, -1, 1);
    double angle = random_between(state, 0, 360) * RADIANS_PER_DEGREE;
    double radius = sqrt(1 - y * y);
    return (Vector){radius * cos(angle), y, radius * sin(angle)};
}

/* Three numbers from -1 to 1 for a point with whole coordinates. */
static Vector lattice_vector(Vector point) {
    uint64_t bits = scramble((uint64_t)(int64_t)(point.x * 73856093 + point.y * 19349663 + point.z * 83492791));
    return vector_scale((Vector){(int16_t)bits, (int16_t)(bits >> 16), (int16_t)(bits >> 32)}, 0x1p-15);
}

static Vector lattice_floor(Vector at) {
    return (Vector){floor(at.x), floor(at.y), floor(at.z)};
}

double noise(Vector at) {
    Vector origin = lattice_floor(at);
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        Vector point = vector_add(origin, (Vector){corner & 1, corner >> 1 & 1, corner >> 2});
        Vector offset = vector_sub(at, point);
        double weight = ramp(1, 0, fabs(offset.x)) * ramp(1, 0, fabs(offset.y)) * ramp(1, 0, fabs(offset.z));
        sum += weight * vector_dot(lattice_vector(point), offset);
    }
    return 1.8 * sum;
}

double noise_fractal(Vector at, int layers) {
    double sum = 0;
    double height = 1;
    for (int i = 0; i < layers; i++) {
        sum += height * noise(at);
        height /= 2;
        /* Turning each layer hides the lattice. */
        at = (Vector){1.6 * at.x + 1.2 * at.z + 3.1, 2 * at.y + 1.7, 1.6 * at.z - 1.2 * at.x + 5.3};
    }
    return sum;
}

Cell noise_cell(Vector at) {
    Vector origin = lattice_floor(vector_add(at, (Vector){0.5, 0.5, 0.5}));
    double nearest = HUGE_VAL;
    double second = HUGE_VAL;
    double value = 0;
    for (int i = 0; i < 27; i++) {
        int step[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        Vector point = vector_add(origin, (Vector){step[0], step[1], step[2]});
        Vector jitter = lattice_vector(point);
        double distance = vector_length(vector_sub(vector_add(point, vector_scale(jitter, 0.48)), at));
        if (distance < nearest) {
            second = nearest;
            nearest = distance;
            value = jitter.x;
        } else if (distance < second) {
            second = distance;
        }
    }
    return (Cell){value, second - nearest};
}
