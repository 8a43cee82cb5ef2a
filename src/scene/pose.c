#include "scene/pose.h"

#include "scene/simd.h"

#include <string.h>

/* The largest rig that is posed on the stack. */
enum {
    STACK_NODES = 128,
    STACK_VALUES = 12 * STACK_NODES + 256,
};

static bool fits_stack(const Rig *rig) {
    return rig->node_count <= STACK_NODES && rig->value_count <= STACK_VALUES;
}

static void sample(const Rig *rig, uint32_t animation, double seconds, double *locals) {
    memcpy(locals, rig->stored, rig->value_count * sizeof *locals);
    if (animation != SCREE_STORED_POSE)
        clip_sample(&rig->clips[animation], seconds, locals);
}

/* Adds a share of one local pose to another. Each rotation is normalized, and negated if that brings it nearer to the
 * sum so far, so that the blend takes the shorter arc. */
SIMD_INLINE void add_share(const Rig *rig, const double *locals, double weight, double *sums) {
    const Double4 *from = (const Double4 *)locals;
    Double4 *to = (Double4 *)sums;
    for (size_t i = 0; i < rig->first_translation / 4; i += 4) {
        Double4 shares = weight * double4_inverse_sqrt(double4_dots(from + i, from + i));
        shares = double4_flip(shares, double4_dots(from + i, to + i));
        for (size_t lane = 0; lane < 4; lane++)
            to[i + lane] += from[i + lane] * shares[lane];
    }
    for (size_t i = rig->first_translation / 4, end = rig->value_count / 4; i < end; i++)
        to[i] += from[i] * weight;
}

SIMD_INLINE void blend(const Rig *rig, const PoseChange *change, double *spare, double *locals) {
    double total = 0;
    for (uint32_t i = 0; i < change->clip_count; i++)
        total += change->clips[i].weight;
    memset(locals, 0, rig->value_count * sizeof *locals);
    for (uint32_t i = 0; i < change->clip_count; i++) {
        const ScreeClip *clip = &change->clips[i];
        if (clip->weight == 0)
            continue;
        sample(rig, clip->animation, clip->seconds, spare);
        add_share(rig, spare, clip->weight / MAX(total, 1), locals);
    }
    if (total < 1)
        add_share(rig, rig->stored, 1 - total, locals);
}

static void edit_rotation(const ScreeJointEdit *edit, double *rotation) {
    double a[4] = {0, 0, 0, 1}, b[4];
    if (edit->is_relative)
        quaternion_normalize(rotation, a);
    quaternion_normalize(edit->rotation, b);
    DVec3 u = dvec3_load(a), v = dvec3_load(b);
    dvec3_store(rotation, dvec3_add(dvec3_add(dvec3_scale(v, a[3]), dvec3_scale(u, b[3])), dvec3_cross(u, v)));
    rotation[3] = a[3] * b[3] - dvec3_dot(u, v);
}

static void apply_edit(ModelPose *pose, const Rig *rig, const ScreeJointEdit *edit) {
    double *translation = pose->locals + rig_value(rig, edit->joint, CHANNEL_TRANSLATION);
    double *scale = pose->locals + rig_value(rig, edit->joint, CHANNEL_SCALE);
    double *weights = pose->locals + rig_value(rig, edit->joint, CHANNEL_WEIGHTS);
    for (int i = 0; edit->translation && i < 3; i++)
        translation[i] = edit->translation[i] + (edit->is_relative ? translation[i] : 0);
    for (int i = 0; edit->scale && i < 3; i++)
        scale[i] = edit->scale[i] * (edit->is_relative ? scale[i] : 1);
    for (uint32_t i = 0; edit->morph_weights && i < edit->morph_count; i++)
        weights[i] = edit->morph_weights[i] + (edit->is_relative ? weights[i] : 0);
    if (edit->rotation)
        edit_rotation(edit, pose->locals + rig_value(rig, edit->joint, CHANNEL_ROTATION));
    pose->edited[edit->joint] |= edit->translation || edit->rotation || edit->scale;
    pose->has_edits = true;
    pose->is_sample = false;
}

/* The rotation matrices of four quaternions of any length: out[column][row][quaternion]. */
SIMD_INLINE void rotation_matrices(const Double4 quaternions[4], Double4 out[3][3]) {
    Double4 q[4];
    double4_transpose(quaternions, q);
    Double4 x = q[0], y = q[1], z = q[2], w = q[3];
    Double4 s = 2 / ((x * x + y * y) + (z * z + w * w) + DBL_MIN);
    out[0][0] = 1 - s * (y * y + z * z), out[0][1] = s * (x * y + z * w), out[0][2] = s * (x * z - y * w);
    out[1][0] = s * (x * y - z * w), out[1][1] = 1 - s * (x * x + z * z), out[1][2] = s * (y * z + x * w);
    out[2][0] = s * (x * z + y * w), out[2][1] = s * (y * z - x * w), out[2][2] = 1 - s * (x * x + y * y);
}

/* Doubles keep a hierarchy precise at survey coordinates, and with AVX2 a column is still one register. */
SIMD_INLINE void compose(const Rig *rig, const double *locals, const bool *edited, NodeMatrix *worlds) {
    static const NodeMatrix IDENTITY = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    const double *translation = locals + rig->first_translation, *scale = locals + rig->first_scale;
    const RigNode *nodes = rig->nodes;
    double rotations[3][3][4];
    for (size_t i = 0, count = rig->node_count; i < count; i++, translation += 4, scale += 4) {
        if (i % 4 == 0)
            rotation_matrices((const Double4 *)locals + i, (Double4(*)[3])rotations);
        const Double4 *parent = (const Double4 *)(nodes[i].parent == NO_INDEX ? &IDENTITY : &worlds[nodes[i].parent]);
        Double4 x = parent[0], y = parent[1], z = parent[2], *world = (Double4 *)&worlds[i];
        world[3] = (x * translation[0] + y * translation[1] + z * translation[2]) + parent[3];
        if (nodes[i].has_matrix && !(edited && edited[i])) {
            const ScreeTransform *m = &rig->description->nodes.items[i].matrix;
            for (int column = 0; column < 3; column++)
                world[column] = x * m->rows[0][column] + y * m->rows[1][column] + z * m->rows[2][column];
        } else {
            for (int column = 0; column < 3; column++)
                world[column] = (x * rotations[column][0][i % 4] + y * rotations[column][1][i % 4] +
                                 z * rotations[column][2][i % 4]) *
                                scale[column];
        }
    }
}

SIMD_INLINE void change_pose(ModelPose *pose, const Rig *rig, const PoseChange *change) {
    _Alignas(32) double stack_locals[STACK_VALUES];
    _Alignas(32) NodeMatrix stack_worlds[STACK_NODES];
    double *locals = pose->locals ? pose->locals : stack_locals;
    NodeMatrix *worlds = pose->worlds ? pose->worlds : stack_worlds;
    if (!change->keeps_pose) {
        if (pose->has_edits)
            memset(pose->edited, false, rig->node_count * sizeof *pose->edited);
        pose->has_edits = false;
        pose->is_sample = !change->clip_count || (change->clip_count == 1 && change->clips->weight >= 1);
        pose->animation = change->clip_count ? change->clips->animation : SCREE_STORED_POSE;
        pose->seconds = change->clip_count ? change->clips->seconds : 0;
    }
    if (pose->is_sample)
        sample(rig, pose->animation, pose->seconds, locals);
    else if (!change->keeps_pose)
        blend(rig, change, fits_stack(rig) ? stack_locals : pose->locals + rig->value_count, pose->locals);
    for (uint32_t i = 0; i < change->edit_count; i++)
        apply_edit(pose, rig, &change->edits[i]);
    compose(rig, locals, pose->has_edits ? pose->edited : NULL, worlds);
    for (uint32_t i = 0; i < rig->deformer_count; i++)
        deformation_update(&rig->deformers[i], locals, worlds, &pose->deformations[i]);
}

SIMD_FUNCTION(pose_change, change_pose, (ModelPose * pose, const Rig *rig, const PoseChange *change),
              (pose, rig, change))

/* A rig that is too large for the stack has a second local pose after the first, for blending. */
static ScreeResult allocate_locals(ModelPose *pose, const Rig *rig) {
    size_t count = (fits_stack(rig) ? 1 : 2) * rig->value_count;
    TRY(ALLOCATE(pose->locals, count + DIVIDE_UP(rig->node_count * sizeof(bool), sizeof(double))));
    pose->edited = (bool *)(pose->locals + count);
    return SCREE_OK;
}

ScreeResult pose_keep_locals(ModelPose *pose, const Rig *rig) {
    if (pose->locals)
        return SCREE_OK;
    TRY(allocate_locals(pose, rig));
    sample(rig, pose->animation, pose->seconds, pose->locals);
    return SCREE_OK;
}

ScreeResult pose_keep_worlds(ModelPose *pose, const Rig *rig) {
    if (pose->worlds)
        return SCREE_OK;
    TRY(ALLOCATE(pose->worlds, rig->node_count));
    pose_change(pose, rig, &(PoseChange){.keeps_pose = true});
    return SCREE_OK;
}

ScreeResult pose_create(const Rig *rig, ModelPose **out) {
    ModelPose *pose = *out = memory_allocate(1, pose_bytes(rig));
    if (!pose)
        return SCREE_ERROR_MEMORY;
    float *next = (float *)(pose->deformations + rig->deformer_count);
    for (uint32_t i = 0; i < rig->deformer_count; i++) {
        uint32_t joint_count = rig->deformers[i].joint_count, weight_count = rig->deformers[i].weight_count;
        float *weights = (float *)((JointMatrix *)next + joint_count);
        pose->deformations[i] = (Deformation){.joints = joint_count ? (JointMatrix *)next : NULL,
                                              .weights = weight_count ? weights : NULL,
                                              .joint_count = joint_count,
                                              .weight_count = weight_count,
                                              .scale = 1};
        next = weights + weight_count;
    }
    if (!fits_stack(rig))
        TRY(allocate_locals(pose, rig));
    if (!fits_stack(rig) || rig->has_attachments)
        TRY(ALLOCATE(pose->worlds, rig->node_count));
    pose_change(pose, rig, &(PoseChange){0});
    return SCREE_OK;
}

void pose_destroy(ModelPose *pose) {
    if (pose) {
        free(pose->locals);
        free(pose->worlds);
    }
    free(pose);
}

ScreeTransform pose_node_transform(const ModelPose *pose, uint32_t node) {
    ScreeTransform transform;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            transform.rows[row][column] = pose->worlds[node].columns[column][row];
    return transform;
}

bool pose_has_displaced(const ModelPose *pose, const Rig *rig, uint32_t node) {
    for (; pose->has_edits && node != NO_INDEX && !rig->nodes[node].is_animated; node = rig->nodes[node].parent)
        if (pose->edited[node])
            return true;
    return false;
}
