#include "asset/mesh.h"

#include <stdlib.h>

DBox plain_mesh_bounds(const PlainMesh *mesh, uint32_t first_triangle, uint32_t triangle_count) {
    Vec3 low = {INFINITY, INFINITY, INFINITY}, high = vec3_scale(low, -1);
    for (size_t i = 3 * (size_t)first_triangle; i < 3 * ((size_t)first_triangle + triangle_count); i++) {
        Vec3 point = mesh->positions[mesh->indices[i]];
        low = (Vec3){MIN(low.x, point.x), MIN(low.y, point.y), MIN(low.z, point.z)};
        high = (Vec3){MAX(high.x, point.x), MAX(high.y, point.y), MAX(high.z, point.z)};
    }
    return (DBox){dvec3_add(mesh->origin, vec3_widen(low)), dvec3_add(mesh->origin, vec3_widen(high))};
}

uint32_t plain_mesh_joint_count(const PlainMesh *mesh) {
    uint32_t count = 0;
    for (uint32_t vertex = 0; mesh->joints && vertex < mesh->vertex_count; vertex++)
        for (int i = 0; i < MESH_MAX_INFLUENCES; i++)
            count = MAX(count, mesh->joints[vertex][i] + 1U);
    return count;
}

static void enclose(DBox *box, DVec3 point) {
    *box = dbox_union(*box, (DBox){point, point});
}

static void measure_joints(const PlainMesh *mesh, PoseBounds *pose_bounds) {
    for (uint32_t joint = 0; joint < pose_bounds->joint_count; joint++)
        pose_bounds->joint_boxes[joint] = dbox_empty();
    for (size_t corner = 0; pose_bounds->joint_count && corner < 3 * (size_t)mesh->triangle_count; corner++) {
        uint32_t vertex = mesh->indices[corner];
        DVec3 point = dvec3_add(mesh->origin, vec3_widen(mesh->positions[vertex]));
        for (int i = 0; i < MESH_MAX_INFLUENCES; i++)
            if (mesh->weights[vertex][i] > 0)
                enclose(&pose_bounds->joint_boxes[mesh->joints[vertex][i]], point);
    }
}

ScreeResult plain_mesh_pose_bounds(const PlainMesh *mesh, Arena *arena, PoseBounds *out) {
    *out = (PoseBounds){.joint_count = plain_mesh_joint_count(mesh), .morph_count = mesh->morph_count};
    TRY(ARENA_ALLOCATE(arena, out->joint_boxes, out->joint_count));
    TRY(ARENA_ALLOCATE(arena, out->morph_boxes, out->morph_count));
    measure_joints(mesh, out);
    for (uint32_t target = 0; target < mesh->morph_count; target++) {
        const Vec3 *displacements = mesh->morphs[target].positions;
        for (uint32_t vertex = 0; displacements && vertex < mesh->vertex_count; vertex++)
            enclose(&out->morph_boxes[target], vec3_widen(displacements[vertex]));
    }
    return SCREE_OK;
}

DBox pose_bounds_morph(const PoseBounds *pose_bounds, uint32_t target, double weight) {
    DVec3 low = dvec3_scale(pose_bounds->morph_boxes[target].min, weight);
    DVec3 high = dvec3_scale(pose_bounds->morph_boxes[target].max, weight);
    return weight < 0 ? (DBox){high, low} : (DBox){low, high};
}

void plain_mesh_free(PlainMesh *mesh) {
    for (uint32_t i = 0; mesh->morphs && i < mesh->morph_count; i++) {
        free(mesh->morphs[i].positions);
        free(mesh->morphs[i].normals);
        free(mesh->morphs[i].tangents);
    }
    free(mesh->morphs);
    free(mesh->positions);
    free(mesh->normals);
    free(mesh->tangents);
    free(mesh->uvs[0]);
    free(mesh->uvs[1]);
    free(mesh->colors);
    free(mesh->joints);
    free(mesh->weights);
    free(mesh->indices);
    free(mesh->face_ids);
    free(mesh->back_face_ids);
    free(mesh->deformations);
    free(mesh->parts);
    *mesh = (PlainMesh){0};
}
