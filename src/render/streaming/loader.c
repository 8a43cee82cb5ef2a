#include "render/streaming/loader.h"

#include "base/thread.h"

enum {
    MAX_THREADS = 12
};

struct Loader {
    Lock *lock;
    LoadQueue waiting, finished;
    uint32_t running;
    bool stopping;
    Thread *threads[MAX_THREADS];
};

void load_queue_push(LoadQueue *queue, PageLoad *load) {
    load->next = NULL;
    load_queue_move(queue, &(LoadQueue){load, load, 1});
}

PageLoad *load_queue_pop(LoadQueue *queue) {
    PageLoad *load = queue->first;
    if (load)
        *queue = load->next ? (LoadQueue){load->next, queue->last, queue->count - 1} : (LoadQueue){0};
    return load;
}

void load_queue_move(LoadQueue *to, LoadQueue *from) {
    if (!from->first)
        return;
    *(to->last ? &to->last->next : &to->first) = from->first;
    to->last = from->last;
    to->count += from->count;
    *from = (LoadQueue){0};
}

void load_queue_free(LoadQueue *queue) {
    while (queue->first)
        free(load_queue_pop(queue));
}

static void loader_main(void *user) {
    Loader *loader = user;
    lock_acquire(loader->lock);
    while (!loader->stopping) {
        PageLoad *load = load_queue_pop(&loader->waiting);
        if (!load) {
            lock_wait(loader->lock);
            continue;
        }
        loader->running++;
        lock_release(loader->lock);
        load->failure.result = SCREE_OK;
        error_keep(&load->failure, asset_page_load(load->asset, load->number, load->words));
        lock_acquire(loader->lock);
        load_queue_push(&loader->finished, load);
        if (--loader->running == 0 && !loader->waiting.count)
            lock_wake_all(loader->lock);
    }
    lock_release(loader->lock);
}

ScreeResult loader_create(Loader **out) {
    TRY(ALLOCATE(*out, 1));
    uint32_t cores = core_count(), threads = CLAMP(cores - cores / 4, 2, MAX_THREADS);
    ScreeResult result = lock_create(&(*out)->lock);
    for (uint32_t i = 0; i < threads && result == SCREE_OK; i++)
        result = thread_start(loader_main, *out, &(*out)->threads[i]);
    if (result != SCREE_OK) {
        loader_destroy(*out);
        *out = NULL;
    }
    return result;
}

void loader_destroy(Loader *loader) {
    if (!loader)
        return;
    if (loader->lock) {
        lock_acquire(loader->lock);
        loader->stopping = true;
        lock_wake_all(loader->lock);
        lock_release(loader->lock);
    }
    for (int i = 0; i < MAX_THREADS; i++)
        thread_join(loader->threads[i]);
    load_queue_free(&loader->waiting);
    load_queue_free(&loader->finished);
    lock_destroy(loader->lock);
    free(loader);
}

void loader_start(Loader *loader, LoadQueue *loads) {
    if (!loads->count)
        return;
    lock_acquire(loader->lock);
    load_queue_move(&loader->waiting, loads);
    lock_wake_all(loader->lock);
    lock_release(loader->lock);
}

void loader_finish(Loader *loader, bool wait, LoadQueue *done) {
    lock_acquire(loader->lock);
    while (wait && (loader->running || loader->waiting.count))
        lock_wait(loader->lock);
    load_queue_move(done, &loader->finished);
    lock_release(loader->lock);
}
