/* Casts probes, which are line segments, against all the source's meshes and instances. BVHs lead to the
 * placements, to their pieces, which a cache loads, and to those pieces' triangles. */
#ifndef SCREE_COOK_PROBE_H
#define SCREE_COOK_PROBE_H

#include "asset/asset.h"
#include "cook/body.h"
#include "cook/progress.h"
#include "cook/resident.h"

enum {
    PROBE_MAX_HITS = 16
};

/* An instance of a body. The transforms apply to its mesh's stored positions, which do not include its origin. */
typedef struct Placement {
    ScreeTransform to_world, from_world;
    uint32_t body;
} Placement;

typedef struct ProbedPiece {
    PlainMesh mesh;
    Bvh triangles;
    bool *is_leaf; /* per triangle, if the body is foliage; else NULL */
} ProbedPiece;

typedef struct Prober {
    Cook *cook;
    Residents *residents;
    const Body *bodies;
    const AssetMaterial *materials;
    uint32_t body_count;
    struct PieceSlot **slots; /* per body and piece; NULL for a body that is not placed */
    Array(Placement) placements;
    DVec3 origin; /* the placements' boxes are relative to it */
    Bvh bvh;      /* over the placements */
} Prober;

/* What decides the colour at a point of a surface. */
typedef struct Appearance {
    uint32_t material, back_material;
    float color[3]; /* sRGB, up to 255 */
    float uv[2];    /* zero without a base colour map */
} Appearance;

typedef struct ProbeHit {
    float height; /* along the line, from its middle */
    float cosine; /* between the line and the triangle's normal */
    uint32_t placement, key;
    uint64_t number; /* its member, then its number in the source */
    Box box;         /* of the triangle */
    Appearance appearance;
    bool is_leaf;
} ProbeHit;

/* In the coordinates of one placement's body. */
typedef struct ProbeLine {
    uint32_t placement;
    DVec3 middle, direction; /* `direction` has unit length */
    double reach;            /* to each side */
} ProbeLine;

/* `bodies` has one for each of the asset's meshes, and must not change while the prober exists. `out` needs freeing
 * even after a failure. */
ScreeResult prober_build(Cook *cook, Residents *residents, const SceneDescription *description, const ScreeAsset *asset,
                         const Body *bodies, Prober *out);
void prober_free(Prober *prober);

/* NULL after a failure, which the cache keeps. */
const ProbedPiece *prober_acquire(const Prober *prober, uint32_t body, uint32_t piece);
void prober_release(const Prober *prober, uint32_t body, uint32_t piece);

/* Finds the nearest hits, unsorted, on surfaces that are roughly perpendicular to the line. Returns their count, which
 * is 0 in a pile of triangles or of instances. */
uint32_t prober_cast(const Prober *prober, ProbeLine probe, ProbeHit out[PROBE_MAX_HITS]);

/* `weights` are barycentric. */
Appearance prober_appearance(const Prober *prober, const Body *body, const PlainMesh *piece, uint32_t triangle,
                             const double weights[3]);

/* Leaves come close to each other and to branches without being layers. One that lies tight on a solid may be a label.
 */
bool hits_meet_by_chance(const ProbeHit *a, const ProbeHit *b);

bool colors_differ(const float a[3], const float b[3]);
bool appearances_differ(const Appearance *a, const Appearance *b);

/* Whether any two points of the bodies can differ in appearance. */
bool bodies_vary_in_appearance(const Body *bodies, size_t count, const AssetMaterial *materials);

#endif
