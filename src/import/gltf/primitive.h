/* The primitives of one mesh, and the steps that make it of them. */
#ifndef SCREE_IMPORT_GLTF_PRIMITIVE_H
#define SCREE_IMPORT_GLTF_PRIMITIVE_H

#include "import/gltf/accessor.h"
#include "import/gltf/draco.h"

/* A primitive's "mode"; the lower ones are points and lines. */
enum {
    GLTF_TRIANGLES = 4,
    GLTF_STRIP,
    GLTF_FAN
};

enum {
    GLTF_MAX_JOINT_SETS = 4
};

typedef enum GltfAttribute {
    GLTF_POSITION,
    GLTF_NORMAL,
    GLTF_TANGENT,
    GLTF_UV0,
    GLTF_UV1,
    GLTF_COLOR,
    GLTF_JOINTS0,
    GLTF_WEIGHTS0,
    GLTF_ATTRIBUTE_COUNT = GLTF_JOINTS0 + 2 * GLTF_MAX_JOINT_SETS, /* further joints and weights come in pairs too */
} GltfAttribute;

extern const char *const gltf_attribute_names[GLTF_ATTRIBUTE_COUNT];

#define GLTF_MAX_TRIANGLES (UINT32_MAX / 3) /* in a mesh */

/* Vertices that come from one set of accessors. Primitives of a mesh that have the same set share a run. */
typedef struct GltfRun {
    const GltfTable *attributes[GLTF_ATTRIBUTE_COUNT]; /* NULL if absent; the others have equal counts */
    const Json *targets;
} GltfRun;

static inline uint32_t gltf_run_length(const GltfRun *run) {
    return run->attributes[GLTF_POSITION]->table.count;
}

/* One that has triangles. */
typedef struct GltfPrimitive {
    size_t number; /* in the file */
    const GltfRun *run;
    const GltfTable *indices; /* may be NULL */
    uint64_t mode;
    MeshPart part;
} GltfPrimitive;

/* A mesh before its data is read. */
typedef struct GltfMeshPlan {
    GltfPrimitive *primitives;
    GltfRun *runs;
    uint32_t primitive_count, run_count;
    bool has[GLTF_ATTRIBUTE_COUNT]; /* in some run */
    bool is_deformed;               /* by joints or morph targets */
} GltfMeshPlan;

/* The sizes that the primitive's Draco stream declares; all zero without one. */
ScreeResult gltf_primitive_measure(Gltf *gltf, const Json *primitive, DracoSize *out);

/* Finds the accessors of a primitive's vertices and indices. What Draco decodes goes to tapes. */
ScreeResult gltf_primitive_accessors(Gltf *gltf, const Json *primitive, GltfRun *run, const GltfTable **indices);

/* Whether the primitive's indices come from a Draco stream, which holds a list of triangles whatever its "mode". */
bool gltf_primitive_is_decoded(const Json *primitive);

/* semantics.c: refuses a name in "attributes" or in a morph target that resembles a standard one but would be
 * ignored. */
ScreeResult gltf_check_semantics(Gltf *gltf, const Json *attributes);

/* semantics.c: the name of a UV set or of the colour among a morph target's attributes, or NULL. */
const char *gltf_surface_semantic(const Json *target);

/* corners.c: KHR_mesh_primitive_restart, where the largest index of its type starts a new strip or fan. Makes them all
 * one list of triangles. */
ScreeResult gltf_split_at_restarts(Gltf *gltf, GltfPrimitive *primitive);

/* corners.c: gives three checked vertex indices for each of `count` triangles of the primitive, from `first` on. */
ScreeResult gltf_read_corners(Gatherer *gatherer, const GltfPrimitive *primitive, uint32_t first, uint32_t count,
                              uint32_t *out);

/* vertex.c: the size of one of the attributes up to the colour, in a PlainMesh. */
size_t gltf_attribute_bytes(GltfAttribute attribute);

/* vertex.c: gives the mesh an array for such an attribute. */
void gltf_set_array(PlainMesh *mesh, GltfAttribute attribute, void *items);

/* vertex.c: writes it for the selected vertices of a run, with a neutral value if the run lacks it. Writes nothing if
 * the gatherer defers. */
ScreeResult gltf_gather_attribute(Gatherer *gatherer, const GltfRun *run, GltfAttribute attribute, void *out);

/* deformed.c: reads a mesh into memory. Its triangle and morph counts are set. */
ScreeResult gltf_read_deformed(Gltf *gltf, const GltfMeshPlan *plan, PlainMesh *mesh);

/* static_meshes.c: makes the chunks of all other meshes. There is a plan for each mesh. */
ScreeResult gltf_read_static_meshes(Gltf *gltf, const GltfMeshPlan *plans);

#endif
