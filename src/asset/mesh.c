#include "asset/mesh.h"

#include <stdlib.h>

DBox plain_mesh_bounds(const PlainMesh *mesh, uint32_t first_triangle, uint32_t triangle_count) {
    Vec3 low = {INFINITY, INFINITY, INFINITY}, high = vec3_scale(low, -1);
    for (size_t i = 3 * (size_t)first_triangle; i < 3 * ((size_t)first_triangle + triangle_count); i++) {
        Vec3 point = mesh->positions[mesh->indices[i]];
        low = (Vec3){MIN(low.x, point.x), MIN(low.y, point.y), MIN(low.z, point.z)};
        high = (Vec3){MAX(high.x, point.x), MAX(high.y, point.y), MAX(high.z, point.z)};
    }
    return (DBox){dvec3_add(mesh->origin, (DVec3){low.x, low.y, low.z}),
                  dvec3_add(mesh->origin, (DVec3){high.x, high.y, high.z})};
}

ScreeResult plain_mesh_joint_boxes(const PlainMesh *mesh, Arena *arena, JointBoxes *out) {
    *out = (JointBoxes){0};
    if (!mesh->joints)
        return SCREE_OK;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        for (int i = 0; i < MESH_MAX_INFLUENCES; i++)
            out->count = MAX(out->count, mesh->joints[vertex][i] + 1U);
    TRY(ARENA_ALLOCATE(arena, out->boxes, out->count));
    for (uint32_t joint = 0; joint < out->count; joint++)
        out->boxes[joint] = dbox_empty();
    for (size_t corner = 0; corner < 3 * (size_t)mesh->triangle_count; corner++) {
        uint32_t vertex = mesh->indices[corner];
        Vec3 offset = mesh->positions[vertex];
        DVec3 point = dvec3_add(mesh->origin, (DVec3){offset.x, offset.y, offset.z});
        for (int i = 0; i < MESH_MAX_INFLUENCES; i++) {
            DBox *box = &out->boxes[mesh->joints[vertex][i]];
            if (mesh->weights[vertex][i] > 0)
                *box = dbox_union(*box, (DBox){point, point});
        }
    }
    return SCREE_OK;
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
    free(mesh->parts);
    *mesh = (PlainMesh){0};
}
