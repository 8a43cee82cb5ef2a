/* An element is what shows of one triangle: the area, place and mean colour of the part that its mask leaves. */
#ifndef SCREE_COOK_FOLIAGE_ELEMENTS_H
#define SCREE_COOK_FOLIAGE_ELEMENTS_H

#include "cook/baking/texels.h"
#include "cook/clusters.h"
#include "cook/foliage/tensor.h"

typedef struct Element {
    Vec3 center, normal;
    Vec3 offsets[3]; /* from the centre to the corners of an opaque triangle with its area */
    Tensor covariance;
    float area;
    Vec3 tint;  /* the mean vertex colour, linear */
    Vec3 color; /* the mean of that times the base colour map */
    bool is_two_sided;
    bool is_baked;     /* already */
    bool bakes;        /* a flake of it would be */
    bool has_gradient; /* its colour changes plainly from one end to another */
} Element;

/* Describes each triangle of a patch that is fresh from clusters_join. `baked` is from elements_read_baked. */
ScreeResult elements_describe(Arena *arena, const Encoding *encoding, const Patch *patch, const Vec3 *baked,
                              Element **out);

/* The baked colour of each triangle of the members, in order. Red is negative if there is none. */
ScreeResult elements_read_baked(Arena *arena, const CookedCluster *clusters, const uint32_t *members, uint32_t count,
                                Vec3 **out);

/* The share of a face's area that it covers, seen from that side. */
static inline float facing_share(Vec3 normal, bool is_two_sided, Vec3 toward_eye) {
    float cosine = vec3_dot(normal, toward_eye);
    return is_two_sided ? fabsf(cosine) : MAX(cosine, 0);
}

#endif
