/* A file system lets one thread at a time extend a file. So the caller does nothing but large writes, while workers
 * read and verify the pages of the next. */
#include "asset/page_data.h"

#include "asset/page_records.h"
#include "base/jobs.h"

enum {
    BATCH_BYTES = 2 << 20, /* a batch ends with the page that passes this */
    BATCH_PAGES = 256,
    MAX_THREADS = 4,
    MIN_PARALLEL_PAGES = 1024,
};

typedef struct PageBatch {
    const ScreeAsset *asset;
    uint32_t first, count;
    uint32_t offsets[BATCH_PAGES];
    ByteArray bytes;
} PageBatch;

static ScreeResult plan_batch(PageBatch *batch, uint32_t first) {
    uint32_t size = 0, max_count = MIN(asset_page_count(batch->asset) - first, BATCH_PAGES);
    batch->first = first;
    for (batch->count = 0; batch->count < max_count && size < BATCH_BYTES; batch->count++) {
        batch->offsets[batch->count] = size;
        size += asset_page(batch->asset, first + batch->count)->stored_bytes;
    }
    TRY(ARRAY_RESERVE(batch->bytes, size));
    batch->bytes.count = size;
    return SCREE_OK;
}

static ScreeResult read_page(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    const PageBatch *batch = user;
    return asset_page_read_into(batch->asset, batch->first + index, batch->bytes.items + batch->offsets[index]);
}

static ScreeResult write_batches(PageBatch batches[2], Jobs *jobs, FileWriter *writer, SaveProgress progress) {
    for (uint32_t turn = 0;; turn++) {
        PageBatch *ready = &batches[turn % 2], *next = &batches[(turn + 1) % 2];
        TRY(plan_batch(next, ready->first + ready->count));
        if (!next->count)
            return file_writer_append(writer, ready->bytes.items, ready->bytes.count);
        TRY(progress.report(progress.user, (double)ready->first / asset_page_count(ready->asset)));
        JobLoop loop;
        jobs_start(jobs, JOB_BLOCKING, &loop, next->count, read_page, next);
        ScreeResult written = file_writer_append(writer, ready->bytes.items, ready->bytes.count);
        if (written != SCREE_OK) {
            jobs_cancel(jobs, &loop);
            return written;
        }
        TRY(jobs_finish(jobs, &loop));
    }
}

ScreeResult page_data_write(const ScreeAsset *asset, FileWriter *writer, const ScreeCookDesc *desc,
                            SaveProgress progress) {
    Jobs *jobs = NULL;
    if (asset_page_count(asset) < MIN_PARALLEL_PAGES)
        TRY(jobs_create(1, &jobs));
    else
        TRY(jobs_share_or_create(desc ? desc->jobs : NULL,
                                 desc && desc->threads ? MIN(desc->threads, MAX_THREADS) : MAX_THREADS, &jobs));
    PageBatch batches[2] = {{.asset = asset}, {.asset = asset}};
    ScreeResult result = write_batches(batches, jobs, writer, progress);
    free(batches[0].bytes.items);
    free(batches[1].bytes.items);
    jobs_destroy(jobs);
    return result;
}
