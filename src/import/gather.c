#include "import/gather.h"

#include "base/bulk.h"
#include "base/thread.h"

#include <string.h>

enum {
    RADIX_BITS = 11,
    READ_COST_BYTES = 4096,    /* starting a read takes about as long as copying this much */
    DEFERRAL_COST_BYTES = 256, /* and likewise deferring one record */
    WINDOW_BYTES = 1 << 17,
    PIECE_BYTES = 1 << 20, /* of a range, for one thread to read */
    /* Each round reads a table at most once, and keeps its requests and their answers in the spill. */
    ROUND_BATCHES = 4096,
    RANGE_SHARE = 3, /* a range of a table takes this fraction of the free working memory */
};

/* A deferred fetch. */
typedef struct GatherRequest {
    Table table;
    uint32_t batch, fetch;
    uint64_t direct_cost;
    Blob indices, records; /* the records are empty if it is to be read directly after all */
    uint32_t count, answered;
    uint32_t next_index; /* the first that is not answered, or UINT32_MAX */
} GatherRequest;

typedef struct Gather {
    const GatherDesc *desc;
    Workspace *workspace;
    Lock *lock;
    Gatherer *gatherers;
    uint32_t lane_count, first_batch;
    uint64_t range_bytes;
    Array(GatherRequest) requests;
} Gather;

/* ---- Selecting ---- */

/* For indices within a span that is not much larger than their count. */
static void select_by_map(Gatherer *gatherer, uint32_t *indices, size_t count, uint32_t lowest, size_t span) {
    uint32_t *places = memset(gatherer->scratch.items, 0, span * sizeof *places), *selected = gatherer->selected.items;
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++)
        places[indices[i] - lowest] = 1;
    for (size_t i = 0; i < span; i++) {
        uint32_t is_used = places[i];
        selected[found] = lowest + (uint32_t)i;
        places[i] = found;
        found += is_used;
    }
    for (size_t i = 0; i < count; i++)
        indices[i] = places[indices[i] - lowest];
    gatherer->selected.count = found;
}

/* An LSD radix sort of pairs of an index and its position. */
static void select_by_sort(Gatherer *gatherer, uint32_t *indices, size_t count, uint32_t lowest, uint32_t key_bits) {
    typedef struct Pair {
        uint32_t key, position;
    } Pair;
    const uint32_t mask = (1U << RADIX_BITS) - 1;
    Pair *pairs = (Pair *)gatherer->scratch.items, *sorted = pairs + count;
    for (size_t i = 0; i < count; i++)
        pairs[i] = (Pair){indices[i] - lowest, (uint32_t)i};
    for (uint32_t shift = 0; shift < key_bits; shift += RADIX_BITS) {
        uint32_t starts[(1 << RADIX_BITS) + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(pairs[i].key >> shift & mask) + 1]++;
        for (uint32_t digit = 1; digit <= mask; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            sorted[starts[pairs[i].key >> shift & mask]++] = pairs[i];
        Pair *unsorted = pairs;
        pairs = sorted;
        sorted = unsorted;
    }
    uint32_t last = 0;
    for (size_t i = 0; i < count; i++) {
        last += i && pairs[i].key != pairs[i - 1].key;
        gatherer->selected.items[last] = lowest + pairs[i].key;
        indices[pairs[i].position] = last;
    }
    gatherer->selected.count = last + 1;
}

ScreeResult gather_select(Gatherer *gatherer, uint32_t *indices, size_t count) {
    gatherer->selected.count = 0;
    if (!count)
        return SCREE_OK;
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (size_t i = 0; i < count; i++) {
        lowest = MIN(lowest, indices[i]);
        highest = MAX(highest, indices[i]);
    }
    size_t span = (size_t)(highest - lowest) + 1;
    TRY(ARRAY_RESERVE(gatherer->selected, MIN(span, count)));
    TRY(ARRAY_RESERVE(gatherer->scratch, MIN(span, 4 * count)));
    if (span <= 4 * count)
        select_by_map(gatherer, indices, count, lowest, span);
    else
        select_by_sort(gatherer, indices, count, lowest, bit_width(highest - lowest));
    return SCREE_OK;
}

ScreeResult gather_select_range(Gatherer *gatherer, uint32_t first, uint32_t count) {
    TRY(ARRAY_RESERVE(gatherer->selected, count));
    for (uint32_t i = 0; i < count; i++)
        gatherer->selected.items[i] = first + i;
    gatherer->selected.count = count;
    return SCREE_OK;
}

/* ---- Reading at once ---- */

/* Copies records from `bytes`, which begins with record `first`. */
static inline void copy_sized(const Table *table, size_t size, const uint8_t *bytes, uint32_t first,
                              const uint32_t *indices, size_t count, uint8_t *out) {
    size_t stride = table->stride;
    for (size_t i = 0; i < count; i++)
        memcpy(out + i * size, bytes + (indices[i] - first) * stride, size);
}

static void copy_records(const Table *table, const uint8_t *bytes, uint32_t first, const uint32_t *indices,
                         size_t count, uint8_t *out) {
    if (table->record_bytes == sizeof(Vec3)) /* a constant size saves a call for each */
        copy_sized(table, sizeof(Vec3), bytes, first, indices, count, out);
    else
        copy_sized(table, table->record_bytes, bytes, first, indices, count, out);
}

static ScreeResult read_directly(Gatherer *gatherer, const Table *table) {
    const uint32_t *indices = gatherer->selected.items;
    size_t count = gatherer->selected.count;
    uint64_t stride = MAX(table->stride, 1), max_gap = MAX(READ_COST_BYTES / stride, 1);
    uint64_t max_length = WINDOW_BYTES / stride;
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (end = first + 1; end < count; end++)
            if (indices[end] - indices[end - 1] > max_gap || indices[end] - indices[first] >= max_length)
                break;
        uint32_t length = indices[end - 1] - indices[first] + 1;
        uint8_t *out = gatherer->records.items + first * table->record_bytes;
        if (length == end - first && table->stride == table->record_bytes) {
            TRY(table_read(table, indices[first], length, out));
            continue;
        }
        TRY(ARRAY_RESERVE(gatherer->window, table_span(table, length)));
        TRY(table_read(table, indices[first], length, gatherer->window.items));
        copy_records(table, gatherer->window.items, indices[first], &indices[first], end - first, out);
    }
    return SCREE_OK;
}

/* What read_directly would cost, in bytes copied; or 0 if deferring could not be better. With little working memory
 * the system's file cache is likely to be small too, and scattered reads would wait for the disk. */
static uint64_t cost_if_scattered(const Gatherer *gatherer, const Table *table) {
    const uint32_t *indices = gatherer->selected.items;
    size_t count = gatherer->selected.count;
    uint64_t allowed = MIN(DEFERRAL_COST_BYTES * count, gatherer->gather->workspace->working_bytes / 4);
    allowed = MAX(allowed, WINDOW_BYTES / 2 + 2 * count * MIN(table->stride, READ_COST_BYTES));
    if ((indices[count - 1] - indices[0]) * table->stride <= allowed)
        return 0;
    uint64_t cost = 0;
    for (size_t i = 1; i < count; i++)
        cost += MIN((indices[i] - indices[i - 1]) * table->stride, READ_COST_BYTES);
    return cost > allowed ? cost : 0;
}

/* ---- Deferring ---- */

static ScreeResult defer(Gatherer *gatherer, const Table *table, uint32_t fetch, uint64_t cost) {
    Gather *gather = gatherer->gather;
    const Indices *selected = &gatherer->selected;
    GatherRequest request = {.table = *table,
                             .batch = gatherer->batch,
                             .fetch = fetch,
                             .direct_cost = cost,
                             .count = (uint32_t)selected->count,
                             .next_index = *selected->items};
    gatherer->is_deferred = true;
    TRY(spill_put(gather->workspace->scratch, selected->items, selected->count * sizeof(uint32_t), &request.indices));
    lock_acquire(gather->lock);
    ScreeResult result = ARRAY_PUSH(gather->requests, request);
    lock_release(gather->lock);
    if (result != SCREE_OK)
        spill_drop(gather->workspace->scratch, &request.indices);
    return result;
}

static ScreeResult take_answer(Gatherer *gatherer, const Table *table) {
    Spill *spill = gatherer->gather->workspace->scratch;
    Blob *records = &gatherer->answers++->records;
    if (!records->size)
        return read_directly(gatherer, table);
    TRY(spill_read(spill, *records, 0, gatherer->records.items, records->size));
    spill_drop(spill, records);
    return SCREE_OK;
}

ScreeResult gather_fetch(Gatherer *gatherer, const Table *table, const uint8_t **records) {
    uint32_t fetch = gatherer->fetch_count++;
    *records = NULL;
    bool may_defer = gatherer->gather && !gatherer->answers && gatherer->selected.count;
    uint64_t cost = may_defer ? cost_if_scattered(gatherer, table) : 0;
    if (cost)
        return defer(gatherer, table, fetch, cost);
    if (gatherer->is_deferred)
        return SCREE_OK;
    TRY(ARRAY_RESERVE(gatherer->records, MAX(gatherer->selected.count, 1) * table->record_bytes));
    *records = gatherer->records.items;
    bool runs_again = gatherer->gather && gatherer->answers;
    bool is_answered = runs_again && gatherer->answers < gatherer->answers_end && gatherer->answers->fetch == fetch;
    return is_answered ? take_answer(gatherer, table) : read_directly(gatherer, table);
}

void gatherer_free(Gatherer *gatherer) {
    free(gatherer->selected.items);
    free(gatherer->scratch.items);
    free(gatherer->window.items);
    free(gatherer->records.items);
}

/* ---- Answering ---- */

/* The requests for one table, and the range of it that is in memory. */
typedef struct Range {
    Gather *gather;
    GatherRequest *requests;
    uint32_t request_count;
    const Table *table;
    uint32_t first, count;
    Bulk memory;
} Range;

static ScreeResult read_piece(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    const Range *range = user;
    uint64_t start = (uint64_t)index * PIECE_BYTES;
    size_t size = MIN(table_span(range->table, range->count) - start, PIECE_BYTES);
    TRY(reader_advance(range->gather->desc->request, size));
    return extent_read(&range->table->extent, range->first * range->table->stride + start, range->memory.bytes + start,
                       size);
}

static ScreeResult answer_from_range(void *user, uint32_t index, uint32_t lane) {
    const Range *range = user;
    GatherRequest *request = &range->requests[index];
    Gatherer *gatherer = &range->gather->gatherers[lane];
    const Spill *spill = range->gather->workspace->scratch;
    size_t record_bytes = range->table->record_bytes;
    /* A little more than a uniform spread would need, so that one read usually passes the range's end. */
    size_t expected = (uint64_t)request->count * range->count / range->table->count;
    size_t slice = MIN(expected + expected / 8 + 64, WINDOW_BYTES / record_bytes);
    TRY(ARRAY_RESERVE(gatherer->scratch, slice));
    TRY(ARRAY_RESERVE(gatherer->window, slice * record_bytes));
    uint32_t *indices = gatherer->scratch.items, end = range->first + range->count;
    while (request->next_index < end) {
        size_t count = MIN(slice, request->count - request->answered), taken = 0;
        TRY(spill_read(spill, request->indices, request->answered * sizeof *indices, indices, count * sizeof *indices));
        while (taken < count && indices[taken] < end)
            taken++;
        copy_records(range->table, range->memory.bytes, range->first, indices, taken, gatherer->window.items);
        TRY(spill_write(spill, request->records, request->answered * record_bytes, gatherer->window.items,
                        taken * record_bytes));
        request->answered += (uint32_t)taken;
        if (request->answered == request->count)
            request->next_index = UINT32_MAX;
        else if (taken < count)
            request->next_index = indices[taken];
    }
    return SCREE_OK;
}

static ScreeResult answer_requests(Range *range) {
    const Gather *gather = range->gather;
    const Table *table = range->table;
    GatherRequest *end = range->requests + range->request_count;
    uint64_t direct_cost = 0;
    for (const GatherRequest *request = range->requests; request < end; request++)
        direct_cost += request->direct_cost;
    if (direct_cost <= table_span(table, table->count))
        return SCREE_OK; /* too few to pay for reading the table */
    for (GatherRequest *request = range->requests; request < end; request++)
        TRY(spill_reserve(gather->workspace->scratch, (size_t)request->count * table->record_bytes, &request->records));
    uint32_t capacity = (uint32_t)CLAMP(gather->range_bytes / table->stride, 1, table->count);
    TRY(bulk_allocate(table_span(table, capacity), &range->memory));
    for (;;) {
        range->first = UINT32_MAX;
        for (const GatherRequest *request = range->requests; request < end; request++)
            range->first = MIN(range->first, request->next_index);
        if (range->first == UINT32_MAX)
            return SCREE_OK;
        range->count = MIN(capacity, table->count - range->first);
        uint32_t piece_count = (uint32_t)DIVIDE_UP(table_span(table, range->count), PIECE_BYTES);
        TRY(jobs_for(gather->workspace->jobs, piece_count, read_piece, range));
        TRY(jobs_for_lanes(gather->workspace->jobs, gather->lane_count, range->request_count, answer_from_range,
                           range));
    }
}

static int compare_tables(const void *a, const void *b) {
    return memcmp(&((const GatherRequest *)a)->table, &((const GatherRequest *)b)->table, sizeof(Table));
}

static int compare_fetches(const void *left, const void *right) {
    const GatherRequest *a = left, *b = right;
    return a->batch != b->batch ? (a->batch > b->batch) - (a->batch < b->batch) : (int)a->fetch - (int)b->fetch;
}

static ScreeResult answer_all(Gather *gather) {
    GatherRequest *requests = gather->requests.items;
    size_t count = gather->requests.count;
    qsort(requests, count, sizeof *requests, compare_tables);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !compare_tables(&requests[first], &requests[end]))
            end++;
        Range range = {.gather = gather,
                       .requests = &requests[first],
                       .request_count = (uint32_t)(end - first),
                       .table = &requests[first].table};
        ScreeResult result = answer_requests(&range);
        bulk_free(range.memory);
        TRY(result);
        for (size_t i = first; i < end; i++)
            spill_drop(gather->workspace->scratch, &requests[i].indices);
    }
    qsort(requests, count, sizeof *requests, compare_fetches);
    return SCREE_OK;
}

/* ---- Running batches ---- */

static ScreeResult run_batch(const Gather *gather, uint32_t lane, uint32_t batch, GatherRequest *answers,
                             GatherRequest *answers_end) {
    Gatherer *gatherer = &gather->gatherers[lane];
    gatherer->batch = batch;
    gatherer->is_deferred = false;
    gatherer->fetch_count = 0;
    gatherer->answers = answers;
    gatherer->answers_end = answers_end;
    TRY(gather->desc->run(gather->desc->user, gatherer));
    return reader_advance(gather->desc->request, gatherer->selected.count * sizeof(Vec3));
}

static ScreeResult run_first(void *user, uint32_t index, uint32_t lane) {
    const Gather *gather = user;
    return run_batch(gather, lane, gather->first_batch + index, NULL, NULL);
}

/* Called for each request. A batch's first one runs it. */
static ScreeResult run_again(void *user, uint32_t index, uint32_t lane) {
    const Gather *gather = user;
    GatherRequest *first = &gather->requests.items[index], *end = first;
    if (index && first[-1].batch == first->batch)
        return SCREE_OK;
    while (end < gather->requests.items + gather->requests.count && end->batch == first->batch)
        end++;
    return run_batch(gather, lane, first->batch, first, end);
}

static ScreeResult run_round(Gather *gather, uint32_t batch_count) {
    Jobs *jobs = gather->workspace->jobs;
    TRY(jobs_for_lanes(jobs, gather->lane_count, batch_count, run_first, gather));
    if (!gather->requests.count)
        return SCREE_OK;
    TRY(answer_all(gather));
    TRY(jobs_for_lanes(jobs, gather->lane_count, (uint32_t)gather->requests.count, run_again, gather));
    gather->requests.count = 0;
    return SCREE_OK;
}

static ScreeResult run_rounds(Gather *gather) {
    TRY(lock_create(&gather->lock));
    TRY(ALLOCATE(gather->gatherers, gather->lane_count));
    for (uint32_t lane = 0; lane < gather->lane_count; lane++)
        gather->gatherers[lane] = (Gatherer){.lane = lane, .gather = gather};
    for (uint32_t count = 0; gather->first_batch < gather->desc->batch_count; gather->first_batch += count) {
        count = MIN(gather->desc->batch_count - gather->first_batch, ROUND_BATCHES);
        TRY(run_round(gather, count));
    }
    return SCREE_OK;
}

ScreeResult gather_run(const GatherDesc *desc) {
    Workspace *workspace = desc->request->workspace;
    uint64_t free_bytes = workspace->working_bytes - MIN(desc->held_bytes, workspace->working_bytes);
    uint64_t range_bytes = MIN(free_bytes / RANGE_SHARE, free_bytes - MIN(desc->lane_bytes, free_bytes));
    Gather gather = {.desc = desc, .workspace = workspace, .range_bytes = MAX(range_bytes, WINDOW_BYTES)};
    gather.lane_count = workspace_lanes(workspace, desc->held_bytes + range_bytes, desc->lane_bytes + WINDOW_BYTES);
    ScreeResult result = run_rounds(&gather);
    for (size_t i = 0; i < gather.requests.count; i++) {
        spill_drop(workspace->scratch, &gather.requests.items[i].indices);
        spill_drop(workspace->scratch, &gather.requests.items[i].records);
    }
    for (uint32_t lane = 0; gather.gatherers && lane < gather.lane_count; lane++)
        gatherer_free(&gather.gatherers[lane]);
    free(gather.gatherers);
    free(gather.requests.items);
    lock_destroy(gather.lock);
    return result;
}
