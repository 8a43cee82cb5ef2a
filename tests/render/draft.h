/* Builds a Source in memory from shapes, as a reader would from a file. Running out of memory fails the test. */
#ifndef SCREE_TESTS_RENDER_DRAFT_H
#define SCREE_TESTS_RENDER_DRAFT_H

#include "import/source.h"
#include "support/shapes.h"
#include "support/test.h"

typedef struct DraftVertex {
    Vec3 position, normal;
    uint8_t color[4];
} DraftVertex;

typedef struct DraftTriangle {
    uint32_t corners[3];
    uint32_t material;
} DraftTriangle;

/* All zero is empty. Everything but `source` belongs to the open mesh. */
typedef struct Draft {
    Source source;
    Array(DraftVertex) vertices;
    Array(DraftTriangle) triangles;
    DVec3 origin;
    bool has_normals, has_colors;
} Draft;

/* A material, and an sRGB vertex colour or NULL. */
typedef struct Paint {
    uint32_t material;
    const uint8_t *color;
} Paint;

/* Adds an opaque material of this sRGB colour. */
Paint draft_material(Draft *draft, const uint8_t color[3], bool two_sided);

/* A sheet that faces +y, from -1 to 1 in x and z, for the caller to bend. Each cell has two consecutive triangles. */
Shape draft_grid(uint32_t columns, uint32_t rows);

/* Appends the shape's positions, normals and triangles to the open mesh, and frees it. */
void draft_add(Draft *draft, Shape shape, Paint paint);

/* Closes the open mesh, and places it once by a node with this translation. */
void draft_end_mesh(Draft *draft, DVec3 translation);

/* Closes any open mesh at the origin. The result is the caller's, and keeps the promises of source_read. */
Source draft_finish(Draft *draft);

/* Writes the first mesh's triangles to the scratch folder as a PLY file with positions in doubles. */
TestPath draft_write_ply(const Source *source);

#endif
