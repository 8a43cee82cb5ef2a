/* The colours of a PLY file: of its vertices, of its faces or their corners, or of the materials that those name. */
#ifndef SCREE_IMPORT_PLY_COLORS_H
#define SCREE_IMPORT_PLY_COLORS_H

#include "import/ply_rows.h"
#include "import/polygons.h"

typedef struct PlyColors {
    const PlyElement *vertices, *faces, *materials; /* the first of each kind that gives colours, or NULL */
    const PlyElement *material_user; /* whose `material_index` applies; NULL if vertices or faces have colours */
    FileColors palette;              /* an unused colour, and then those of the materials */
    Blob palette_blob;               /* points to it */
} PlyColors;

PlyColors ply_colors_make(const PlyHeader *header);

/* The colour in a row of an element that has them. A list holds three or four values for the whole row, or for each of
 * its corners. */
ScreeResult ply_colors_get(const PlyElement *element, const PlyRows *rows, size_t corner, FileColor *out);

/* A PlyRowUser's function for materials, whose user is the PlyColors. */
ScreeResult ply_colors_add_material(void *user, const PlyElement *element, const PlyRows *rows);

/* Gives the corners in `faces->face` their colours. */
ScreeResult ply_colors_add_face(const PlyColors *colors, const PlyElement *element, const PlyRows *rows, Faces *faces);

/* After polygons_end, sets the polygons' colour ranges. Vertex colours win over face colours, unless they are a
 * placeholder. */
ScreeResult ply_colors_finish(PlyColors *colors, Polygons *polygons);

void ply_colors_free(PlyColors *colors);

#endif
