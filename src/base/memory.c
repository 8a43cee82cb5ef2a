#include "base/memory.h"

#include <stdalign.h>
#include <string.h>

enum {
    ARENA_BLOCK_BYTES = 64 * 1024,
    ARRAY_FIRST_CAPACITY = 8
};

typedef struct ArenaBlock {
    struct ArenaBlock *next;
    size_t used, capacity;
    alignas(max_align_t) unsigned char bytes[];
} ArenaBlock;

static void *out_of_memory(size_t count, size_t item_bytes) {
    error_set("out of memory (asked for %.0f bytes)", (double)count * (double)item_bytes);
    return NULL;
}

static bool is_too_large(size_t count, size_t item_bytes) {
    return item_bytes && count > (size_t)PTRDIFF_MAX / 2 / item_bytes;
}

void *memory_allocate(size_t count, size_t item_bytes) {
    void *memory = is_too_large(count, item_bytes) ? NULL : calloc(count ? count : 1, item_bytes);
    return memory ? memory : out_of_memory(count, item_bytes);
}

void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_bytes) {
    size_t grown = *capacity + *capacity / 2 + ARRAY_FIRST_CAPACITY;
    if (grown < needed)
        grown = needed;
    void *moved = is_too_large(grown, item_bytes) ? NULL : realloc(items, grown * item_bytes);
    if (!moved) {
        out_of_memory(grown, item_bytes);
        return items; /* NOLINT(clang-analyzer-unix.Malloc): no item has size zero */
    }
    *capacity = grown;
    return moved;
}

void *arena_allocate_uncleared(Arena *arena, size_t bytes) {
    size_t padded = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    ArenaBlock **link = arena->current ? &arena->current : &arena->first;
    while (*link && (*link)->capacity - (*link)->used < padded)
        link = &(*link)->next;
    if (!*link) {
        size_t capacity = padded > ARENA_BLOCK_BYTES ? padded : ARENA_BLOCK_BYTES;
        ArenaBlock *block = malloc(sizeof *block + capacity);
        if (!block)
            return out_of_memory(1, capacity);
        *block = (ArenaBlock){.capacity = capacity};
        *link = block;
    }
    ArenaBlock *block = arena->current = *link;
    block->used += padded;
    return block->bytes + block->used - padded;
}

void *arena_allocate(Arena *arena, size_t count, size_t item_bytes) {
    if (is_too_large(count, item_bytes))
        return out_of_memory(count, item_bytes);
    void *memory = arena_allocate_uncleared(arena, count * item_bytes);
    return memory ? memset(memory, 0, count * item_bytes) : NULL;
}

void *arena_copy(Arena *arena, const void *source, size_t bytes) {
    void *memory = arena_allocate_uncleared(arena, bytes);
    return memory && bytes ? memcpy(memory, source, bytes) : memory;
}

char *arena_string(Arena *arena, const char *text) {
    return arena_copy(arena, text, strlen(text) + 1);
}

void arena_reset(Arena *arena) {
    for (ArenaBlock *block = arena->first; block; block = block->next)
        block->used = 0;
    arena->current = NULL;
}

void arena_free(Arena *arena) {
    for (ArenaBlock *block = arena->first, *next = NULL; block; block = next) {
        next = block->next;
        free(block);
    }
    *arena = (Arena){0};
}
