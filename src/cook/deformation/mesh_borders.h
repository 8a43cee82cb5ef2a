/* The points where two skinned or morphed meshes meet, such as a head and a body. Each mesh has its own pose and its
 * own LOD cut, so they cannot be joined. Instead every level of both keeps these points. */
#ifndef SCREE_COOK_DEFORMATION_MESH_BORDERS_H
#define SCREE_COOK_DEFORMATION_MESH_BORDERS_H

#include "cook/borders.h"
#include "cook/deformation/deformed.h"

/* All zero is none. */
typedef struct MeshBorders {
    Arena arena;
    Borders cells; /* of a grid that is far coarser than the meshes' rounding, and far finer than their triangles */
    DVec3 origin;
    double cell_size;
} MeshBorders;

/* Sets `borders` in each deformed body, if there are several. */
ScreeResult mesh_borders_find(const Body *bodies, uint32_t count, MeshBorders *out);

/* Whether another mesh has a vertex at this position on the mesh's grid. */
bool mesh_borders_contain(const DeformedMesh *mesh, Vec3 position);

#endif
