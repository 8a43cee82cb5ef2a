/* Handles, and deferred destruction. */
#include "rhi/table.h"

#include <stdio.h>

static const struct {
    const char *noun;
    size_t bytes;
} kinds[OBJECT_KIND_COUNT] = {
    [OBJECT_SET] = {"set", sizeof(Set)},
    [OBJECT_PIPELINE] = {"pipeline", sizeof(Pipeline)},
    [OBJECT_SET_LAYOUT] = {"set layout", sizeof(SetLayout)},
    [OBJECT_TIMER] = {"timer", sizeof(Timer)},
    [OBJECT_SAMPLER] = {"sampler", sizeof(Sampler)},
    [OBJECT_VIEW] = {"view of texture", sizeof(View)},
    [OBJECT_TEXTURE] = {"texture", sizeof(Texture)},
    [OBJECT_BUFFER] = {"buffer", sizeof(Buffer)},
    [OBJECT_HEAP] = {"heap", sizeof(Heap)},
};

void objects_init(ScreeDevice *device) {
    for (ObjectKind kind = 0; kind < OBJECT_KIND_COUNT; kind++)
        device->pools[kind].item_bytes = kinds[kind].bytes;
}

void objects_destroy_all(ScreeDevice *device) {
    for (ObjectKind kind = 0; kind < OBJECT_KIND_COUNT; kind++) {
        Pool *pool = &device->pools[kind];
        for (uint32_t slot = 0; slot < pool->slot_count; slot++) {
            bool live;
            Object *object = pool_at(pool, slot, &live);
            if (live)
                object_retire(device, kind, object);
        }
        pool_free(pool);
    }
    device->finished_frame = device->frame;
    objects_collect(device);
    free(device->retired.items);
}

Object object_named(const char *name) {
    Object object = {0};
    snprintf(object.name, sizeof object.name, "%s", name ? name : "unnamed");
    return object;
}

ScreeResult object_prefix_error(ScreeResult result, ObjectKind kind, const Object *object) {
    if (result != SCREE_OK)
        error_prefix("%s '%s'", kinds[kind].noun, object->name);
    return result;
}

void object_explain_stale(const ScreeDevice *device, ObjectKind kind, uint32_t slot, uint32_t generation) {
    bool live;
    const Object *last = pool_at(&device->pools[kind], slot, &live);
    if (!generation)
        error_set("no %s was given", kinds[kind].noun);
    else if (last && last->generation == generation)
        error_set("%s '%s' was destroyed", kinds[kind].noun, last->name);
    else
        error_set("%s %u of generation %u was destroyed, or never existed", kinds[kind].noun, slot, generation);
}

ScreeResult object_add_locked(ScreeDevice *device, ObjectKind kind, Object *object) {
    void *item = NULL;
    ScreeResult result = device_check_alive(device);
    if (result == SCREE_OK)
        result = ARRAY_RESERVE(device->retired, device->retired.count + device->live_count + 1);
    if (result == SCREE_OK)
        result = pool_add(&device->pools[kind], &object->slot, &object->generation, &item);
    if (result != SCREE_OK) {
        device->backend->destroy_object(device->gpu, kind, object->native);
        free(object->owned);
        return result;
    }
    memcpy(item, object, kinds[kind].bytes);
    device->live_count++;
    return SCREE_OK;
}

ScreeResult object_add(ScreeDevice *device, ObjectKind kind, Object *object) {
    lock_acquire(device->lock);
    ScreeResult result = object_add_locked(device, kind, object);
    lock_release(device->lock);
    return result;
}

void object_retire(ScreeDevice *device, ObjectKind kind, Object *object) {
    device->retired.items[device->retired.count++] = (Retired){kind, object->native, device->frame};
    device->live_count--;
    free(object->owned);
    pool_remove(&device->pools[kind], object->slot);
    if (kind == OBJECT_BUFFER || kind == OBJECT_TEXTURE || kind == OBJECT_SAMPLER)
        device->destroyed_count++;
}

void objects_collect(ScreeDevice *device) {
    Retired *retired = device->retired.items;
    size_t done = 0;
    for (; done < device->retired.count && retired[done].frame <= device->finished_frame; done++)
        device->backend->destroy_object(device->gpu, retired[done].kind, retired[done].native);
    device->retired.count -= done;
    if (done)
        memmove(retired, retired + done, device->retired.count * sizeof *retired);
}

/* Releases the object's views and its place in a heap, or fails if it cannot be destroyed yet. */
static ScreeResult detach(ScreeDevice *device, ObjectKind kind, Object *object) {
    Heap *heap = NULL;
    if (kind == OBJECT_HEAP && ((Heap *)object)->placed_count)
        return FAIL(SCREE_ERROR_ARGUMENT, "heap '%s' still holds %u resources", object->name,
                    ((Heap *)object)->placed_count);
    if (kind == OBJECT_BUFFER) {
        if (((Buffer *)object)->staging)
            return FAIL(SCREE_ERROR_ARGUMENT, "staging memory belongs to the device");
        heap = ((Buffer *)object)->heap;
    }
    if (kind == OBJECT_TEXTURE) {
        for (View *view = ((Texture *)object)->views; view; view = view->next)
            object_retire(device, OBJECT_VIEW, &view->base);
        heap = ((Texture *)object)->heap;
    }
    if (heap)
        heap->placed_count--;
    return SCREE_OK;
}

ScreeResult object_destroy(ScreeDevice *device, ObjectKind kind, uint32_t slot, uint32_t generation) {
    if (!slot && !generation)
        return SCREE_OK;
    if (device_is_inherited(device))
        return device_fail_as_inherited(device);
    lock_acquire(device->table_lock);
    lock_acquire(device->lock);
    Object *object = object_find(device, kind, slot, generation);
    ScreeResult result = object ? detach(device, kind, object) : SCREE_ERROR_STALE_HANDLE;
    if (result == SCREE_OK) {
        table_forget(device, object);
        object_retire(device, kind, object);
        objects_collect(device);
    }
    lock_release(device->lock);
    lock_release(device->table_lock);
    return result;
}
