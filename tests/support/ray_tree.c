#include "support/ray_tree.h"

#include "base/memory.h"

enum {
    LEAF_TRIANGLES = 4,
    MAX_SPATIAL_DEPTH = 64, /* deeper nodes are halved by count, which bounds the traversal stack */
    MAX_DEPTH = MAX_SPATIAL_DEPTH + 32
};

/* An inner node has no triangles; its children are nodes `first` and `first + 1`. */
typedef struct Node {
    DBox box;
    uint32_t first, count;
} Node;

struct RayTree {
    RayTriangle *triangles;
    Node *nodes;
    uint32_t node_count;
};

static double along(DVec3 vector, int axis) {
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

static DVec3 corner_sum(const RayTriangle *triangle) {
    return dvec3_add(dvec3_add(triangle->corners[0], triangle->corners[1]), triangle->corners[2]);
}

/* Splits the box around the centroids in the middle of its longest side. Moves the triangles of the lower half to the
 * front, and counts them. */
static uint32_t partition(RayTriangle *triangles, uint32_t count) {
    DBox box = dbox_empty();
    for (uint32_t i = 0; i < count; i++) {
        DVec3 sum = corner_sum(&triangles[i]);
        box = dbox_union(box, (DBox){sum, sum});
    }
    DVec3 size = dvec3_sub(box.max, box.min);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    double middle = (along(box.min, axis) + along(box.max, axis)) / 2;
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        RayTriangle triangle = triangles[i];
        if (along(corner_sum(&triangle), axis) < middle) {
            triangles[i] = triangles[below];
            triangles[below++] = triangle;
        }
    }
    return below;
}

/* Padded, so that rounding loses no ray along a face of the box. */
static DBox leaf_box(const RayTriangle *triangles, uint32_t count) {
    const double margin = 1e-9;
    DBox box = dbox_empty();
    for (uint32_t i = 0; i < 3 * count; i++)
        box = dbox_union(box, (DBox){triangles[i / 3].corners[i % 3], triangles[i / 3].corners[i % 3]});
    return dbox_sum(box, (DBox){{-margin, -margin, -margin}, {margin, margin, margin}});
}

static void build_node(RayTree *tree, uint32_t index, uint32_t first, uint32_t count, int depth) {
    if (count <= LEAF_TRIANGLES) {
        tree->nodes[index] = (Node){leaf_box(tree->triangles + first, count), first, count};
        return;
    }
    uint32_t below = depth < MAX_SPATIAL_DEPTH ? partition(tree->triangles + first, count) : 0;
    if (below == 0 || below == count)
        below = count / 2;
    uint32_t children = tree->node_count;
    tree->node_count += 2;
    build_node(tree, children, first, below, depth + 1);
    build_node(tree, children + 1, first + below, count - below, depth + 1);
    tree->nodes[index] = (Node){dbox_union(tree->nodes[children].box, tree->nodes[children + 1].box), children, 0};
}

ScreeResult ray_tree_create(RayTriangle *triangles, uint32_t count, RayTree **out) {
    Node *nodes = NULL;
    if (ALLOCATE(nodes, 2 * (size_t)count) != SCREE_OK || ALLOCATE(*out, 1) != SCREE_OK) {
        free(nodes);
        free(triangles);
        return SCREE_ERROR_MEMORY;
    }
    **out = (RayTree){triangles, nodes, 1};
    build_node(*out, 0, 0, count, 0);
    return SCREE_OK;
}

void ray_tree_destroy(RayTree *tree) {
    if (!tree)
        return;
    free(tree->triangles);
    free(tree->nodes);
    free(tree);
}

DBox ray_tree_bounds(const RayTree *tree) {
    return tree->nodes[0].box;
}

/* The depth at which the ray enters the box, by the slab test; HUGE_VAL for a miss. */
static inline double box_entry(const Ray *ray, DVec3 inverse, const DBox *box) {
    DVec3 low = dvec3_sub(box->min, ray->origin), high = dvec3_sub(box->max, ray->origin);
    low = (DVec3){low.x * inverse.x, low.y * inverse.y, low.z * inverse.z};
    high = (DVec3){high.x * inverse.x, high.y * inverse.y, high.z * inverse.z};
    DVec3 in = {MIN(low.x, high.x), MIN(low.y, high.y), MIN(low.z, high.z)};
    DVec3 out = {MAX(low.x, high.x), MAX(low.y, high.y), MAX(low.z, high.z)};
    double enter = MAX(MAX(in.x, in.y), MAX(in.z, ray->near));
    double leave = MIN(MIN(out.x, out.y), MIN(out.z, ray->far));
    return enter <= leave ? enter : HUGE_VAL;
}

/* Möller and Trumbore, "Fast, minimum storage ray-triangle intersection", 1997. */
static bool cross_triangle(const Ray *ray, const RayTriangle *triangle, RayCrossing *out) {
    const double margin = 1e-10;
    DVec3 first = dvec3_sub(triangle->corners[1], triangle->corners[0]);
    DVec3 second = dvec3_sub(triangle->corners[2], triangle->corners[0]);
    DVec3 normal = dvec3_cross(first, second);
    double facing = -dvec3_dot(ray->direction, normal);
    if (facing == 0)
        return false;
    DVec3 offset = dvec3_sub(ray->origin, triangle->corners[0]);
    DVec3 moment = dvec3_cross(offset, ray->direction);
    double u = dvec3_dot(second, moment) / facing;
    double v = -dvec3_dot(first, moment) / facing;
    if (u < -margin || v < -margin || u + v > 1 + margin)
        return false;
    *out = (RayCrossing){triangle->number, dvec3_dot(offset, normal) / facing, {1 - u - v, u, v}, facing > 0};
    return out->depth > ray->near && out->depth < ray->far;
}

void ray_tree_trace(const RayTree *tree, Ray ray, RayVisitor *visit, void *user) {
    DVec3 inverse = {1 / ray.direction.x, 1 / ray.direction.y, 1 / ray.direction.z};
    struct Pending {
        const Node *node;
        double entry;
    } stack[MAX_DEPTH + 2];
    stack[0] = (struct Pending){tree->nodes, box_entry(&ray, inverse, &tree->nodes[0].box)};
    for (int height = 1; height > 0;) {
        struct Pending top = stack[--height];
        if (top.entry >= ray.far)
            continue;
        if (top.node->count == 0) {
            const Node *children = tree->nodes + top.node->first;
            struct Pending a = {children, box_entry(&ray, inverse, &children[0].box)};
            struct Pending b = {children + 1, box_entry(&ray, inverse, &children[1].box)};
            stack[height++] = a.entry <= b.entry ? b : a;
            stack[height++] = a.entry <= b.entry ? a : b;
        }
        for (uint32_t i = 0; i < top.node->count; i++) {
            RayCrossing crossing;
            if (cross_triangle(&ray, &tree->triangles[top.node->first + i], &crossing))
                ray.far = fmin(ray.far, visit(user, &crossing));
        }
    }
}
