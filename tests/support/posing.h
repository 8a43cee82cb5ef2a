/* Poses a model in doubles, vertex by vertex, as the glTF specification says. */
#ifndef SCREE_TESTS_POSING_H
#define SCREE_TESTS_POSING_H

#include "asset/description.h"

typedef struct Posing {
    const SceneDescription *description;
    Arena arena;
    AssetSceneNode *nodes;  /* may be changed; then call posing_update */
    double **weights;       /* per node, per morph target; may be changed */
    ScreeTransform *worlds; /* per node */
} Posing;

/* A time of the animation, or the stored pose if that is NULL. `out` needs freeing even after a failure. */
ScreeResult posing_create(const SceneDescription *description, const AssetAnimation *animation, double seconds,
                          Posing *out);
void posing_update(Posing *posing);
void posing_free(Posing *posing);

/* From the mesh to the world, for a vertex with these influences, which may be NULL without a skin. */
ScreeTransform posing_transform(const Posing *posing, const AssetInstance *instance, const uint16_t *joints,
                                const float *weights);

/* What the morph targets add to a vertex. */
DVec3 posing_displacement(const Posing *posing, const AssetInstance *instance, const PlainMesh *mesh, uint32_t vertex);

/* In the world. `is_mirrored` may be NULL. */
DVec3 posing_vertex(const Posing *posing, const AssetInstance *instance, const PlainMesh *mesh, uint32_t vertex,
                    bool *is_mirrored);

#endif
