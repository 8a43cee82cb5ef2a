/* Small vector maths: floats for mesh data, doubles for anything in world space. */
#ifndef SCREE_BASE_MATHS_H
#define SCREE_BASE_MATHS_H

#include <scree/core.h>

#include <math.h>

#define PI 3.14159265358979323846

/* These evaluate their arguments more than once. */
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)
#define DIVIDE_UP(value, divisor) (((value) + (divisor) - 1) / (divisor))
#define ALIGN_UP(value, alignment) (DIVIDE_UP(value, alignment) * (alignment))

typedef struct Vec3 {
    float x, y, z;
} Vec3;

typedef struct DVec3 {
    double x, y, z;
} DVec3;

/* Empty while min.x > max.x. */
typedef struct DBox {
    DVec3 min, max;
} DBox;

/* Bits needed to store `value`: 0 for 0. */
static inline uint32_t bit_width(uint32_t value) {
    return 63 - (uint32_t)__builtin_clzll((uint64_t)value << 1 | 1);
}

static inline Vec3 vec3_add(Vec3 a, Vec3 b) {
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline Vec3 vec3_sub(Vec3 a, Vec3 b) {
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline Vec3 vec3_scale(Vec3 a, float factor) {
    return (Vec3){a.x * factor, a.y * factor, a.z * factor};
}
static inline float vec3_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline Vec3 vec3_cross(Vec3 a, Vec3 b) {
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline float vec3_length(Vec3 a) {
    return sqrtf(vec3_dot(a, a));
}

/* Zero stays zero. */
static inline Vec3 vec3_normalize(Vec3 a) {
    float length = vec3_length(a);
    return length > 0 ? vec3_scale(a, 1 / length) : a;
}

static inline DVec3 dvec3_load(const double xyz[3]) {
    return (DVec3){xyz[0], xyz[1], xyz[2]};
}
static inline void dvec3_store(double xyz[3], DVec3 a) {
    xyz[0] = a.x;
    xyz[1] = a.y;
    xyz[2] = a.z;
}
static inline DVec3 dvec3_add(DVec3 a, DVec3 b) {
    return (DVec3){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline DVec3 dvec3_sub(DVec3 a, DVec3 b) {
    return (DVec3){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline DVec3 dvec3_scale(DVec3 a, double factor) {
    return (DVec3){a.x * factor, a.y * factor, a.z * factor};
}
static inline double dvec3_dot(DVec3 a, DVec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline DVec3 dvec3_cross(DVec3 a, DVec3 b) {
    return (DVec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline double dvec3_length(DVec3 a) {
    return sqrt(dvec3_dot(a, a));
}

/* Zero stays zero. */
static inline DVec3 dvec3_normalize(DVec3 a) {
    double length = dvec3_length(a);
    return length > 0 ? dvec3_scale(a, 1 / length) : a;
}

static inline DVec3 vec3_widen(Vec3 a) {
    return (DVec3){a.x, a.y, a.z};
}

static inline Vec3 dvec3_narrow(DVec3 a) {
    return (Vec3){(float)a.x, (float)a.y, (float)a.z};
}

/* The Minkowski sum of two boxes. */
static inline DBox dbox_sum(DBox a, DBox b) {
    return (DBox){dvec3_add(a.min, b.min), dvec3_add(a.max, b.max)};
}

static inline DBox dbox_empty(void) {
    return (DBox){{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
}

static inline DBox dbox_union(DBox a, DBox b) {
    return (DBox){{MIN(a.min.x, b.min.x), MIN(a.min.y, b.min.y), MIN(a.min.z, b.min.z)},
                  {MAX(a.max.x, b.max.x), MAX(a.max.y, b.max.y), MAX(a.max.z, b.max.z)}};
}

/* The transform that applies `second` after `first`. */
ScreeTransform transform_multiply(const ScreeTransform *second, const ScreeTransform *first);

bool transform_is_invertible(const ScreeTransform *transform);
ScreeTransform transform_invert(const ScreeTransform *transform);

/* The rest are inline, since they are most of the cost of moving an instance. */

static inline DVec3 transform_point(const ScreeTransform *transform, DVec3 point) {
    const double (*m)[4] = transform->rows;
    return (DVec3){dvec3_dot(dvec3_load(m[0]), point) + m[0][3], dvec3_dot(dvec3_load(m[1]), point) + m[1][3],
                   dvec3_dot(dvec3_load(m[2]), point) + m[2][3]};
}

/* Column 0 to 2 is where that axis goes; column 3 is the translation. */
static inline DVec3 transform_column(const ScreeTransform *transform, int column) {
    return (DVec3){transform->rows[0][column], transform->rows[1][column], transform->rows[2][column]};
}

static inline DVec3 transform_vector(const ScreeTransform *transform, DVec3 vector) {
    const double (*m)[4] = transform->rows;
    return (DVec3){dvec3_dot(dvec3_load(m[0]), vector), dvec3_dot(dvec3_load(m[1]), vector),
                   dvec3_dot(dvec3_load(m[2]), vector)};
}

/* Multiplies by the transpose, which maps a normal in the opposite direction to that in which the transform maps
 * points. */
static inline DVec3 transform_covector(const ScreeTransform *transform, DVec3 normal) {
    return (DVec3){dvec3_dot(transform_column(transform, 0), normal), dvec3_dot(transform_column(transform, 1), normal),
                   dvec3_dot(transform_column(transform, 2), normal)};
}

static inline double transform_determinant(const ScreeTransform *transform) {
    DVec3 normal = dvec3_cross(transform_column(transform, 0), transform_column(transform, 1));
    return dvec3_dot(normal, transform_column(transform, 2));
}

/* x * 0 is 0 for a finite x and NaN otherwise, so one comparison tests all twelve numbers. */
static inline bool transform_is_finite(const ScreeTransform *transform) {
    double zeros[4];
    for (int i = 0; i < 4; i++)
        zeros[i] = transform->rows[0][i] * 0 + transform->rows[1][i] * 0 + transform->rows[2][i] * 0;
    return (zeros[0] + zeros[2]) + (zeros[1] + zeros[3]) == 0;
}

static inline DVec3 dvec3_abs(DVec3 a) {
    return (DVec3){fabs(a.x), fabs(a.y), fabs(a.z)};
}

/* The box around a transformed box, which must not be empty. */
static inline DBox transform_box(const ScreeTransform *transform, DBox box) {
    const double (*m)[4] = transform->rows;
    DVec3 center = transform_point(transform, dvec3_scale(dvec3_add(box.min, box.max), 0.5));
    DVec3 half = dvec3_scale(dvec3_sub(box.max, box.min), 0.5);
    DVec3 reach = {dvec3_dot(dvec3_abs(dvec3_load(m[0])), half), dvec3_dot(dvec3_abs(dvec3_load(m[1])), half),
                   dvec3_dot(dvec3_abs(dvec3_load(m[2])), half)};
    return (DBox){dvec3_sub(center, reach), dvec3_add(center, reach)};
}

/* A camera's unit up vector; +y if it is zero. */
static inline DVec3 up_or_default(const double xyz[3]) {
    DVec3 up = dvec3_normalize(dvec3_load(xyz));
    return dvec3_length(up) > 0 ? up : (DVec3){0, 1, 0};
}

/* A camera's right vector. When it looks straight up or down, falls back to the axis that a camera tilting there would
 * keep. */
static inline DVec3 right_of(DVec3 forward, DVec3 up) {
    DVec3 right = dvec3_cross(forward, up);
    if (dvec3_length(right) > 1e-9)
        return dvec3_normalize(right);
    DVec3 axis = fabs(up.x) < 0.9 ? (DVec3){1, 0, 0} : (DVec3){0, 0, 1};
    return dvec3_normalize(dvec3_sub(axis, dvec3_scale(forward, dvec3_dot(axis, forward))));
}

typedef struct Interval {
    double min, max;
} Interval;

/* From a point to the box's nearest point, and to its farthest. */
static inline Interval dbox_distances(DBox box, DVec3 point) {
    DVec3 half = dvec3_scale(dvec3_sub(box.max, box.min), 0.5);
    DVec3 offset = dvec3_abs(dvec3_sub(dvec3_add(box.min, half), point)), gap = dvec3_sub(offset, half);
    return (Interval){dvec3_length((DVec3){fmax(gap.x, 0), fmax(gap.y, 0), fmax(gap.z, 0)}),
                      dvec3_length(dvec3_add(offset, half))};
}

#endif
