#include "import/files/read.h"

#include "base/file.h"
#include "base/thread.h"
#include "import/files/conflicts.h"
#include "import/files/merge.h"

#include <string.h>

enum {
    BATCH_FILES = 256, /* read before they are merged, which bounds the memory of their separate descriptions */
    MIN_READ_BYTES = 8 << 20,
    MAX_READ_BYTES = 48 << 20, /* a reader streams, so it gains little from more */
    MAX_EMPTY_TILE_BYTES = 4096,
};

typedef struct FileRead {
    const ModelFile *file;
    Workspace share; /* the source borrows it */
    Source source;
    ScreeAssetInfo summary;
    Array(char) warnings; /* each with its terminator; kept until all earlier files have given theirs */
    bool lost_a_warning, is_skipped, needs_more_memory;
    struct Reading *reading;
} FileRead;

typedef struct Reading {
    const ScreeCookDesc *desc;
    Workspace *workspace;
    Lock *lock; /* the caller's callbacks run on one thread at a time */
    uint32_t lanes;
    FileRead *batch;
    Merger merger;
    Array(Footprint) footprints;
} Reading;

static DBox mesh_bounds(const Source *source, size_t index) {
    const PlainMesh *mesh = &source->meshes.items[index];
    const ChunkList *chunks = index < source->chunks.count ? &source->chunks.items[index] : NULL;
    if (!chunks || !chunks->count)
        return plain_mesh_bounds(mesh, 0, mesh->triangle_count);
    DBox bounds = dbox_empty();
    for (const MeshChunk *chunk = chunks->items; chunk < chunks->items + chunks->count; chunk++)
        bounds = dbox_union(bounds, (DBox){dvec3_add(mesh->origin, vec3_widen(chunk->low)),
                                           dvec3_add(mesh->origin, vec3_widen(chunk->high))});
    return bounds;
}

ScreeResult source_summarize(const Source *source, ScreeAssetInfo *out) {
    MeshSummary *meshes = NULL;
    TRY(ALLOCATE(meshes, source->meshes.count));
    for (size_t i = 0; i < source->meshes.count; i++)
        meshes[i] = (MeshSummary){mesh_bounds(source, i), source->meshes.items[i].source_triangle_count,
                                  &source->meshes.items[i]};
    ScreeResult result = description_summarize(&source->description, meshes, source->meshes.count, out);
    free(meshes);
    return result;
}

static void keep_warning(void *user, const char *message) {
    FileRead *read = user;
    size_t size = strlen(message) + 1;
    lock_acquire(read->reading->lock);
    if (ARRAY_RESERVE(read->warnings, read->warnings.count + size) == SCREE_OK) {
        memcpy(read->warnings.items + read->warnings.count, message, size);
        read->warnings.count += size;
    } else {
        read->lost_a_warning = true;
    }
    lock_release(read->reading->lock);
}

static void name_file(void *user, const char *path) {
    const Reading *reading = user;
    lock_acquire(reading->lock);
    reading->desc->files.named(reading->desc->files.user, path);
    lock_release(reading->lock);
}

static bool report_progress(void *user, double fraction) {
    (void)fraction;
    const Reading *reading = user;
    ScreeProgress progress = reading->desc->progress;
    lock_acquire(reading->lock);
    bool goes_on = !progress.report || progress.report(progress.user, 0);
    lock_release(reading->lock);
    return goes_on;
}

/* Exporters write tiles without triangles, and leave point clouds beside the mesh. But an OBJ file with only vertices
 * was probably cut short, and one with much else in it is damaged. */
static bool may_skip(const FileRead *read) {
    const char *cause = scree_error_message();
    if (strcmp(cause, NO_TRIANGLES) == 0)
        return !read->warnings.count && read->file->size_bytes <= MAX_EMPTY_TILE_BYTES;
    return strcmp(cause, ONLY_POINTS_OR_LINES) == 0 && !path_has_extension(read->file->path, ".obj");
}

static ScreeResult read_with(FileRead *read, uint64_t working_bytes) {
    Reading *reading = read->reading;
    if (!report_progress(reading, 0))
        return FAIL(SCREE_ERROR_CANCELLED, "cooking was cancelled");
    ScreeCookDesc desc = *reading->desc;
    desc.root = read->file->root;
    desc.logger = (ScreeLogger){keep_warning, read};
    desc.files = (ScreeFileWatcher){desc.files.named ? name_file : NULL, reading};
    desc.progress = (ScreeProgress){report_progress, reading};
    read->share = *reading->workspace;
    read->share.working_bytes = working_bytes;
    read->warnings.count = 0;
    ScreeResult result = source_read_watched(read->file->path, &desc, read->file->watcher, &read->share, &read->source);
    if (result == SCREE_OK)
        result = source_summarize(&read->source, &read->summary);
    read->is_skipped = result != SCREE_OK && may_skip(read);
    if (read->is_skipped)
        log_warning(&desc.logger, "left out: %s", scree_error_message());
    if (read->lost_a_warning)
        return FAIL(SCREE_ERROR_MEMORY, "out of memory for its warnings");
    return read->is_skipped ? SCREE_OK : result;
}

static ScreeResult read_beside_others(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    const Reading *reading = user;
    FileRead *read = &reading->batch[index];
    ScreeResult result = read_with(read, reading->workspace->working_bytes / reading->lanes);
    read->needs_more_memory = result == SCREE_ERROR_LIMIT && reading->lanes > 1;
    return read->needs_more_memory ? SCREE_OK : name_failure(read->file->path, result);
}

static ScreeResult merge_file(Reading *reading, FileRead *read) {
    if (read->needs_more_memory) {
        source_free(&read->source);
        TRY(read_with(read, reading->workspace->working_bytes));
    }
    for (size_t at = 0; at < read->warnings.count; at += strlen(read->warnings.items + at) + 1)
        log_warning(&read->file->logger, "%s", read->warnings.items + at);
    if (read->is_skipped)
        return SCREE_OK;
    const double *low = read->summary.bounds[0], *high = read->summary.bounds[1];
    TRY(ARRAY_PUSH(reading->footprints,
                   (Footprint){read->file, {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}}}));
    return merger_add(&reading->merger, &read->source, read->file->name);
}

static ScreeResult read_batch(Reading *reading, const ModelFile *files, uint32_t count) {
    uint64_t total_bytes = 0;
    for (uint32_t i = 0; i < count; i++) {
        reading->batch[i] = (FileRead){.file = &files[i], .reading = reading};
        total_bytes += files[i].size_bytes;
    }
    uint64_t bytes_each = CLAMP(2 * total_bytes / MAX(count, 1), MIN_READ_BYTES, MAX_READ_BYTES);
    reading->lanes = MIN(workspace_lanes(reading->workspace, 0, bytes_each), count);
    ScreeResult result = jobs_for_lanes(reading->workspace->jobs, reading->lanes, count, read_beside_others, reading);
    for (FileRead *read = reading->batch; read < reading->batch + count; read++) {
        if (result == SCREE_OK)
            result = name_failure(read->file->path, merge_file(reading, read));
        source_free(&read->source);
        free(read->warnings.items);
    }
    return result;
}

static ScreeResult read_several(Reading *reading, const FileList *list, Source *out) {
    const ModelFiles *files = &list->sources;
    TRY(name_failure(list->label, lock_create(&reading->lock)));
    TRY(name_failure(list->label, ALLOCATE(reading->batch, MIN(files->count, BATCH_FILES))));
    for (size_t first = 0; first < files->count; first += BATCH_FILES)
        TRY(read_batch(reading, files->items + first, (uint32_t)MIN(files->count - first, BATCH_FILES)));
    if (!reading->footprints.count)
        return FAIL(SCREE_ERROR_FORMAT, "%s: none of the %zu files has triangles", list->label, files->count);
    TRY(conflicts_check(reading->footprints.items, reading->footprints.count));
    return name_failure(list->label, merger_finish(&reading->merger, out));
}

ScreeResult file_list_read(const FileList *list, const ScreeCookDesc *desc, Workspace *workspace, Source *out) {
    *out = (Source){0};
    if (list->sources.count == 1) {
        const ModelFile *file = list->sources.items;
        ScreeCookDesc own = *desc;
        own.root = file->root;
        own.logger = file->logger;
        return name_failure(file->path, source_read_watched(file->path, &own, file->watcher, workspace, out));
    }
    Reading reading = {.desc = desc, .workspace = workspace, .merger.source.workspace = workspace};
    ScreeResult result = read_several(&reading, list, out);
    merger_free(&reading.merger);
    free(reading.footprints.items);
    free(reading.batch);
    lock_destroy(reading.lock);
    return result;
}
