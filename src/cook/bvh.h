/* A bounding volume hierarchy (BVH) over numbered items, for box and line segment queries. */
#ifndef SCREE_COOK_BVH_H
#define SCREE_COOK_BVH_H

#include "base/jobs.h"
#include "cook/bounds.h"

enum {
    BVH_ARITY = 4, /* items in a leaf, and children of any other node */
    BVH_MAX_ROWS = 17,
};

/* A query skips items whose rank is above its limit. A node has the minimum rank of its items. */
typedef struct RankedBox {
    Box box;
    float rank;
} RankedBox;

typedef RankedBox BoxOfItem(const void *items, uint32_t item);

/* All zero is empty. Items' boxes are not stored: queries call `box_of`. */
typedef struct Bvh {
    const void *items;
    BoxOfItem *box_of;
    uint32_t item_count, row_count;
    uint32_t *order; /* the items, in spatial order */
    RankedBox *nodes;
    uint32_t row_starts[BVH_MAX_ROWS + 1]; /* the leaves come first */
} Bvh;

/* `out` needs freeing even after a failure. */
ScreeResult bvh_build(Jobs *jobs, const void *items, uint32_t count, BoxOfItem *box_of, Bvh *out);

/* The same, far faster, given the `order` of an earlier build. That is a heap block, and `out` takes it. */
ScreeResult bvh_build_in_order(const void *items, uint32_t count, BoxOfItem *box_of, uint32_t *order, Bvh *out);

/* Of its heap blocks. */
size_t bvh_bytes(const Bvh *bvh);
void bvh_free(Bvh *bvh);

/* The box of all items. There must be at least one. */
static inline Box bvh_bounds(const Bvh *bvh) {
    return bvh->nodes[bvh->row_starts[bvh->row_count - 1]].box;
}

typedef struct BvhQuery {
    const Bvh *bvh;
    Box box;
    float limit; /* the caller may lower it during traversal */
    bool is_line;
    Vec3 start, inverse; /* the segment's start, and the reciprocal of its direction */
    uint32_t depth;
    struct {
        uint32_t next, end;
    } rows[BVH_MAX_ROWS + 1]; /* the traversal stack, from the root down to the items */
} BvhQuery;

BvhQuery bvh_query(const Bvh *bvh, Box box, float limit);
BvhQuery bvh_query_line(const Bvh *bvh, Vec3 start, Vec3 end);

/* Returns the next item whose box touches the query, or false at the end. The order is deterministic. */
bool bvh_query_next(BvhQuery *search, uint32_t *item);

#endif
