#include "import/normal_sums.h"

#include "base/bulk.h"

#include <string.h>

enum {
    SLICE_SUMS = 4096
};

/* How far a blob has been done. */
typedef struct Cursor {
    uint32_t position;
    uint32_t next_vertex; /* at that position, or less; UINT32_MAX at the end */
} Cursor;

typedef struct Range {
    const NormalSumsDesc *desc;
    Cursor *cursors; /* by blob */
    NormalSum *slice;
    Bulk memory;
    LinkedNormalSum *totals; /* one for each vertex, for the first group that uses it, and then those of the others */
    uint32_t first, count, total_count;
} Range;

/* NULL if the vertex has too many groups. */
static NormalSum *find_total(Range *range, const NormalSum *sum) {
    LinkedNormalSum *total = &range->totals[sum->vertex - range->first];
    uint32_t max_groups = MIN(range->desc->group_count, NORMAL_SUMS_MAX_GROUPS);
    for (uint32_t groups = 1; total->sum.group && total->sum.group != sum->group; groups++) {
        if (groups >= max_groups)
            return NULL;
        if (!total->next) {
            total->next = range->total_count++;
            range->totals[total->next] = (LinkedNormalSum){0};
        }
        total = &range->totals[total->next];
    }
    total->sum.vertex = sum->vertex;
    total->sum.group = sum->group;
    return &total->sum;
}

/* Adds a blob's sums in the range to the totals, or replaces them by those and advances its cursor. */
static ScreeResult sweep_blob(Range *range, size_t index, bool replaces) {
    const Spill *spill = range->desc->request->workspace->scratch;
    Blob blob = range->desc->blobs[index];
    Cursor cursor = range->cursors[index];
    uint32_t sum_count = (uint32_t)(blob.size / sizeof(NormalSum)), end = range->first + range->count;
    size_t expected = (uint64_t)sum_count * range->count / range->desc->vertex_count;
    for (size_t slice = expected + expected / 8 + 64; cursor.next_vertex < end; slice *= 2) {
        slice = MIN(slice, SLICE_SUMS);
        size_t count = MIN(slice, sum_count - cursor.position), taken = 0;
        uint64_t offset = cursor.position * sizeof(NormalSum);
        TRY(spill_read(spill, blob, offset, range->slice, count * sizeof(NormalSum)));
        for (; taken < count && range->slice[taken].vertex < end; taken++) {
            NormalSum *sum = &range->slice[taken], *total = find_total(range, sum);
            if (total && replaces) {
                *sum = *total;
            } else if (total) {
                total->sum = vec3_add(total->sum, sum->sum);
                total->weight += sum->weight;
            }
        }
        if (replaces)
            TRY(spill_write(spill, blob, offset, range->slice, taken * sizeof(NormalSum)));
        cursor.position += (uint32_t)taken;
        if (cursor.position == sum_count)
            cursor.next_vertex = UINT32_MAX;
        else if (taken < count)
            cursor.next_vertex = range->slice[taken].vertex;
        TRY(reader_advance(range->desc->request, count * sizeof(NormalSum)));
    }
    if (replaces)
        range->cursors[index] = cursor;
    return SCREE_OK;
}

static ScreeResult sweep_ranges(Range *range) {
    const NormalSumsDesc *desc = range->desc;
    size_t vertex_bytes = CLAMP(desc->group_count, 1, NORMAL_SUMS_MAX_GROUPS) * sizeof *range->totals;
    uint64_t capacity = CLAMP(desc->request->workspace->working_bytes / 3 / vertex_bytes, 1, desc->vertex_count);
    TRY(ALLOCATE(range->cursors, desc->blob_count));
    TRY(ALLOCATE(range->slice, SLICE_SUMS));
    capacity = MIN(capacity, UINT32_MAX / NORMAL_SUMS_MAX_GROUPS);
    TRY(bulk_allocate(capacity * vertex_bytes, &range->memory));
    range->totals = (LinkedNormalSum *)range->memory.bytes;
    for (; range->first < desc->vertex_count; range->first += range->count) {
        range->count = range->total_count = (uint32_t)MIN(capacity, desc->vertex_count - range->first);
        memset(range->totals, 0, range->count * sizeof *range->totals);
        for (size_t i = 0; i < desc->blob_count; i++)
            TRY(sweep_blob(range, i, false));
        for (size_t i = 0; i < desc->blob_count; i++)
            TRY(sweep_blob(range, i, true));
    }
    return SCREE_OK;
}

ScreeResult normal_sums_total(const NormalSumsDesc *desc) {
    Range range = {.desc = desc};
    ScreeResult result = sweep_ranges(&range);
    free(range.cursors);
    free(range.slice);
    bulk_free(range.memory);
    return result;
}
