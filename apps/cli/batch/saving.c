#include "saving.h"

#include <stdlib.h>

static const void *image_at(const ScreeBatchArray *array, uint32_t index) {
    return array->host ? (const uint8_t *)array->host + index * array->image_bytes : NULL;
}

static Pixels pixels_at(const ScreeBatchImages *images, uint32_t index) {
    return (Pixels){.width = images->width,
                    .height = images->height,
                    .rgba = image_at(&images->color, index),
                    .depth = image_at(&images->depth, index),
                    .normals = image_at(&images->normal, index),
                    .barycentrics = image_at(&images->barycentric, index),
                    .instances = image_at(&images->instance, index),
                    .triangles = image_at(&images->triangle, index)};
}

static bool sees_nothing(const ViewFiles *files) {
    const float *depth = files->pixels.depth, *end = depth + (size_t)files->pose->width * files->pose->height;
    while (depth < end && *depth == 0)
        depth++;
    return depth == end;
}

static void add_empty_views(EmptyViews *sum, EmptyViews more) {
    if (more.count && (!sum->count || more.first < sum->first))
        sum->first = more.first;
    sum->count += more.count;
}

static void save(void *user) {
    Saver *saver = user;
    ViewFiles *files = &saver->files;
    for (; saver->next < saver->end && !system_interrupted(); saver->next++) {
        files->pose = saver->poses[saver->next];
        files->pixels = pixels_at(saver->images, saver->next);
        if (!view_files_write(files))
            return;
        if (sees_nothing(files))
            add_empty_views(&saver->empty, (EmptyViews){1, files->pose});
    }
}

Status saving_start(Saving *saving, const Options *options, ScreeJobs *jobs, const ScreeBatchImages *images,
                    const ScreePose *const *poses) {
    uint32_t count = scree_jobs_thread_count(jobs);
    count = count < MAX_SAVERS ? count : MAX_SAVERS;
    count = count < images->count ? count : images->count;
    if (count != saving->saver_count) /* so that no encoder keeps the memory of a far larger image */
        saving_free(saving);
    saving->images = *images;
    saving->saver_count = count;
    for (uint32_t i = 0; i < count; i++) {
        Saver *saver = &saving->savers[i];
        uint32_t first = images->count * i / count;
        *saver = (Saver){.images = &saving->images,
                         .poses = poses,
                         .first = first,
                         .next = first,
                         .end = images->count * (i + 1) / count,
                         .files = {.options = options, .encoder.scratch = saver->files.encoder.scratch}};
    }
    for (Saver *saver = saving->savers; saver < saving->savers + count; saver++)
        TRY(check(scree_task_start(jobs, save, saver, &saver->task), options->file));
    return STATUS_DONE;
}

bool saving_is_done(Saving *saving) {
    for (uint32_t i = 0; i < saving->saver_count; i++)
        if (!scree_task_poll(saving->savers[i].task))
            return false;
    return true;
}

/* Last first: workers take tasks from the front, so this thread runs one of those that are left instead of waiting. */
static void end_tasks(Saving *saving, void (*end)(ScreeTask *task)) {
    for (uint32_t i = saving->saver_count; i-- > 0;) {
        if (saving->savers[i].task)
            end(saving->savers[i].task);
        saving->savers[i].task = NULL;
    }
}

void saving_finish(Saving *saving) {
    end_tasks(saving, scree_task_finish);
}

Status saving_report(const Saving *saving, Findings *findings) {
    for (const Saver *saver = saving->savers; saver < saving->savers + saving->saver_count; saver++) {
        if (saver->next < saver->end)
            return *saver->files.failure ? FAIL("%s", saver->files.failure) : STATUS_FAILED;
        add_empty_views(&findings->empty, saver->empty);
        findings->unfit.too_near += saver->files.encoder.unfit.too_near;
        findings->unfit.too_far += saver->files.encoder.unfit.too_far;
    }
    return STATUS_DONE;
}

void saving_undo(Saving *saving) {
    end_tasks(saving, scree_task_cancel);
    for (const Saver *saver = saving->savers; saver < saving->savers + saving->saver_count; saver++)
        for (uint32_t i = saver->first; i < saver->next; i++)
            view_files_remove(saver->files.options, saver->poses[i]);
}

void saving_free(Saving *saving) {
    for (uint32_t i = 0; i < saving->saver_count; i++) {
        free(saving->savers[i].files.encoder.scratch.bytes);
        saving->savers[i].files.encoder = (Encoder){0};
    }
}
