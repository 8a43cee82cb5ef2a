/* spatial_sort makes runs compact, so a node is just the next few of the row below it. */
#include "cook/box_tree.h"

#include "base/memory.h"
#include "cook/spatial.h"

#include <float.h>

enum {
    JOB_ITEMS = 1 << 14
};

typedef struct Sorting {
    Jobs *jobs;
    BoxTree *tree;
    SpatialPoint *points;
    uint32_t count;
} Sorting;

static RankedBox ranked_union(RankedBox a, RankedBox b) {
    return (RankedBox){box_union(a.box, b.box), MIN(a.rank, b.rank)};
}

static ScreeResult find_centers(void *user, uint32_t block, uint32_t lane) {
    (void)lane;
    const Sorting *all = user;
    for (uint32_t i = block * JOB_ITEMS; i < MIN((block + 1) * JOB_ITEMS, all->count); i++)
        all->points[i] = (SpatialPoint){box_center(all->tree->box_of(all->tree->items, i).box), i};
    return SCREE_OK;
}

static ScreeResult sort_part(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    Sorting part = ((const Sorting *)user)[index];
    if (part.count <= BOX_TREE_FAN)
        return SCREE_OK;
    uint32_t at = 1U << (bit_width(part.count - 1) - 1);
    spatial_divide(part.points, part.count, at);
    Sorting halves[] = {{part.jobs, part.tree, part.points, at},
                        {part.jobs, part.tree, part.points + at, part.count - at}};
    if (part.count > JOB_ITEMS)
        return jobs_for(part.jobs, 2, sort_part, halves);
    TRY(sort_part(halves, 0, 0));
    return sort_part(halves, 1, 0);
}

static ScreeResult fill_leaves(void *user, uint32_t block, uint32_t lane) {
    (void)lane;
    const Sorting *all = user;
    BoxTree *tree = all->tree;
    for (uint32_t i = block * JOB_ITEMS; i < MIN((block + 1) * JOB_ITEMS, all->count); i++) {
        tree->order[i] = all->points[i].id;
        RankedBox own = tree->box_of(tree->items, tree->order[i]), *leaf = &tree->nodes[i / BOX_TREE_FAN];
        *leaf = i % BOX_TREE_FAN ? ranked_union(*leaf, own) : own;
    }
    return SCREE_OK;
}

static ScreeResult fill_tree(Sorting *all) {
    BoxTree *tree = all->tree;
    for (uint32_t width = all->count; !tree->row_count || width > 1; tree->row_count++) {
        width = DIVIDE_UP(width, BOX_TREE_FAN);
        tree->row_starts[tree->row_count + 1] = tree->row_starts[tree->row_count] + width;
    }
    TRY(ALLOCATE(all->points, all->count));
    TRY(ALLOCATE(tree->order, all->count));
    TRY(ALLOCATE(tree->nodes, tree->row_starts[tree->row_count]));
    TRY(jobs_for(all->jobs, DIVIDE_UP(all->count, JOB_ITEMS), find_centers, all));
    TRY(sort_part(all, 0, 0));
    TRY(jobs_for(all->jobs, DIVIDE_UP(all->count, JOB_ITEMS), fill_leaves, all));
    for (uint32_t row = 1; row < tree->row_count; row++) {
        const RankedBox *below = tree->nodes + tree->row_starts[row - 1];
        for (uint32_t i = 0; i < tree->row_starts[row] - tree->row_starts[row - 1]; i++) {
            RankedBox *node = &tree->nodes[tree->row_starts[row] + i / BOX_TREE_FAN];
            *node = i % BOX_TREE_FAN ? ranked_union(*node, below[i]) : below[i];
        }
    }
    return SCREE_OK;
}

ScreeResult box_tree_build(Jobs *jobs, const void *items, uint32_t count, BoxOfItem *box_of, BoxTree *out) {
    *out = (BoxTree){.items = items, .box_of = box_of, .item_count = count};
    Sorting all = {.jobs = jobs, .tree = out, .count = count};
    ScreeResult result = count ? fill_tree(&all) : SCREE_OK;
    free(all.points);
    return result;
}

void box_tree_free(BoxTree *tree) {
    free(tree->order);
    free(tree->nodes);
    *tree = (BoxTree){0};
}

RankedBox box_in_array(const void *items, uint32_t item) {
    return ((const RankedBox *)items)[item];
}

BoxSearch box_search(const BoxTree *tree, Box box, float limit) {
    return (BoxSearch){.tree = tree, .box = box, .limit = limit, .rows[0].end = tree->item_count > 0};
}

/* 0 stands for an axis that the line does not move along, where its box decides. */
static float inverse_or_zero(float length) {
    return fabsf(length) > FLT_MIN ? 1 / length : 0;
}

BoxSearch box_search_line(const BoxTree *tree, Vec3 start, Vec3 end) {
    BoxSearch search = box_search(tree, box_with_point((Box){start, start}, end), INFINITY);
    search.is_line = true;
    search.start = start;
    search.inverse =
        (Vec3){inverse_or_zero(end.x - start.x), inverse_or_zero(end.y - start.y), inverse_or_zero(end.z - start.z)};
    return search;
}

/* Where the line is between two planes across one axis. */
static inline void clip_line(float low, float high, float start, float inverse, float *enter, float *leave) {
    float a = (low - start) * inverse, b = (high - start) * inverse, first = MIN(a, b),
          last = inverse == 0 ? 1 : MAX(a, b);
    *enter = MAX(*enter, first);
    *leave = MIN(*leave, last);
}

/* Without branches, which would mostly be guessed wrong. */
static inline bool is_sought(const BoxSearch *search, const RankedBox *ranked) {
    Box a = ranked->box, b = search->box;
    bool touches = (a.low.x <= b.high.x) & (b.low.x <= a.high.x) & (a.low.y <= b.high.y) & (b.low.y <= a.high.y) &
                   (a.low.z <= b.high.z) & (b.low.z <= a.high.z) & (ranked->rank <= search->limit);
    if (!search->is_line || !touches)
        return touches;
    float enter = 0, leave = 1;
    clip_line(a.low.x, a.high.x, search->start.x, search->inverse.x, &enter, &leave);
    clip_line(a.low.y, a.high.y, search->start.y, search->inverse.y, &enter, &leave);
    clip_line(a.low.z, a.high.z, search->start.z, search->inverse.z, &enter, &leave);
    return enter <= leave + 16 * FLT_EPSILON;
}

bool box_search_next(BoxSearch *search, uint32_t *item) {
    const BoxTree *tree = search->tree;
    for (;;) {
        uint32_t depth = search->depth;
        if (search->rows[depth].next == search->rows[depth].end) {
            if (!depth)
                return false;
            search->depth--;
            continue;
        }
        uint32_t index = search->rows[depth].next++;
        if (depth == tree->row_count) {
            *item = tree->order[index];
            RankedBox own = tree->box_of(tree->items, *item);
            if (is_sought(search, &own))
                return true;
            continue;
        }
        uint32_t row = tree->row_count - 1 - depth;
        if (!is_sought(search, &tree->nodes[tree->row_starts[row] + index]))
            continue;
        uint32_t below = row ? tree->row_starts[row] - tree->row_starts[row - 1] : tree->item_count;
        search->rows[++search->depth].next = index * BOX_TREE_FAN;
        search->rows[search->depth].end = MIN((index + 1) * BOX_TREE_FAN, below);
    }
}
