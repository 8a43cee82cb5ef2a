#include "asset/mesh.h"

#include <stdlib.h>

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
