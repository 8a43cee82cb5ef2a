/* A cooked asset with every cluster unpacked, and the queries that tests need. They use only what shaders see. */
#ifndef SCREE_TESTS_COOK_COOKED_H
#define SCREE_TESTS_COOK_COOKED_H

#include "asset/cluster.h"
#include "cook/bounds.h"
#include "cook/cook.h"
#include "support/shapes.h"
#include "support/test.h"

typedef struct LoadedCluster {
    Cluster header;
    UnpackedCluster unpacked;
    const Node *group;
    uint32_t mesh, level;
} LoadedCluster;

typedef struct Cooked {
    ScreeAsset *asset;
    Array(LoadedCluster) clusters; /* by mesh, level and group */
    Arena arena;                   /* their baked colours */
} Cooked;

/* Takes the asset, and checks everything that layout.h and asset.h promise of it. */
Cooked cooked_load(ScreeAsset *asset);
Cooked cooked_shape(const Shape *shape, const ScreeCookDesc *desc);
Cooked cooked_two_sided(const Shape *shape);
void cooked_free(Cooked *cooked);

void check_invariants(const Cooked *cooked);

Vec3 loaded_position(const LoadedCluster *cluster, uint32_t vertex);

/* An error is allowed up to `error` + `slope` * its distance from `eye`. All in source coordinates. */
typedef struct CutRule {
    double error, slope;
    DVec3 eye;
} CutRule;

bool cut_has(const Cooked *cooked, const LoadedCluster *cluster, CutRule rule);

/* The triangles of mesh 0 that the rule picks, unwelded and in source coordinates. */
Shape cooked_cut(const Cooked *cooked, CutRule rule);

/* Whether every edge is matched by one in the opposite direction. */
bool is_closed(const Shape *shape);

/* The largest distance from about `samples` random points on `from` to `to`, by brute force. */
double largest_distance(const Shape *from, const Shape *to, uint32_t samples);

enum {
    MASK_SIDE = 768
};

typedef struct Mask {
    bool covered[MASK_SIDE][MASK_SIDE];
    uint32_t count;
} Mask;

/* The pixel centres that a shape covers, seen orthographically along `direction` with `center` in the middle. */
void mask_draw(const Shape *shape, Vec3 center, Vec3 direction, double pixel_size, Mask *out);

/* How far a covered pixel of either mask is from the nearest one of the other, at most, in pixels. */
double mask_distance(const Mask *a, const Mask *b);

#endif
