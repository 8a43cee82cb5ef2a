/* What a ray sees of a source file in one pose: the truth that rendered images are measured against. */
#ifndef SCREE_TESTS_REFERENCE_H
#define SCREE_TESTS_REFERENCE_H

#include "import/source.h"
#include "support/ray_tree.h"

typedef struct Reference Reference;

/* Puts every instanced triangle into one BVH, so memory follows their number. `source` must outlive the result. The
 * first is for the stored pose, as is the second if `animation` is NULL. */
ScreeResult reference_create(const Source *source, Reference **out);
ScreeResult reference_create_posed(const Source *source, const AssetAnimation *animation, double seconds,
                                   Reference **out);
void reference_destroy(Reference *reference);

typedef struct ReferenceInfo {
    DBox bounds;
    uint32_t triangles, blended_triangles; /* as instanced; the first includes the second */
} ReferenceInfo;

ReferenceInfo reference_info(const Reference *reference);

typedef struct ReferenceHit {
    double depth;     /* 0 for a miss */
    double albedo[3]; /* linear */
    bool is_blended;  /* if so, the albedo is not what an image shows */
} ReferenceHit;

/* The nearest surface that is neither the back of a one-sided material nor cut by an alpha mask. Of coincident faces,
 * the one that faces the ray wins, then the lowest instance, then the lowest triangle. */
ReferenceHit reference_cast(const Reference *reference, Ray ray);

#endif
