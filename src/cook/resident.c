/* Evicts by second chance. A user counts itself before it looks for the object, and the evictor takes the object away
 * before it looks for users, so one of them sees the other. */
#include "cook/resident.h"

#include "base/memory.h"

ScreeResult residents_create(uint64_t limit_bytes, Residents *out) {
    out->limit_bytes = limit_bytes;
    return lock_create(&out->lock);
}

static void push(Residents *residents, Resident *resident) {
    resident->next = NULL;
    *(residents->count++ ? &residents->newest->next : &residents->oldest) = resident;
    residents->newest = resident;
}

static Resident *pop(Residents *residents) {
    Resident *oldest = residents->oldest;
    residents->oldest = oldest->next;
    residents->count--;
    return oldest;
}

static void destroy_object(const Resident *resident, void *object) {
    resident->kind->unload(object);
    free(object);
}

void residents_free(Residents *residents) {
    while (residents->count) {
        const Resident *resident = pop(residents);
        destroy_object(resident, resident->object);
    }
    lock_destroy(residents->lock);
    residents->lock = NULL;
}

static void evict(Residents *residents) {
    for (size_t tries = 2 * residents->count;
         tries && residents->count && residents->used_bytes > residents->limit_bytes; tries--) {
        Resident *resident = pop(residents);
        void *object = atomic_exchange(&resident->object, NULL);
        if (atomic_exchange(&resident->was_used, false) || resident->users) {
            resident->object = object;
            push(residents, resident);
        } else {
            residents->used_bytes -= resident->bytes;
            destroy_object(resident, object);
        }
    }
}

/* Called with the lock, which it gives up while it loads. */
static void load(Residents *residents, Resident *resident) {
    resident->is_loading = true;
    lock_release(residents->lock);
    size_t bytes = 0;
    void *object = memory_allocate(1, resident->kind->object_bytes);
    ScreeResult result = object ? resident->kind->load(resident, object, &bytes) : SCREE_ERROR_MEMORY;
    if (object && result != SCREE_OK)
        destroy_object(resident, object);
    lock_acquire(residents->lock);
    resident->is_loading = false;
    lock_wake_all(residents->lock);
    if (!error_defer(&residents->failure, result)) {
        residents->has_failed = true;
        return;
    }
    residents->used_bytes += resident->bytes = bytes + resident->kind->object_bytes;
    evict(residents);
    resident->object = object;
    push(residents, resident);
}

const void *resident_acquire(Residents *residents, Resident *resident) {
    resident->users++;
    const void *object = resident->object;
    if (object) {
        atomic_store_explicit(&resident->was_used, true, memory_order_relaxed);
        return object;
    }
    lock_acquire(residents->lock);
    while (resident->is_loading)
        lock_wait(residents->lock);
    if (!resident->object && !residents->has_failed)
        load(residents, resident);
    object = resident->object;
    lock_release(residents->lock);
    if (!object)
        resident->users--;
    return object;
}

ScreeResult residents_check(const Residents *residents) {
    return residents->has_failed ? error_repeat(&residents->failure) : SCREE_OK;
}
