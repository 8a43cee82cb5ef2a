/* Makes named parts of an OBJ's objects and groups, or an STL's solids, as ranges of the one mesh's triangles. */
#ifndef SCREE_IMPORT_OBJECTS_H
#define SCREE_IMPORT_OBJECTS_H

#include "base/workspace.h"
#include "import/names.h"

/* Set the first two and leave the rest zero. A part is made only once it has a triangle, since exporters open groups
 * around vertices too. */
typedef struct Objects {
    PartTree *tree;
    const Workspace *workspace; /* whose limit the tree must keep to */
    uint32_t first_triangle;    /* the first that is not yet assigned to a part or skipped */
    Name object, group;
    bool is_in_object, object_has_part;
    uint32_t first_group_part; /* the object's own part comes just before */
    Names groups;              /* of this object, in the order of their parts */
} Objects;

/* `triangle_count` is how many the mesh has so far. Each object is a new part, even if its name is not new. */
ScreeResult objects_begin_object(Objects *objects, Text name, size_t triangle_count);

/* A group is a child of the current object, if there is one, and may be reopened. With no name, or the object's, it
 * stands for the object itself. */
ScreeResult objects_begin_group(Objects *objects, Text name, size_t triangle_count);

/* If `result` is SCREE_OK, completes the last part. Either way, frees the rest and returns the outcome. */
ScreeResult objects_close(Objects *objects, ScreeResult result, size_t triangle_count);

#endif
