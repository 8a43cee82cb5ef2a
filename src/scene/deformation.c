#include "scene/deformation.h"

#include "scene/simd.h"

/* From a stored position to the posed one, with origin and drift. */
SIMD_INLINE void joint_columns(const RigDeformer *deformer, uint32_t joint, const NodeMatrix *worlds, Double4 out[4]) {
    const Double4 *world = (const Double4 *)worlds[deformer->skin->joints[joint]].columns;
    const double (*bind)[4] = deformer->skin->inverse_binds[joint].rows;
    const DVec3 *origin = &deformer->mesh->plain.origin;
    for (int column = 0; column < 4; column++)
        out[column] = world[0] * bind[0][column] + world[1] * bind[1][column] + world[2] * bind[2][column];
    out[3] = (out[3] + world[3]) + (out[0] * origin->x + out[1] * origin->y + out[2] * origin->z);
}

SIMD_INLINE void store_rows(const Float4 columns[4], JointMatrix *out) {
    Float4 low_01 = __builtin_shufflevector(columns[0], columns[1], 0, 4, 1, 5);
    Float4 low_23 = __builtin_shufflevector(columns[2], columns[3], 0, 4, 1, 5);
    Float4 high_01 = __builtin_shufflevector(columns[0], columns[1], 2, 6, 3, 7);
    Float4 high_23 = __builtin_shufflevector(columns[2], columns[3], 2, 6, 3, 7);
    *(Float4 *)out->rows[0] = __builtin_shufflevector(low_01, low_23, 0, 1, 4, 5);
    *(Float4 *)out->rows[1] = __builtin_shufflevector(low_01, low_23, 2, 3, 6, 7);
    *(Float4 *)out->rows[2] = __builtin_shufflevector(high_01, high_23, 0, 1, 4, 5);
}

SIMD_INLINE DVec3 to_dvec3(Double4 a) {
    return (DVec3){a[0], a[1], a[2]};
}

SIMD_INLINE Float4 to_float4(DVec3 a) {
    return (Float4){(float)a.x, (float)a.y, (float)a.z, 0};
}

SIMD_INLINE double largest_entry(const Double4 columns[3]) {
    double largest = 0;
    for (int column = 0; column < 3; column++)
        for (int row = 0; row < 3; row++)
            largest = MAX(largest, fabs(columns[column][row]));
    return largest;
}

/* Floats would round a shrunken mesh as coarsely as the stored one. Quantized meshes are like that: their positions are
 * integers, which the inverse bind matrices scale down. */
SIMD_INLINE float common_scale(const RigDeformer *deformer, const NodeMatrix *worlds, const Double4 main_columns[3]) {
    const double MAX_SCALE = 0x1p-3, MIN_SCALE = 0x1p-30;
    double largest = largest_entry(main_columns);
    for (uint32_t joint = 0; largest < MAX_SCALE && joint < deformer->joint_count; joint++) {
        Double4 m[4];
        joint_columns(deformer, joint, worlds, m);
        if (deformer->boxes->joint_boxes[joint].extent[0] >= 0)
            largest = MAX(largest, largest_entry(m));
    }
    return largest > 0 && largest < MAX_SCALE ? ldexpf(1, ilogb(MAX(largest, MIN_SCALE))) : 1;
}

/* The drift holds the centre of the main joint's box still. Returns origin + drift. */
SIMD_INLINE Double4 follow_main_joint(const RigDeformer *deformer, const NodeMatrix *worlds, Deformation *out) {
    Double4 m[4],
        center = double4_widen(*(const Float4 *)deformer->boxes->joint_boxes[deformer->boxes->main_joint].center);
    joint_columns(deformer, deformer->boxes->main_joint, worlds, m);
    out->scale = common_scale(deformer, worlds, m);
    Double4 anchor = m[3] + (m[0] * center[0] + m[1] * center[1] + m[2] * center[2] - center * (double)out->scale);
    out->drift = dvec3_sub(to_dvec3(anchor), deformer->mesh->plain.origin);
    out->is_mirrored = dvec3_dot(dvec3_cross(to_dvec3(m[0]), to_dvec3(m[1])), to_dvec3(m[2])) < 0;
    return anchor;
}

/* A skinned vertex is a convex combination of its positions under each joint, so it lies in the union of the joints'
 * transformed boxes. */
SIMD_INLINE void skin(const RigDeformer *deformer, const NodeMatrix *worlds, DBox morphs, Deformation *out) {
    const float ROUNDING = 8 * FLT_EPSILON;
    Double4 anchor = follow_main_joint(deformer, worlds, out);
    double scale = out->scale, inverse = 1 / scale;
    Float4 morph_center = to_float4(dvec3_add(morphs.min, morphs.max)) * 0.5F;
    Float4 morph_extent = to_float4(dvec3_sub(morphs.max, morphs.min)) * 0.5F;
    Float4 high = {-INFINITY, -INFINITY, -INFINITY, 0}, minus_low = high, sum = {0};
    for (uint32_t joint = 0; joint < deformer->joint_count; joint++) {
        Double4 wide[4];
        joint_columns(deformer, joint, worlds, wide);
        Float4 m[4] = {double4_narrow(wide[0] * inverse), double4_narrow(wide[1] * inverse),
                       double4_narrow(wide[2] * inverse), double4_narrow((wide[3] - anchor) * inverse)};
        store_rows(m, (JointMatrix *)&out->joints[joint]);
        const RigBox *box = &deformer->boxes->joint_boxes[joint];
        if (box->extent[0] < 0)
            continue;
        Float4 c = *(const Float4 *)box->center + morph_center, e = *(const Float4 *)box->extent + morph_extent;
        Float4 center = (m[0] * c[0] + m[1] * c[1]) + (m[2] * c[2] + m[3]);
        Float4 extent = float4_abs(m[0]) * e[0] + float4_abs(m[1]) * e[1] + float4_abs(m[2]) * e[2];
        high = float4_max(high, center + extent);
        minus_low = float4_max(minus_low, extent - center);
        sum += center + extent; /* keeps a NaN, which a maximum may drop */
    }
    Float4 reach = float4_max(float4_abs(high), float4_abs(minus_low));
    float padding = ROUNDING * MAX(MAX(reach[0], reach[1]), reach[2]) + 0 * (sum[0] + sum[1] + sum[2]);
    out->bounds = (DBox){to_dvec3(anchor - double4_widen(minus_low + padding) * scale),
                         to_dvec3(anchor + double4_widen(high + padding) * scale)};
}

SIMD_INLINE void update(const RigDeformer *deformer, const double *locals, const NodeMatrix *worlds, Deformation *out) {
    DBox morphs = {0};
    for (uint32_t i = 0; i < deformer->weight_count; i++) {
        ((float *)out->weights)[i] = (float)locals[deformer->first_weight + i];
        if (out->weights[i] != 0)
            morphs = dbox_sum(morphs, pose_bounds_morph(&deformer->boxes->pose_bounds, i, out->weights[i]));
    }
    if (deformer->skin)
        skin(deformer, worlds, morphs, out);
    else
        out->bounds = dbox_sum(deformer->mesh->bounds, morphs);
    DVec3 size = dvec3_sub(out->bounds.max, out->bounds.min);
    if (!isfinite(dvec3_dot(size, size))) {
        out->bounds = dbox_empty();
        out->drift = (DVec3){0};
    }
}

SIMD_FUNCTION(deformation_update, update,
              (const RigDeformer *deformer, const double *locals, const NodeMatrix *worlds, Deformation *out),
              (deformer, locals, worlds, out))
