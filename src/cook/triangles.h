/* The triangles of a plain mesh that is being cooked. It has face ids, and its parts hold face-state keys in place of
 * materials. */
#ifndef SCREE_COOK_TRIANGLES_H
#define SCREE_COOK_TRIANGLES_H

#include "asset/face_id.h"
#include "asset/mesh.h"
#include "cook/bounds.h"

static inline Vec3 mesh_corner(const PlainMesh *mesh, size_t triangle, uint32_t corner) {
    return mesh->positions[mesh->indices[3 * triangle + corner]];
}

/* Not normalized: its length is twice the triangle's area. */
static inline DVec3 mesh_triangle_normal(const PlainMesh *mesh, size_t triangle) {
    DVec3 first = vec3_widen(mesh_corner(mesh, triangle, 0));
    return dvec3_cross(dvec3_sub(vec3_widen(mesh_corner(mesh, triangle, 1)), first),
                       dvec3_sub(vec3_widen(mesh_corner(mesh, triangle, 2)), first));
}

static inline Box mesh_triangle_box(const PlainMesh *mesh, size_t triangle) {
    Vec3 first = mesh_corner(mesh, triangle, 0);
    return box_with_point(box_with_point((Box){first, first}, mesh_corner(mesh, triangle, 1)),
                          mesh_corner(mesh, triangle, 2));
}

static inline uint32_t mesh_triangle_key(const PlainMesh *mesh, uint32_t triangle) {
    return plain_mesh_part(mesh, triangle)->material;
}

/* Call before giving any face id a corner order. Fails if the numbers need those bits. */
ScreeResult check_corner_orders(uint32_t source_triangle_count);

/* Merges equal vertices. The numbering then depends only on the triangles, not on how they were stored. */
ScreeResult mesh_weld(PlainMesh *mesh);

/* Puts the triangles in the order of the source. */
ScreeResult mesh_sort_by_face_number(PlainMesh *mesh);

/* Replaces the mesh with those of its triangles. */
ScreeResult mesh_keep(PlainMesh *mesh, const uint32_t *triangles, uint32_t count);

#endif
