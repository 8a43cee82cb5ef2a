/* Generated meshes. The same arguments always give the same mesh. Running out of memory fails the test. */
#ifndef SCREE_TESTS_SHAPES_H
#define SCREE_TESTS_SHAPES_H

#include <scree/content.h>

#include "base/maths.h"

/* Indexed, and wound counter-clockwise from outside or above. Normals and UVs are NULL unless a function says so. */
typedef struct Shape {
    uint32_t vertex_count, triangle_count;
    Vec3 *positions, *normals;
    float (*uvs)[2];
    uint32_t *indices;
} Shape;

/* Closed, from -1 to 1, with 12 * cells^2 triangles. */
Shape shape_cube(uint32_t cells);

/* Closed, with 12 * cells^2 triangles, at distances from the origin within `bumps` of 1. */
Shape shape_sphere(uint32_t cells, float bumps);

/* Hills from -1 to 1 in x and z and within 0.2 of y = 0, with 2 * cells^2 triangles, and UVs from 0 to 1. */
Shape shape_terrain(uint32_t cells);

/* Loose square leaves of two triangles, turned every way, with their centres in the unit ball. */
Shape shape_bush(uint32_t leaves, float leaf_size);

/* Loose closed pebbles of 48 triangles, with their centres in the unit ball. */
Shape shape_pebbles(uint32_t count, float radius);

/* Gives each corner its own vertex, as STL does. */
void shape_unweld(Shape *shape);

/* Unwelds, and gives each corner its face's normal. */
void shape_shade_flat(Shape *shape);

/* Unwelds, and gives every `chart_triangles` consecutive triangles their own patch of UV space. */
void shape_fragment_uvs(Shape *shape, uint32_t chart_triangles);

/* Points into the shape. */
ScreeMeshDesc shape_desc(const Shape *shape);

void shape_free(Shape *shape);

#endif
