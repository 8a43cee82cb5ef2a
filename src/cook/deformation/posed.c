#include "cook/deformation/posed.h"

#include "cook/deformation/poses.h"
#include "cook/hash.h"

bool posed_is_rigid(const Patch *patch) {
    for (uint32_t v = 1; v < patch->vertex_count; v++)
        if (patch->vertices[v].deformation != patch->vertices->deformation)
            return false;
    return true;
}

static Vec3 displacement(const DeformedMesh *mesh, uint32_t target, const Vertex *vertex) {
    return vec3_scale(mesh->plain.morphs[target].positions[vertex->deformation], (float)(1 / mesh->grid_step));
}

static float apply_row(const float row[4], Vec3 position) {
    return row[0] * position.x + row[1] * position.y + row[2] * position.z + row[3];
}

static void mix_vertex(const DeformedMesh *mesh, const Vertex *vertex, float *out) {
    memset(out, 0, POSE_ATTRIBUTES * sizeof *out);
    for (int i = 0; mesh->mixes && i < MESH_MAX_INFLUENCES; i++) {
        const VertexSkin *skin = &mesh->skins[vertex->deformation];
        for (uint32_t k = 0; skin->weights[i] && k < POSE_ATTRIBUTES; k++)
            out[k] += (float)skin->weights[i] / SKIN_WEIGHT_ONE *
                      apply_row(mesh->mixes[skin->joints[i]].rows[k], vertex->position);
    }
    for (uint32_t target = 0; target < mesh->plain.morph_count && mesh->reaches[vertex->deformation] > 0; target++) {
        if (!mesh->plain.morphs[target].positions)
            continue;
        Vec3 move = displacement(mesh, target, vertex);
        uint64_t hash = hash_mix(target + 1);
        for (uint32_t k = 0; k < POSE_ATTRIBUTES; k++)
            for (uint32_t axis = 0; axis < 3; axis++)
                out[k] += random_sign(hash, k, axis) * vec3_axis(move, axis);
    }
}

void posed_attributes(const DeformedMesh *mesh, const Patch *patch, size_t stride, float *out) {
    float first[POSE_ATTRIBUTES]; /* small numbers keep the quadrics precise */
    mix_vertex(mesh, patch->vertices, first);
    for (uint32_t v = 0; v < patch->vertex_count; v++, out += stride) {
        mix_vertex(mesh, &patch->vertices[v], out);
        for (uint32_t k = 0; k < POSE_ATTRIBUTES; k++)
            out[k] = (out[k] - first[k]) / sqrtf(POSE_ATTRIBUTES);
    }
}

bool posed_turns(const DeformedMesh *mesh, const Patch *patch, size_t stride, float *out) {
    bool has_any = false;
    for (uint32_t target = 0; target < mesh->plain.morph_count; target++) {
        const Vec3 *normals = mesh->plain.morphs[target].normals;
        uint64_t hash = hash_mix(target + 1);
        has_any |= normals != NULL;
        for (uint32_t axis = 0; normals && axis < TURN_ATTRIBUTES; axis++) {
            /* With signs alone, two opposite targets would often cancel. */
            float share = random_sign(hash, 0, axis) * (0.75F + (float)(hash >> (8 + 8 * axis) & 0xFF) / 512);
            for (uint32_t v = 0; v < patch->vertex_count; v++)
                out[v * stride + axis] +=
                    share * CLAMP(vec3_axis(normals[patch->vertices[v].deformation], axis), -2, 2);
        }
    }
    return has_any;
}

static Vec3 pose_vertex(const DeformedMesh *mesh, const SamplePose *pose, const Vertex *vertex) {
    Vec3 position = vertex->position, skinned = {0};
    if (pose->target != NO_INDEX)
        position = vec3_add(position, displacement(mesh, pose->target, vertex));
    for (uint32_t target = 0; pose->weights && target < mesh->plain.morph_count; target++)
        if (pose->weights[target] != 0 && mesh->plain.morphs[target].positions)
            position = vec3_add(position, vec3_scale(displacement(mesh, target, vertex), pose->weights[target]));
    if (!pose->joints)
        return position;
    const VertexSkin *skin = &mesh->skins[vertex->deformation];
    for (int i = 0; i < MESH_MAX_INFLUENCES && skin->weights[i]; i++) {
        const PoseMatrix *joint = &pose->joints[skin->joints[i]];
        Vec3 moved = {apply_row(joint->rows[0], position), apply_row(joint->rows[1], position),
                      apply_row(joint->rows[2], position)};
        skinned = vec3_add(skinned, vec3_scale(moved, (float)skin->weights[i] / SKIN_WEIGHT_ONE));
    }
    return skinned;
}

Vec3 posed_in_lane(const DeformedMesh *mesh, const Vertex *vertex, uint32_t lane, uint32_t lane_count) {
    if (lane == 0)
        return vertex->position;
    Vertex morphed = *vertex;
    for (size_t i = mesh->rig_pose_count + lane - 1; i < mesh->poses.count; i += lane_count - 1)
        morphed.position = vec3_add(morphed.position, displacement(mesh, mesh->poses.items[i].target, vertex));
    size_t from_last = (size_t)(lane_count - 1 - lane) * MAX(mesh->rig_pose_count, lane_count - 1) / (lane_count - 1);
    return from_last < mesh->rig_pose_count ? pose_vertex(mesh, &mesh->poses.items[from_last], &morphed)
                                            : morphed.position;
}

ScreeResult posed_undo_merges(Arena *arena, Vertex *unmoved, Patch *patch) {
    uint32_t *ids = NULL;
    const Vertex **firsts = NULL; /* per position id: an unmoved vertex that is in use */
    TRY(ARENA_ALLOCATE(arena, ids, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, firsts, patch->vertex_count));
    TRY(patch_position_ids(arena, patch, ids));
    for (const uint32_t *v = patch->indices; v < patch->indices + 3 * patch->triangle_count; v++) {
        if (firsts[ids[*v]] && !vec3_equal(firsts[ids[*v]]->position, unmoved[*v].position))
            patch->vertices = unmoved;
        firsts[ids[*v]] = &unmoved[*v];
    }
    return SCREE_OK;
}

/* The two patches in one pose. Their vertices have positions only. */
typedef struct PosedPair {
    Patch before, after;
    Box *boxes; /* per loose part */
    float *limits;
} PosedPair;

static ScreeResult pair_create(Arena *arena, const PosedDesc *desc, PosedPair *out) {
    *out = (PosedPair){.before = *desc->before, .after = *desc->after};
    TRY(ARENA_ALLOCATE(arena, out->before.vertices, out->before.vertex_count));
    out->after.vertices = out->before.vertices;
    if (desc->after->vertices != desc->before->vertices)
        TRY(ARENA_ALLOCATE(arena, out->after.vertices, out->after.vertex_count));
    TRY(ARENA_ALLOCATE(arena, out->boxes, desc->loose->count));
    return ARENA_ALLOCATE(arena, out->limits, out->before.vertex_count);
}

static void pose_pair(const PosedDesc *desc, const SamplePose *pose, const PosedPair *pair) {
    for (uint32_t part = 0; part < desc->loose->count; part++)
        pair->boxes[part] = box_empty();
    for (uint32_t v = 0; v < pair->before.vertex_count; v++) {
        Box *box = &pair->boxes[desc->loose->of_vertex[v]];
        pair->before.vertices[v].position = pose_vertex(desc->mesh, pose, &desc->before->vertices[v]);
        *box = box_with_point(*box, pair->before.vertices[v].position);
    }
    for (uint32_t v = 0; v < pair->before.vertex_count; v++)
        pair->limits[v] = desc->limits[v] > 0 ? box_diagonal(pair->boxes[desc->loose->of_vertex[v]]) : 0;
    for (uint32_t v = 0; pair->after.vertices != pair->before.vertices && v < pair->after.vertex_count; v++)
        pair->after.vertices[v].position = pose_vertex(desc->mesh, pose, &desc->after->vertices[v]);
}

/* False for a morph target that leaves the patch as it is at rest. */
static bool may_change(const PosedDesc *desc, const SamplePose *pose) {
    const Patch *patch = desc->before;
    bool changes = pose->target == NO_INDEX;
    for (uint32_t v = 0; !changes && v < patch->vertex_count; v++)
        changes = !vec3_equal(displacement(desc->mesh, pose->target, &patch->vertices[v]), (Vec3){0});
    return changes;
}

static ScreeResult measure_poses(const PosedDesc *desc, const PosedPair *pair, Arena *scratch, float *deviation) {
    for (size_t i = 0; i < desc->mesh->poses.count; i++) {
        if (!may_change(desc, &desc->mesh->poses.items[i]))
            continue;
        arena_reset(scratch);
        pose_pair(desc, &desc->mesh->poses.items[i], pair);
        TRY(deviation_measure(scratch, &pair->before, pair->limits, &pair->after, deviation));
    }
    float of_level = *deviation;
    for (size_t i = 0; desc->has_error_samples && i < desc->mesh->poses.count; i++) {
        SamplePose *pose = &desc->mesh->poses.items[i];
        float sampled = of_level;
        arena_reset(scratch);
        pose_pair(desc, pose, pair);
        TRY(deviation_update_error_samples(scratch, &pair->before, pair->limits, &pair->after, &pose->error_samples,
                                           &sampled));
        *deviation = fmaxf(*deviation, sampled);
    }
    return SCREE_OK;
}

ScreeResult posed_measure(Arena *arena, const PosedDesc *desc, float *deviation) {
    if (!desc->has_error_samples && posed_is_rigid(desc->before))
        return SCREE_OK;
    PosedPair pair;
    TRY(pair_create(arena, desc, &pair));
    Arena scratch = {0};
    ScreeResult result = measure_poses(desc, &pair, &scratch, deviation);
    arena_free(&scratch);
    return result;
}
