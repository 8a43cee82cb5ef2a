/* The faces and triangle strips of a PLY file. */
#ifndef SCREE_IMPORT_PLY_FACES_H
#define SCREE_IMPORT_PLY_FACES_H

#include "import/ply_colors.h"

/* It must last until the polygons are closed, since they may decode rows through it. */
typedef struct PlyFaces {
    const PlyHeader *header;
    const PlyColors *colors;
    Polygons *polygons;
    const PlyElement *even_element; /* whose rows stay in the file */
    bool has_vertex_uvs, has_texture_numbers;
    atomic_bool lacks_a_texture; /* a face has a texture number that the header names no file for */
} PlyFaces;

/* `ply` starts as zeros. */
void ply_faces_begin(PlyFaces *ply, const PlyHeader *header, const PlyColors *colors, Polygons *polygons);

/* These add an element's rows to the polygons. */
ScreeResult ply_faces_read(PlyFaces *ply, PlyRows *rows, const PlyElement *element);
ScreeResult ply_faces_read_strips(PlyFaces *ply, PlyRows *rows, const PlyElement *element);

#endif
