/* A bounding volume tree over numbered items, for finding those near a box or a line. */
#ifndef SCREE_COOK_BOX_TREE_H
#define SCREE_COOK_BOX_TREE_H

#include "base/jobs.h"
#include "cook/bounds.h"

enum {
    BOX_TREE_FAN = 4, /* items in a leaf, and children of any other node */
    BOX_TREE_MAX_ROWS = 17,
};

/* A search passes over what has a rank above its limit. */
typedef struct RankedBox {
    Box box;
    float rank;
} RankedBox;

typedef RankedBox BoxOfItem(const void *items, uint32_t item);

/* All zero is empty. It keeps no box for each item, but asks `box_of` again. */
typedef struct BoxTree {
    const void *items;
    BoxOfItem *box_of;
    uint32_t item_count, row_count;
    uint32_t *order; /* the items, with neighbours in space side by side */
    RankedBox *nodes;
    uint32_t row_starts[BOX_TREE_MAX_ROWS + 1]; /* the leaves come first */
} BoxTree;

/* `out` needs freeing even after a failure. */
ScreeResult box_tree_build(Jobs *jobs, const void *items, uint32_t count, BoxOfItem *box_of, BoxTree *out);
void box_tree_free(BoxTree *tree);

/* Around all items, of which there must be one. */
static inline Box box_tree_bounds(const BoxTree *tree) {
    return tree->nodes[tree->row_starts[tree->row_count - 1]].box;
}

/* A BoxOfItem for an array of RankedBox. */
RankedBox box_in_array(const void *items, uint32_t item);

typedef struct BoxSearch {
    const BoxTree *tree;
    Box box;
    float limit; /* may be lowered on the way */
    bool is_line;
    Vec3 start, inverse; /* of a line, and of its direction */
    uint32_t depth;
    struct {
        uint32_t next, end;
    } rows[BOX_TREE_MAX_ROWS + 1]; /* from the root down to the items */
} BoxSearch;

BoxSearch box_search(const BoxTree *tree, Box box, float limit);
BoxSearch box_search_line(const BoxTree *tree, Vec3 start, Vec3 end);

/* Gives the items whose boxes touch what is sought, always in the same order. */
bool box_search_next(BoxSearch *search, uint32_t *item);

#endif
