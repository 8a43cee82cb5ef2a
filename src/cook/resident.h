/* A cache of objects that load from the spill on first use, within a limit in bytes. Safe on any thread, and a hit
 * takes no lock. */
#ifndef SCREE_COOK_RESIDENT_H
#define SCREE_COOK_RESIDENT_H

#include "base/thread.h"

#include <stdatomic.h>

typedef struct Resident Resident;

/* `load` fills a zeroed object, and gives the size of its heap blocks. `unload` is also called if that fails. */
typedef struct ResidentKind {
    size_t object_bytes;
    ScreeResult (*load)(Resident *resident, void *object, size_t *bytes);
    void (*unload)(void *object);
} ResidentKind;

/* The first member of a record that says what to load. Set `kind`, and zero the rest. */
struct Resident {
    const ResidentKind *kind;
    void *_Atomic object;
    _Atomic uint32_t users;
    _Atomic bool was_used;
    bool is_loading;
    size_t bytes;
    Resident *next;
};

typedef struct Residents {
    Lock *lock;
    uint64_t limit_bytes, used_bytes;
    Resident *oldest, *newest;
    size_t count;
    _Atomic bool has_failed;
    DeferredError failure;
} Residents;

ScreeResult residents_create(uint64_t limit_bytes, Residents *out);

/* Call before freeing the records. Accepts all zero. */
void residents_free(Residents *residents);

/* The object stays until it is released, even past the limit. NULL, and nothing to release, after a failure. */
const void *resident_acquire(Residents *residents, Resident *resident);

static inline void resident_release(Resident *resident) {
    resident->users--;
}

/* The first failure of a load. */
ScreeResult residents_check(const Residents *residents);

#endif
