#include "asset/deferred.h"

#include "asset/check.h"
#include "asset/part_section.h"
#include "base/thread.h"

#include <string.h>

typedef struct DeferredSection {
    const SectionKind *kind;
    Section section;
    Arena arena;
    _Atomic bool is_pending; /* cleared last, which publishes the content to threads that skip the lock */
} DeferredSection;

typedef struct Deferred {
    Lock *lock;
    DeferredSection sections[DEFERRED_KIND_COUNT];
} Deferred;

static ScreeResult accept_names(ScreeAsset *asset) {
    TRY(part_section_check(asset));
    return part_tree_link(&asset->description.names);
}

static void discard_names(SceneDescription *description) {
    part_tree_free(&description->names);
}

static const struct {
    const char *name;
    ScreeResult (*accept)(ScreeAsset *asset);
    void (*discard)(SceneDescription *description);
} handlers[DEFERRED_KIND_COUNT] = {
    [DEFERRED_NAMES] = {"names", accept_names, discard_names},
};

static size_t find_handler(const SectionKind *kind) {
    size_t index = 0;
    while (index < DEFERRED_KIND_COUNT && strcmp(kind->name, handlers[index].name) != 0)
        index++;
    return index;
}

bool section_is_deferred(const SectionKind *kind) {
    return find_handler(kind) < DEFERRED_KIND_COUNT;
}

ScreeResult asset_defer(ScreeAsset *asset, const SectionKind *kind, const Section *section, bool *is_deferred) {
    size_t index = find_handler(kind);
    *is_deferred = index < DEFERRED_KIND_COUNT;
    if (!*is_deferred)
        return SCREE_OK;
    if (!asset->deferred) {
        TRY(ALLOCATE(asset->deferred, 1));
        TRY(lock_create(&asset->deferred->lock));
    }
    DeferredSection *deferred = &asset->deferred->sections[index];
    deferred->kind = kind;
    deferred->section = *section;
    deferred->is_pending = true;
    return SCREE_OK;
}

static ScreeResult load(ScreeAsset *asset, DeferredKind kind) {
    DeferredSection *deferred = &asset->deferred->sections[kind];
    ScreeResult result = section_read(deferred->kind, &deferred->section, &deferred->arena, asset);
    if (result == SCREE_OK)
        result = handlers[kind].accept(asset);
    if (result != SCREE_OK) {
        handlers[kind].discard(&asset->description);
        arena_free(&deferred->arena);
        error_prefix("%s", asset->path);
    }
    deferred->is_pending = result != SCREE_OK;
    return result;
}

ScreeResult asset_load(const ScreeAsset *asset, DeferredKind kind) {
    Deferred *deferred = asset->deferred;
    if (!deferred || !deferred->sections[kind].is_pending)
        return SCREE_OK;
    lock_acquire(deferred->lock);
    ScreeResult result = deferred->sections[kind].is_pending ? load((ScreeAsset *)asset, kind) : SCREE_OK;
    lock_release(deferred->lock);
    return result;
}

ScreeResult asset_load_all(const ScreeAsset *asset) {
    for (DeferredKind kind = 0; kind < DEFERRED_KIND_COUNT; kind++)
        TRY(asset_load(asset, kind));
    return SCREE_OK;
}

ScreeResult asset_verify(const ScreeAsset *asset, DeferredKind kind) {
    if (!asset->deferred || !asset->deferred->sections[kind].is_pending)
        return SCREE_OK;
    const Section *section = &asset->deferred->sections[kind].section;
    ScreeResult result = section_verify(section, asset->file);
    if (result != SCREE_OK)
        error_prefix("%s: section '%s'", asset->path, section->name);
    return result;
}

void deferred_destroy(Deferred *deferred) {
    if (!deferred)
        return;
    for (size_t i = 0; i < DEFERRED_KIND_COUNT; i++)
        arena_free(&deferred->sections[i].arena);
    lock_destroy(deferred->lock);
    free(deferred);
}
