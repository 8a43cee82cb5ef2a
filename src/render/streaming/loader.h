/* Reads and decompresses pages, or reads their records, on the job system. One thread starts the loads and takes the
 * results. */
#ifndef SCREE_RENDER_STREAMING_LOADER_H
#define SCREE_RENDER_STREAMING_LOADER_H

#include "asset/asset.h"
#include "base/jobs.h"

typedef struct PageLoad {
    struct PageLoad *next;
    const ScreeAsset *asset;
    uint32_t number; /* in the asset */
    uint32_t page;   /* in the scene */
    bool is_record;  /* only the block of records that has the page's */
    JobLoop job;     /* holds the load's error, if any */
    uint32_t words[PAGE_WORDS];
} PageLoad;

/* First in, first out. All zero is empty. */
typedef struct LoadQueue {
    PageLoad *first, *last;
    uint32_t count;
} LoadQueue;

void load_queue_push(LoadQueue *queue, PageLoad *load);
/* NULL if it is empty. */
PageLoad *load_queue_pop(LoadQueue *queue);
/* Leaves `from` empty. */
void load_queue_move(LoadQueue *to, LoadQueue *from);
void load_queue_free(LoadQueue *queue);

/* Set the jobs, and leave the rest zero. */
typedef struct Loader {
    Jobs *jobs;
    LoadQueue started;
} Loader;

void loader_free(Loader *loader);

/* Takes the loads, and starts them in order. */
void loader_start(Loader *loader, LoadQueue *loads);

/* Adds the finished loads to `done`; with `wait`, all that were started. */
void loader_finish(Loader *loader, bool wait, LoadQueue *done);

#endif
