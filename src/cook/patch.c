#include "cook/patch.h"

#include "cook/hash.h"

#include <meshoptimizer.h>

float patch_triangle_area(const Patch *patch, uint32_t triangle) {
    Vec3 a = patch_corner(patch, triangle, 0);
    Vec3 cross =
        vec3_cross(vec3_sub(patch_corner(patch, triangle, 1), a), vec3_sub(patch_corner(patch, triangle, 2), a));
    return vec3_length(cross) / 2;
}

bool patch_has_one_material(const Patch *patch) {
    for (uint32_t t = 1; t < patch->triangle_count; t++)
        if (patch->materials[t] != patch->materials[0])
            return false;
    return true;
}

void patch_drop_collapsed(Patch *patch) {
    uint32_t kept = 0;
    for (uint32_t t = 0; t < patch->triangle_count; t++) {
        Vec3 a = patch_corner(patch, t, 0);
        Vec3 b = patch_corner(patch, t, 1);
        Vec3 c = patch_corner(patch, t, 2);
        if (vec3_equal(a, b) || vec3_equal(b, c) || vec3_equal(c, a))
            continue;
        memmove(&patch->indices[3 * kept], &patch->indices[3 * t], 3 * sizeof *patch->indices);
        if (patch->face_ids)
            patch->face_ids[kept] = patch->face_ids[t];
        patch->materials[kept++] = patch->materials[t];
    }
    patch->triangle_count = kept;
}

ScreeResult patch_weld(Arena *arena, Patch *patch) {
    uint32_t *remap = NULL;
    TRY(ARENA_ALLOCATE(arena, remap, patch->vertex_count));
    size_t index_count = 3 * (size_t)patch->triangle_count;
    size_t unique = meshopt_generateVertexRemap(remap, patch->indices, index_count, patch->vertices,
                                                patch->vertex_count, sizeof(Vertex));
    Vertex *vertices = NULL;
    TRY(ARENA_ALLOCATE(arena, vertices, unique));
    for (uint32_t v = 0; v < patch->vertex_count; v++)
        if (remap[v] != UINT32_MAX)
            vertices[remap[v]] = patch->vertices[v];
    meshopt_remapIndexBuffer(patch->indices, patch->indices, index_count, remap);
    patch->vertices = vertices;
    patch->vertex_count = (uint32_t)unique;
    return SCREE_OK;
}

void rim_add_triangle(uint64_t *rim, uint32_t a, uint32_t b, uint32_t c) {
    uint64_t marks[3] = {hash_mix(a + 1), hash_mix(b + 1), hash_mix(c + 1)};
    rim[a] += marks[1] - marks[2];
    rim[b] += marks[2] - marks[0];
    rim[c] += marks[0] - marks[1];
}
