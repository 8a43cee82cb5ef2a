#include "render/streaming/loader.h"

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

static ScreeResult load_page(void *user, uint32_t index, uint32_t lane) {
    (void)index, (void)lane;
    PageLoad *load = user;
    if (load->is_record)
        return asset_page_find(load->asset, load->number, &(const AssetPage *){NULL});
    return asset_page_load(load->asset, load->number, load->words);
}

void loader_free(Loader *loader) {
    for (PageLoad *load = loader->started.first; load; load = load->next)
        jobs_cancel(loader->jobs, &load->job);
    load_queue_free(&loader->started);
}

void loader_start(Loader *loader, LoadQueue *loads) {
    for (PageLoad *load = loads->first; load; load = load->next)
        jobs_start(loader->jobs, JOB_STREAMING, &load->job, 1, load_page, load);
    load_queue_move(&loader->started, loads);
}

void loader_finish(Loader *loader, bool wait, LoadQueue *done) {
    for (uint32_t left = loader->started.count; left > 0; left--) {
        PageLoad *load = load_queue_pop(&loader->started);
        bool is_done = wait || jobs_poll(loader->jobs, &load->job);
        if (is_done)
            jobs_finish(loader->jobs, &load->job);
        load_queue_push(is_done ? done : &loader->started, load);
    }
}
