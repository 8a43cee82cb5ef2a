/* The objects of one kind in a scene: an array whose slots are reused, their generations, and a log of changes. */
#ifndef SCREE_SCENE_SLOTS_H
#define SCREE_SCENE_SLOTS_H

#include "base/ranges.h"

enum {
    SLOTS_MAX = 1 << 26
};

/* A ring buffer of recently changed slots. A reader remembers `end`. If it falls behind `begin`, it must read every
 * slot again; the ring has an entry for each slot, so that costs no more than catching up would. */
typedef struct ChangeLog {
    uint32_t *slots; /* change n is at n % capacity */
    size_t capacity;
    uint64_t begin, end;
} ChangeLog;

/* Set the noun and item_bytes, and leave the rest zero. */
typedef struct Slots {
    const char *noun;
    size_t item_bytes;
    void *items;
    size_t capacity;
    uint32_t count;              /* of slots ever used */
    Array(uint32_t) generations; /* odd while the slot is in use */
    Ranges ranges;
    ChangeLog changes;
} Slots;

static inline bool slots_is_live(const Slots *slots, uint32_t slot) {
    return slots->generations.items[slot] % 2;
}

static inline uint32_t slots_generation(const Slots *slots, uint32_t slot) {
    return slots->generations.items[slot];
}

/* Logs a change to the slot. */
static inline void slots_touch(Slots *slots, uint32_t slot) {
    ChangeLog *log = &slots->changes;
    log->slots[log->end++ & (log->capacity - 1)] = slot;
    if (log->end - log->begin > log->capacity)
        log->begin++;
}

/* Logs `count` changes at once, numbered from `first`, which any threads then give their slots. If the log cannot hold
 * that many, every reader falls behind instead, and this returns false: fill in none. */
bool slots_open_changes(Slots *slots, uint64_t count, uint64_t *first);

static inline void slots_fill_change(Slots *slots, uint64_t change, uint32_t slot) {
    slots->changes.slots[change & (slots->changes.capacity - 1)] = slot;
}

/* Reserves capacity so that `count` more slots can be allocated without failing. Items may move. */
ScreeResult slots_reserve(Slots *slots, size_t count);

/* Allocates consecutive slots, whose items the caller fills in. Allocating and releasing are logged as changes. */
Range slots_allocate(Slots *slots, uint32_t count);
void slots_release(Slots *slots, Range range);

static inline bool slots_contain(const Slots *slots, uint32_t slot, uint32_t generation) {
    return generation % 2 && slot < slots->count && slots_generation(slots, slot) == generation;
}

/* Fails, naming the kind of object, unless the handle is live. */
static inline ScreeResult slots_check(const Slots *slots, uint32_t slot, uint32_t generation) {
    if (slots_contain(slots, slot, generation))
        return SCREE_OK;
    return FAIL(SCREE_ERROR_STALE_HANDLE, "%s %u was removed, or is not in this scene", slots->noun, slot);
}

void slots_free(Slots *slots);

/* The slots that changed since the log ended at `seen`, some perhaps twice, or all of them. */
typedef struct Changes {
    const ChangeLog *log; /* NULL for all */
    uint64_t first;
    uint32_t count;
} Changes;

Changes slots_changes(const Slots *slots, uint64_t seen);

static inline Changes slots_all(const Slots *slots) {
    return (Changes){.count = slots->count};
}

static inline uint32_t changes_slot(const Changes *changes, uint32_t index) {
    return changes->log ? changes->log->slots[(changes->first + index) & (changes->log->capacity - 1)] : index;
}

#endif
