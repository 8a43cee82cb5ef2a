#include "cook/cache/cache.h"

#include "asset/deferred.h"
#include "asset/tile_store.h"
#include "base/file.h"
#include "base/folder.h"
#include "cook/cache/folder.h"
#include "cook/cache/notes.h"
#include "cook/files.h"

#include <ctype.h>
#include <stdio.h>

#define DEFAULT_LIMIT_BYTES (10ULL << 30)

/* A process waits for another that is cooking the same file, but with a timeout, as that one may be suspended. */
#define MAX_WAIT_SECONDS 20.0
#define MAX_WAIT_SECONDS_PER_BYTE 1e-7

static const char cooker_version[] =
#include "cooker_fingerprint.inc"
    ;

typedef struct Cache {
    FileList *list;
    const ScreeCookDesc *desc;
    const char *folder;
    uint64_t limit_bytes;
    Jobs *jobs;
    uint64_t source_bytes;
    Digest source_key;
    Notes notes;
} Cache;

typedef struct SourceHasher {
    const Cache *cache;
    Digest *hashes;
} SourceHasher;

/* The name of a lone file changes nothing but its format. Those of several become parts. */
static ScreeResult hash_source(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    const SourceHasher *hasher = user;
    const ModelFiles *sources = &hasher->cache->list->sources;
    const ModelFile *file = &sources->items[index];
    Digest *hash = &hasher->hashes[index];
    for (const char *letter = strrchr(file->path, '.'); letter && *letter; letter++)
        digest_add(hash, &(char){(char)tolower((unsigned char)*letter)}, 1);
    if (sources->count > 1) {
        digest_add_text(hash, file->name);
        digest_add(hash, &file->is_found, sizeof file->is_found);
    }
    return name_failure(file->path, digest_add_file(hash, hasher->cache->jobs, file->path));
}

/* Hashes all that is known before the sources are parsed. */
static ScreeResult find_source_key(const Cache *cache, Digest *key) {
    *key = (Digest){0};
    digest_add_text(key, cooker_version);
    digest_add(key, &cache->desc->face_ids, sizeof cache->desc->face_ids);
    digest_add(key, &cache->desc->position_step, sizeof cache->desc->position_step);
    digest_add(key, &cache->desc->texture_quality, sizeof cache->desc->texture_quality);
    size_t count = cache->list->sources.count;
    SourceHasher hasher = {.cache = cache};
    TRY(name_failure(cache->list->label, ALLOCATE(hasher.hashes, count)));
    ScreeResult result = jobs_for(cache->jobs, (uint32_t)count, hash_source, &hasher);
    digest_add(key, hasher.hashes, count * sizeof *hasher.hashes);
    free(hasher.hashes);
    return result;
}

static ScreeResult verify_page(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    uint8_t *stored = NULL;
    ScreeResult result = asset_page_read(user, index, &stored);
    free(stored);
    return result;
}

/* Verifies the whole entry now, while cooking again can still replace it, so that damage cannot show up mid-frame. */
static ScreeResult adopt_entry(const Cache *cache, ScreeAsset *asset) {
    TRY(jobs_for(cache->jobs, asset_page_count(asset), verify_page, asset));
    TRY(asset_tiles_verify(asset, cache->jobs));
    TRY(asset_verify(asset, DEFERRED_NAMES));
    char name[ERROR_MESSAGE_BYTES];
    snprintf(name, sizeof name, "%s, as cached in %s", cache->list->label, cache->folder);
    asset->path = arena_string(&asset->description.arena, name);
    asset->summary.file_bytes = 0;
    return asset->path ? notes_repeat_files(&cache->notes, cache->desc->files) : SCREE_ERROR_MEMORY;
}

static ScreeResult load(Cache *cache, ScreeAsset **out) {
    CachePath notes = cache_notes_path(cache->folder, cache->source_key);
    TRY(notes_read(&cache->notes, notes.text));
    TRY(notes_hash(&cache->notes));
    CachePath entry = cache_entry_path(cache->folder, notes_entry_key(&cache->notes, cache->source_key));
    ScreeAsset *asset = NULL;
    TRY(asset_file_open(entry.text, &asset));
    ScreeResult result = adopt_entry(cache, asset);
    if (result != SCREE_OK) {
        scree_asset_destroy(asset);
        return result;
    }
    file_touch(entry.text);
    file_touch(notes.text);
    notes_repeat_warnings(&cache->notes);
    *out = asset;
    return SCREE_OK;
}

static ScreeResult check_unchanged(Cache *cache, Digest entry_key) {
    TRY(error_repeat(&cache->notes.failure));
    Digest key;
    TRY(find_source_key(cache, &key));
    TRY(notes_hash(&cache->notes));
    bool is_same = digest_equal(notes_entry_key(&cache->notes, key), entry_key);
    return is_same ? SCREE_OK : FAIL(SCREE_ERROR_IO, "it changed while it was cooked");
}

static bool report_done(void *user, double fraction_saved) {
    (void)fraction_saved;
    const ScreeCookDesc *desc = ((const Cache *)user)->desc;
    return !desc->progress.report || desc->progress.report(desc->progress.user, 1);
}

static ScreeResult store(Cache *cache, const ScreeAsset *asset) {
    uint64_t page_bytes = 0;
    for (size_t i = 0; i < asset->pages.count; i++)
        page_bytes += asset->pages.items[i].stored_bytes;
    if (page_bytes + asset->textures.data_bytes > cache->limit_bytes)
        return FAIL(SCREE_ERROR_LIMIT, "it is larger than the cache's limit");
    Digest entry_key = notes_entry_key(&cache->notes, cache->source_key);
    TRY(check_unchanged(cache, entry_key));
    TRY(scree_asset_save(asset, cache_entry_path(cache->folder, entry_key).text,
                         &(ScreeCookDesc){.progress = {report_done, cache}}));
    TRY(file_write(cache_notes_path(cache->folder, cache->source_key).text, cache->notes.text.items,
                   cache->notes.text.count));
    return cache_trim(cache->folder, cache->limit_bytes);
}

static ScreeResult cook_and_store(Cache *cache, ScreeAsset **out) {
    TRY(name_failure(cache->list->label, notes_begin(&cache->notes)));
    ScreeResult result = cook_files(cache->list, cache->desc, out);
    notes_end(&cache->notes);
    TRY(result);
    result = store(cache, *out);
    if (result == SCREE_ERROR_CANCELLED) {
        scree_asset_destroy(*out);
        *out = NULL;
        return FAIL(result, "%s: cooking was cancelled", cache->list->label);
    }
    if (result != SCREE_OK)
        log_warning(&cache->list->logger, "not cached, so it will be cooked again: %s", scree_error_message());
    return SCREE_OK;
}

static ScreeResult take_turn_to_cook(Cache *cache, FileLock lock, ScreeAsset **out) {
    const ScreeCookDesc *desc = cache->desc;
    double deadline = clock_seconds() + MAX_WAIT_SECONDS + MAX_WAIT_SECONDS_PER_BYTE * (double)cache->source_bytes;
    while (!file_lock_try(lock, (uint32_t)cache->source_key.low >> 1) && clock_seconds() < deadline)
        if (desc->progress.report && !desc->progress.report(desc->progress.user, 0))
            return FAIL(SCREE_ERROR_CANCELLED, "%s: cooking was cancelled", cache->list->label);
    return load(cache, out) == SCREE_OK ? SCREE_OK : cook_and_store(cache, out);
}

static ScreeResult prepare(Cache *cache) {
    if (!*cache->folder || strlen(cache->folder) > CACHE_MAX_FOLDER_BYTES)
        return FAIL(SCREE_ERROR_ARGUMENT, "the cache folder's path must have 1 to %d bytes", CACHE_MAX_FOLDER_BYTES);
    for (size_t i = 0; i < cache->list->sources.count; i++)
        cache->source_bytes += cache->list->sources.items[i].size_bytes;
    TRY(jobs_share_or_create(cache->desc->jobs, cache->desc->threads, &cache->jobs));
    return notes_create(cache->list, cache->jobs, &cache->notes);
}

static ScreeResult load_or_cook(Cache *cache, ScreeAsset **out) {
    TRY(name_failure(cache->list->label, prepare(cache)));
    TRY(find_source_key(cache, &cache->source_key));
    if (load(cache, out) == SCREE_OK)
        return SCREE_OK;
    FileLock lock = file_lock_open(cache_lock_path(cache->folder).text);
    ScreeResult result = take_turn_to_cook(cache, lock, out);
    file_lock_close(lock);
    return result;
}

ScreeResult cache_cook_files(FileList *list, const ScreeCookDesc *desc, ScreeAsset **out) {
    Cache cache = {.list = list,
                   .desc = desc,
                   .folder = desc->cache_folder,
                   .limit_bytes = desc->cache_limit_bytes ? desc->cache_limit_bytes : DEFAULT_LIMIT_BYTES};
    ScreeResult result = load_or_cook(&cache, out);
    notes_free(&cache.notes);
    jobs_destroy(cache.jobs);
    return result;
}
