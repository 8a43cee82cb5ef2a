#include "base/maths.h"

ScreeTransform scree_transform(const double translation[3], const double rotation[4], const double scale[3]) {
    const double *q = rotation ? rotation : (const double[4]){0, 0, 0, 1};
    double x = q[0], y = q[1], z = q[2], w = q[3];
    double norm = x * x + y * y + z * z + w * w;
    double s = norm > 0 ? 2 / norm : 0; /* files round their quaternions, so do not assume unit length */
    ScreeTransform out = {{
        {1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), 0},
        {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w), 0},
        {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y), 0},
    }};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; scale && column < 3; column++)
            out.rows[row][column] *= scale[column];
        out.rows[row][3] = translation ? translation[row] : 0;
    }
    return out;
}

ScreeTransform transform_multiply(const ScreeTransform *second, const ScreeTransform *first) {
    ScreeTransform out;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++)
            out.rows[row][column] = dvec3_dot(dvec3_load(second->rows[row]), transform_column(first, column));
        out.rows[row][3] += second->rows[row][3];
    }
    return out;
}

DVec3 transform_point(const ScreeTransform *transform, DVec3 point) {
    double out[3];
    for (int row = 0; row < 3; row++)
        out[row] = dvec3_dot(dvec3_load(transform->rows[row]), point) + transform->rows[row][3];
    return dvec3_load(out);
}

DVec3 transform_column(const ScreeTransform *transform, int column) {
    return (DVec3){transform->rows[0][column], transform->rows[1][column], transform->rows[2][column]};
}

double transform_determinant(const ScreeTransform *transform) {
    DVec3 normal = dvec3_cross(transform_column(transform, 0), transform_column(transform, 1));
    return dvec3_dot(normal, transform_column(transform, 2));
}

bool transform_is_finite(const ScreeTransform *transform) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            if (!isfinite(transform->rows[row][column]))
                return false;
    return true;
}

DBox transform_box(const ScreeTransform *transform, DBox box) {
    DVec3 center = transform_point(transform, dvec3_scale(dvec3_add(box.min, box.max), 0.5));
    DVec3 half = dvec3_scale(dvec3_sub(box.max, box.min), 0.5);
    double reach[3];
    for (int row = 0; row < 3; row++) {
        const double *m = transform->rows[row];
        reach[row] = fabs(m[0]) * half.x + fabs(m[1]) * half.y + fabs(m[2]) * half.z;
    }
    return (DBox){dvec3_sub(center, dvec3_load(reach)), dvec3_add(center, dvec3_load(reach))};
}
