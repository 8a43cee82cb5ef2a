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
