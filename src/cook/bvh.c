/* An implicit BVH. Median splits put the items in the order of spatial_sort, so a node's children are simply the next
 * BVH_ARITY entries of the row below. */
#include "cook/bvh.h"

#include "base/memory.h"
#include "cook/spatial.h"

#include <float.h>

enum {
    JOB_ITEMS = 1 << 14
};

typedef struct Sorting {
    Jobs *jobs;
    Bvh *bvh;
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
        all->points[i] = (SpatialPoint){box_center(all->bvh->box_of(all->bvh->items, i).box), i};
    return SCREE_OK;
}

static ScreeResult sort_part(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    Sorting part = ((const Sorting *)user)[index];
    if (part.count <= BVH_ARITY)
        return SCREE_OK;
    uint32_t at = 1U << (bit_width(part.count - 1) - 1);
    spatial_divide(part.points, part.count, at);
    Sorting halves[] = {{part.jobs, part.bvh, part.points, at},
                        {part.jobs, part.bvh, part.points + at, part.count - at}};
    if (part.count > JOB_ITEMS)
        return jobs_for(part.jobs, 2, sort_part, halves);
    TRY(sort_part(halves, 0, 0));
    return sort_part(halves, 1, 0);
}

ScreeResult bvh_build_in_order(const void *items, uint32_t count, BoxOfItem *box_of, uint32_t *order, Bvh *out) {
    *out = (Bvh){.items = items, .box_of = box_of, .item_count = count};
    out->order = order;
    for (uint32_t width = count; !out->row_count || width > 1; out->row_count++) {
        width = DIVIDE_UP(width, BVH_ARITY);
        out->row_starts[out->row_count + 1] = out->row_starts[out->row_count] + width;
    }
    TRY(ALLOCATE(out->nodes, out->row_starts[out->row_count]));
    for (uint32_t i = 0; i < count; i++) {
        RankedBox own = box_of(items, order[i]), *leaf = &out->nodes[i / BVH_ARITY];
        *leaf = i % BVH_ARITY ? ranked_union(*leaf, own) : own;
    }
    for (uint32_t row = 1; row < out->row_count; row++) {
        const RankedBox *below = out->nodes + out->row_starts[row - 1];
        for (uint32_t i = 0; i < out->row_starts[row] - out->row_starts[row - 1]; i++) {
            RankedBox *node = &out->nodes[out->row_starts[row] + i / BVH_ARITY];
            *node = i % BVH_ARITY ? ranked_union(*node, below[i]) : below[i];
        }
    }
    return SCREE_OK;
}

static ScreeResult sort_items(Sorting *all) {
    TRY(ALLOCATE(all->points, all->count));
    TRY(ALLOCATE(all->bvh->order, all->count));
    TRY(jobs_for(all->jobs, DIVIDE_UP(all->count, JOB_ITEMS), find_centers, all));
    TRY(sort_part(all, 0, 0));
    for (uint32_t i = 0; i < all->count; i++)
        all->bvh->order[i] = all->points[i].id;
    return SCREE_OK;
}

ScreeResult bvh_build(Jobs *jobs, const void *items, uint32_t count, BoxOfItem *box_of, Bvh *out) {
    *out = (Bvh){.items = items, .box_of = box_of};
    if (!count)
        return SCREE_OK;
    Sorting all = {.jobs = jobs, .bvh = out, .count = count};
    ScreeResult result = sort_items(&all);
    free(all.points);
    return result == SCREE_OK ? bvh_build_in_order(items, count, box_of, out->order, out) : result;
}

size_t bvh_bytes(const Bvh *bvh) {
    return bvh->item_count * sizeof *bvh->order + bvh->row_starts[bvh->row_count] * sizeof *bvh->nodes;
}

void bvh_free(Bvh *bvh) {
    free(bvh->order);
    free(bvh->nodes);
    *bvh = (Bvh){0};
}

BvhQuery bvh_query(const Bvh *bvh, Box box, float limit) {
    return (BvhQuery){.bvh = bvh, .box = box, .limit = limit, .rows[0].end = bvh->item_count > 0};
}

/* Returns 0 for an axis that the segment does not move along. The test against its box covers that axis. */
static float inverse_or_zero(float length) {
    return fabsf(length) > FLT_MIN ? 1 / length : 0;
}

BvhQuery bvh_query_line(const Bvh *bvh, Vec3 start, Vec3 end) {
    BvhQuery query = bvh_query(bvh, box_with_point((Box){start, start}, end), INFINITY);
    query.is_line = true;
    query.start = start;
    query.inverse =
        (Vec3){inverse_or_zero(end.x - start.x), inverse_or_zero(end.y - start.y), inverse_or_zero(end.z - start.z)};
    return query;
}

/* Slab test: clips the segment's interval to two planes across one axis. */
static inline void clip_line(float low, float high, float start, float inverse, float *enter, float *leave) {
    float a = (low - start) * inverse, b = (high - start) * inverse, first = MIN(a, b),
          last = inverse == 0 ? 1 : MAX(a, b);
    *enter = MAX(*enter, first);
    *leave = MIN(*leave, last);
}

/* Avoids branches, which would mostly be mispredicted. */
static inline bool overlaps_query(const BvhQuery *query, const RankedBox *ranked) {
    Box a = ranked->box;
    bool touches = (int)boxes_touch(a, query->box) & (ranked->rank <= query->limit);
    if (!query->is_line || !touches)
        return touches;
    float enter = 0, leave = 1;
    clip_line(a.low.x, a.high.x, query->start.x, query->inverse.x, &enter, &leave);
    clip_line(a.low.y, a.high.y, query->start.y, query->inverse.y, &enter, &leave);
    clip_line(a.low.z, a.high.z, query->start.z, query->inverse.z, &enter, &leave);
    return enter <= leave + 16 * FLT_EPSILON;
}

bool bvh_query_next(BvhQuery *query, uint32_t *item) {
    const Bvh *bvh = query->bvh;
    for (;;) {
        uint32_t depth = query->depth;
        if (query->rows[depth].next == query->rows[depth].end) {
            if (!depth)
                return false;
            query->depth--;
            continue;
        }
        uint32_t index = query->rows[depth].next++;
        if (depth == bvh->row_count) {
            *item = bvh->order[index];
            RankedBox own = bvh->box_of(bvh->items, *item);
            if (overlaps_query(query, &own))
                return true;
            continue;
        }
        uint32_t row = bvh->row_count - 1 - depth;
        if (!overlaps_query(query, &bvh->nodes[bvh->row_starts[row] + index]))
            continue;
        uint32_t below = row ? bvh->row_starts[row] - bvh->row_starts[row - 1] : bvh->item_count;
        query->rows[++query->depth].next = index * BVH_ARITY;
        query->rows[query->depth].end = MIN((index + 1) * BVH_ARITY, below);
    }
}
