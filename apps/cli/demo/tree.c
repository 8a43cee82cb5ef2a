/* Recursive stems with a table of parameters for each level, after Weber and Penn, "Creation and Rendering of Realistic
 * Trees", 1995. */
#include "tree.h"

#include "noise.h"
#include "surface.h"

#include <stdlib.h>

enum {
    LEVELS = 3, /* trunk, branches and twigs */
    MAX_SEGMENTS = 16,
    MAX_VERTICES = 1 << 19,
    MAX_TRIANGLES = 1 << 18,
};

#define GOLDEN_ANGLE 2.399963

typedef struct StemDesc {
    int segments, sides;
    int children;       /* stems of the next level or, on a twig, leaves, on a stem of full length */
    double bare;        /* the share of its length before the first of them */
    double length;      /* at most */
    double radius;      /* over the length */
    double degrees;     /* from its parent */
    double droop, curl; /* how much it bends down at first, and up toward its tip */
    double crookedness;
} StemDesc;

typedef struct Species {
    StemDesc stems[LEVELS];
    double widest; /* the height in the crown, from 0 to 1, with the longest branches */
    bool has_needles;
    double leaf_length, leaf_width;
    Vector bark, old_leaves, young_leaves;
} Species;

static const Species SPECIES[TREE_SPECIES_COUNT] = {
    [TREE_SPRUCE] = {.stems = {{12, 7, 150, 0.08, 1, 0.014, 0, 0, 0, 0.015},
                               {5, 3, 30, 0.12, 0.23, 0.009, 92, 0.3, 0.55, 0.06},
                               {1, 3, 44, 0, 0.062, 0.008, 58, 0.5, 0, 0.1}},
                     .widest = 0.06,
                     .has_needles = true,
                     .leaf_length = 0.0125,
                     .leaf_width = 0.0034,
                     .bark = {0.075, 0.052, 0.038},
                     .old_leaves = {0.035, 0.075, 0.045},
                     .young_leaves = {0.11, 0.19, 0.07}},
    [TREE_BIRCH] = {.stems = {{14, 7, 56, 0.2, 0.92, 0.014, 0, 0, 0, 0.07},
                              {6, 3, 26, 0.25, 0.34, 0.011, 48, 0.2, 0, 0.16},
                              {2, 3, 32, 0.1, 0.11, 0.005, 55, 0.75, 0, 0.25}},
                    .widest = 0.3,
                    .leaf_length = 0.014,
                    .leaf_width = 0.0105,
                    .bark = {0.5, 0.47, 0.41},
                    .old_leaves = {0.26, 0.3, 0.035},
                    .young_leaves = {0.72, 0.46, 0.035}},
};

typedef struct Grower {
    const Species *species;
    uint64_t random;
    uint32_t vertex_count, triangle_count;
    bool is_full;
    float positions[MAX_VERTICES][3], normals[MAX_VERTICES][3];
    uint8_t colors[MAX_VERTICES][4];
    uint32_t triangles[MAX_TRIANGLES][3];
} Grower;

/* The centre line of a stem. */
typedef struct Stem {
    Vector points[MAX_SEGMENTS + 1], directions[MAX_SEGMENTS + 1];
    double length, youth;
} Stem;

static uint32_t add_vertex(Grower *grower, Vector position, Vector normal, Vector color) {
    grower->is_full |= grower->vertex_count == MAX_VERTICES;
    if (grower->is_full)
        return 0;
    vector_store_floats(grower->positions[grower->vertex_count], position);
    vector_store_floats(grower->normals[grower->vertex_count], normal);
    color_store(grower->colors[grower->vertex_count], color);
    return grower->vertex_count++;
}

static void add_face(Grower *grower, uint32_t a, uint32_t b, uint32_t c) {
    grower->is_full |= grower->triangle_count == MAX_TRIANGLES;
    if (grower->is_full)
        return;
    uint32_t *corners = grower->triangles[grower->triangle_count++];
    corners[0] = a, corners[1] = b, corners[2] = c;
}

static Vector step(Vector from, Vector direction, double length) {
    return vector_add(from, vector_scale(direction, length));
}

static Vector perpendicular(Vector direction, double angle) {
    Vector first = vector_normalize(vector_cross(direction, (Vector){0.8, 0.01, 0.6}));
    return vector_rotate(first, direction, angle);
}

static Vector jitter(Grower *grower, Vector direction, double amount) {
    return vector_normalize(step(direction, random_direction(&grower->random), amount));
}

/* A needle is one triangle, and a leaf a kite of two. */
static void add_leaf(Grower *grower, Vector base, Vector direction, double youth) {
    const Species *species = grower->species;
    double size = random_between(&grower->random, 0.75, 1.25);
    Vector side = vector_normalize(vector_cross(direction, jitter(grower, (Vector){0, 1, 0}, 0.95)));
    Vector normal = vector_cross(side, direction);
    Vector color = vector_mix(species->old_leaves, species->young_leaves,
                              smoothstep(0, 1, youth + random_between(&grower->random, -0.2, 0.2)));
    Vector middle = step(base, direction, species->has_needles ? 0 : 0.38 * size * species->leaf_length);
    uint32_t left = add_vertex(grower, step(middle, side, -size * species->leaf_width / 2), normal, color);
    uint32_t right = add_vertex(grower, step(middle, side, size * species->leaf_width / 2), normal, color);
    add_face(grower, left, right,
             add_vertex(grower, step(base, direction, size * species->leaf_length), normal, color));
    if (!species->has_needles)
        add_face(grower, right, left, add_vertex(grower, base, normal, color));
}

/* A tube that tapers to a point. */
static void add_bark(Grower *grower, const StemDesc *desc, const Stem *stem, Vector color) {
    uint32_t first = grower->vertex_count, sides = (uint32_t)desc->sides;
    for (int ring = 0; ring < desc->segments; ring++) {
        double radius = desc->radius * stem->length * (1 - (double)ring / desc->segments);
        for (int side = 0; side < desc->sides; side++) {
            Vector out = perpendicular(stem->directions[ring], 360 * RADIANS_PER_DEGREE * side / desc->sides);
            add_vertex(grower, step(stem->points[ring], out, radius), out,
                       vector_scale(color, random_between(&grower->random, 0.55, 1.2)));
        }
    }
    uint32_t tip = add_vertex(grower, stem->points[desc->segments], stem->directions[desc->segments], color);
    for (uint32_t a = first; a < tip; a++) {
        uint32_t b = a - (a - first) % sides + (a - first + 1) % sides;
        add_face(grower, a, b, a + sides < tip ? b + sides : tip);
        if (a + sides < tip)
            add_face(grower, a, b + sides, a + sides);
    }
}

static void bend(Grower *grower, const StemDesc *desc, Stem *stem) {
    for (int i = 0; i < desc->segments; i++) {
        double lift = desc->curl * i / desc->segments - desc->droop;
        Vector direction = jitter(grower, step(stem->directions[i], (Vector){0, 1, 0}, lift), desc->crookedness);
        stem->directions[i + 1] = direction;
        stem->points[i + 1] = step(stem->points[i], direction, stem->length / desc->segments);
    }
}

/* A child's length over the longest, where `along` runs from the first child to the parent's tip. */
static double child_share(const Species *species, int parent_level, double along) {
    if (parent_level > 0)
        return 1 - 0.55 * along;
    if (along < species->widest)
        return 0.7 + 0.3 * along / species->widest;
    double up = (along - species->widest) / (1 - species->widest);
    return species->has_needles ? 1 - 0.92 * up : 1 - 0.65 * up;
}

static void grow(Grower *grower, int level, Stem *stem) { /* NOLINT(misc-no-recursion): LEVELS deep */
    const Species *species = grower->species;
    const StemDesc *desc = &species->stems[level];
    bend(grower, desc, stem);
    add_bark(grower, desc, stem, vector_scale(species->bark, level == 0 || species->has_needles ? 1 : 0.25 / level));
    int count = (int)ceil(desc->children * stem->length / desc->length);
    for (int i = 0; i < count; i++) {
        double along = (i + random_between(&grower->random, 0, 1)) / count;
        double at = (desc->bare + (1 - desc->bare) * along) * desc->segments;
        int segment = (int)at;
        Vector base = vector_mix(stem->points[segment], stem->points[segment + 1], at - segment);
        Vector axis = stem->directions[segment + 1], out = perpendicular(axis, i * GOLDEN_ANGLE + stem->length * 1e3);
        if (level == LEVELS - 1) {
            add_leaf(grower, base, jitter(grower, step(out, axis, 0.7), 0.3), stem->youth + 0.35 * along);
            continue;
        }
        if (level > 0 && species->has_needles) /* its twigs lie in flat sprays */
            out = vector_normalize((Vector){out.x, 0.3 * out.y, out.z});
        const StemDesc *next = desc + 1;
        double angle = next->degrees * (1 - 0.4 * along * along) * RADIANS_PER_DEGREE;
        double share = child_share(species, level, along) * sqrt(stem->length / desc->length);
        Stem child = {.points = {base},
                      .directions = {vector_normalize(step(vector_scale(axis, cos(angle)), out, sin(angle)))},
                      .length = next->length * share * random_between(&grower->random, 0.75, 1.1),
                      .youth = stem->youth + 0.3 * along + random_between(&grower->random, -0.15, 0.15)};
        grow(grower, level + 1, &child);
    }
}

static Status grow_and_cook(Grower *grower, const ScreeCookDesc *cook, ScreeAsset **out) {
    grow(grower, 0, &(Stem){.directions = {{0, 1, 0}}, .length = grower->species->stems[0].length});
    if (grower->is_full)
        return FAIL("demo: a tree has too many triangles");
    ScreeMeshDesc mesh = {
        .vertex_count = grower->vertex_count,
        .triangle_count = grower->triangle_count,
        .positions = *grower->positions,
        .normals = *grower->normals,
        .colors = *grower->colors,
        .indices = *grower->triangles,
    };
    ScreeMaterialDesc material = painted_material(0.8F);
    material.two_sided = true;
    return check(scree_asset_from_mesh(&mesh, &material, cook, out), "demo");
}

Status tree_cook(TreeSpecies species, const ScreeCookDesc *cook, ScreeAsset **out) {
    Grower *grower = calloc(1, sizeof *grower);
    if (!grower)
        return FAIL("demo: out of memory");
    grower->species = &SPECIES[species];
    Status status = grow_and_cook(grower, cook, out);
    free(grower);
    return status;
}
