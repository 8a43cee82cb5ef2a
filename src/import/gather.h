/* The out-of-core gather: fetches the records that batches of indices name, from tables that need not fit in memory.
 *
 * A batch whose indices lie close together reads them at once, in a few runs. One whose indices are scattered would
 * take a read for each, so it is deferred: the requests of many batches go to the spill, each range of the table is
 * read once to answer all of them, and those batches run again. The records are the same either way. */
#ifndef SCREE_IMPORT_GATHER_H
#define SCREE_IMPORT_GATHER_H

#include "import/extent.h"
#include "import/reader.h"

enum {
    GATHER_BYTES_PER_INDEX = 20, /* what a gatherer takes, beside the records */
    GATHER_MAX_RECORD_BYTES = 128
};

typedef Array(uint32_t) Indices;

/* One thread's side of a gather. All zero is one that stands alone, and never defers. */
typedef struct Gatherer {
    uint32_t lane, batch;
    bool is_deferred; /* the batch will run again, so it should make its other requests and then return */
    Indices selected;

    struct Gather *gather;
    uint32_t fetch_count;
    struct GatherRequest *answers, *answers_end; /* when it runs again */
    Array(uint32_t) scratch;
    ByteArray window, records;
} Gatherer;

/* Selects the distinct values among `indices`, in ascending order, and replaces each index by its place among them. */
ScreeResult gather_select(Gatherer *gatherer, uint32_t *indices, size_t count);

/* Selects `count` indices from `first` on. */
ScreeResult gather_select_range(Gatherer *gatherer, uint32_t first, uint32_t count);

/* At least one must be selected. */
static inline uint32_t gather_highest(const Gatherer *gatherer) {
    return gatherer->selected.items[gatherer->selected.count - 1];
}

/* Gives the selected records, which must exist, packed and until the next call; or NULL if the batch is deferred. */
ScreeResult gather_fetch(Gatherer *gatherer, const Table *table, const uint8_t **records);

void gatherer_free(Gatherer *gatherer);

typedef struct GatherDesc {
    const ReadRequest *request;
    uint32_t batch_count;
    uint64_t held_bytes; /* of the working memory, by the caller */
    uint64_t lane_bytes; /* what a batch may take, its gatherer included */
    /* Runs on any thread, once or twice for each batch, and must fetch the same things both times. */
    ScreeResult (*run)(void *user, Gatherer *gatherer);
    void *user;
} GatherDesc;

ScreeResult gather_run(const GatherDesc *desc);

#endif
