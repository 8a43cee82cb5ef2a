/* The little vector maths that cameras and the demo need. */
#ifndef SCREE_CLI_VECTOR_H
#define SCREE_CLI_VECTOR_H

#include <math.h>

#define RADIANS_PER_DEGREE 0.017453292519943295

typedef struct Vector {
    double x, y, z;
} Vector;

static inline Vector vector_load(const double xyz[3]) {
    return (Vector){xyz[0], xyz[1], xyz[2]};
}
static inline void vector_store(double xyz[3], Vector a) {
    xyz[0] = a.x;
    xyz[1] = a.y;
    xyz[2] = a.z;
}
static inline void vector_store_floats(float xyz[3], Vector a) {
    xyz[0] = (float)a.x;
    xyz[1] = (float)a.y;
    xyz[2] = (float)a.z;
}
static inline Vector vector_add(Vector a, Vector b) {
    return (Vector){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline Vector vector_scale(Vector a, double factor) {
    return (Vector){a.x * factor, a.y * factor, a.z * factor};
}
static inline Vector vector_sub(Vector a, Vector b) {
    return vector_add(a, vector_scale(b, -1));
}
static inline Vector vector_mix(Vector a, Vector b, double share_of_b) {
    return vector_add(a, vector_scale(vector_sub(b, a), share_of_b));
}
static inline double vector_dot(Vector a, Vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline Vector vector_cross(Vector a, Vector b) {
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline double vector_length(Vector a) {
    return sqrt(vector_dot(a, a));
}
static inline Vector vector_normalize(Vector a) {
    return vector_scale(a, 1 / vector_length(a));
}
/* Rodrigues' formula; `axis` has length 1. */
static inline Vector vector_rotate(Vector vector, Vector axis, double angle) {
    Vector on_axis = vector_scale(axis, vector_dot(vector, axis));
    Vector across = vector_add(vector_scale(vector_sub(vector, on_axis), cos(angle)),
                               vector_scale(vector_cross(axis, vector), sin(angle)));
    return vector_add(on_axis, across);
}

#endif
