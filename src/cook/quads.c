#include "cook/quads.h"

#include "cook/hash.h"
#include "cook/patch.h"
#include "cook/repeats.h"

#define FLAT_COSINE 0.9 /* quads that bend more may be the faces of a tetrahedron */

/* The vertices are in winding order. The diagonal goes from the first to the third. */
typedef struct Quad {
    uint32_t vertices[4];
} Quad;

static bool find_quad(const PlainMesh *mesh, uint32_t triangle, Quad *out) {
    const uint32_t *first = &mesh->indices[3 * (size_t)triangle], *second = first + 3;
    for (uint32_t a = 0; a < 3; a++) {
        for (uint32_t b = 0; b < 3; b++) {
            if (first[a] == second[b] && first[(a + 2) % 3] == second[(b + 1) % 3]) {
                *out = (Quad){{first[a], first[(a + 1) % 3], first[(a + 2) % 3], second[(b + 2) % 3]}};
                return true;
            }
        }
    }
    return false;
}

static uint64_t hash_quad(const PlainMesh *mesh, const uint64_t *marks, uint32_t triangle) {
    Quad quad;
    uint64_t sum = 0;
    if (find_quad(mesh, triangle, &quad))
        for (int i = 0; i < 4; i++)
            sum += marks[quad.vertices[i]];
    return hash_mix(sum);
}

static bool are_at_same_positions(const PlainMesh *mesh, const uint32_t *a, const uint32_t *b) {
    const Vec3 *at = mesh->positions;
    return (vec3_equal(at[a[0]], at[b[0]]) && vec3_equal(at[a[2]], at[b[2]])) ||
           (vec3_equal(at[a[0]], at[b[2]]) && vec3_equal(at[a[2]], at[b[0]]));
}

static ScreeResult align(const Cook *cook, PlainMesh *mesh, uint32_t original, uint32_t triangle, bool *was_aligned) {
    Quad first, own;
    if (triangle < original + 2 || !find_quad(mesh, original, &first) || !find_quad(mesh, triangle, &own) ||
        !are_at_same_positions(mesh, first.vertices, own.vertices + 1) ||
        !are_at_same_positions(mesh, first.vertices + 1, own.vertices))
        return SCREE_OK;
    double cosine = dvec3_dot(dvec3_normalize(mesh_triangle_normal(mesh, triangle)),
                              dvec3_normalize(mesh_triangle_normal(mesh, triangle + 1)));
    if (cosine < FLAT_COSINE || mesh_triangle_key(mesh, triangle) != mesh_triangle_key(mesh, triangle + 1))
        return SCREE_OK;
    const uint32_t *v = own.vertices;
    memcpy(&mesh->indices[3 * (size_t)triangle], (uint32_t[]){v[3], v[0], v[1], v[1], v[2], v[3]}, 6 * sizeof *v);
    *was_aligned = true;
    if (!cook->desc.face_ids)
        return SCREE_OK;
    TRY(check_corner_orders(mesh->source_triangle_count));
    for (uint32_t t = triangle; t < triangle + 2; t++)
        mesh->face_ids[t] = face_without_source_corners(mesh->face_ids[t]);
    return SCREE_OK;
}

ScreeResult quads_align(const Cook *cook, PlainMesh *mesh, bool *was_aligned) {
    ItemList repeats = {0}, originals = {0};
    ScreeResult result = repeats_find(mesh, mesh->triangle_count - 1, hash_quad, &repeats, &originals);
    for (size_t i = 0; i < originals.count && result == SCREE_OK; i++)
        result = align(cook, mesh, originals.items[i], repeats.items[i], was_aligned);
    free(repeats.items);
    free(originals.items);
    return result;
}
