#include "base/maths.h"

ScreeTransform scree_transform_compose(const double translation[3], const double rotation[4], const double scale[3]) {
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

ScreeTransform transform_invert(const ScreeTransform *transform) {
    ScreeTransform inverse;
    double determinant = transform_determinant(transform);
    for (int i = 0; i < 3; i++) {
        DVec3 row = dvec3_cross(transform_column(transform, (i + 1) % 3), transform_column(transform, (i + 2) % 3));
        row = dvec3_scale(row, 1 / determinant);
        dvec3_store(inverse.rows[i], row);
        inverse.rows[i][3] = -dvec3_dot(row, transform_column(transform, 3));
    }
    return inverse;
}

bool transform_is_invertible(const ScreeTransform *transform) {
    if (!isnormal(transform_determinant(transform)))
        return false;
    ScreeTransform inverse = transform_invert(transform);
    return transform_is_finite(&inverse);
}
