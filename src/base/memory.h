/* Heap blocks, growing arrays and arenas that report failure as a ScreeResult. */
#ifndef SCREE_BASE_MEMORY_H
#define SCREE_BASE_MEMORY_H

#include "base/error.h"

#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed memory for free(), never NULL for a count of zero. On failure: NULL, with the error message set. */
void *memory_allocate(size_t count, size_t item_bytes);

/* `TRY(ALLOCATE(mesh->indices, count));` */
#define ALLOCATE(pointer, count)                                                                                       \
    (((pointer) = memory_allocate((count), sizeof *(pointer))) ? SCREE_OK : SCREE_ERROR_MEMORY)

/* A growing array. All zero is empty; release it with free(array.items). */
#define Array(Type)                                                                                                    \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

typedef Array(uint8_t) ByteArray;

/* Returns `items` grown to hold `needed`, or unchanged, with the error message set, if memory ran out. */
void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_bytes);

/* These evaluate `array` and `needed` more than once. New capacity is not zeroed. */
#define ARRAY_RESERVE(array, needed)                                                                                   \
    ((size_t)(needed) <= (array).capacity ||                                                                           \
             ((array).items = array_grow((array).items, &(array).capacity, (needed), sizeof *(array).items),           \
              (size_t)(needed) <= (array).capacity)                                                                    \
         ? SCREE_OK                                                                                                    \
         : SCREE_ERROR_MEMORY)
#define ARRAY_PUSH(array, ...)                                                                                         \
    (ARRAY_RESERVE(array, (array).count + 1) == SCREE_OK                                                               \
         ? ((array).items[(array).count] = (__VA_ARGS__), (array).count++, SCREE_OK)                                   \
         : SCREE_ERROR_MEMORY)

/* A linear allocator, for many allocations with one lifetime. All zero is empty. */
typedef struct Arena {
    struct ArenaBlock *first, *current;
} Arena;

/* Zeroed and aligned for any type. On failure: NULL, with the error message set. */
void *arena_allocate(Arena *arena, size_t count, size_t item_bytes);
void *arena_allocate_uncleared(Arena *arena, size_t bytes);
void *arena_copy(Arena *arena, const void *source, size_t bytes);
char *arena_string(Arena *arena, const char *text);

#define ARENA_ALLOCATE(arena, pointer, count)                                                                          \
    (((pointer) = arena_allocate((arena), (count), sizeof *(pointer))) ? SCREE_OK : SCREE_ERROR_MEMORY)

/* Forgets every allocation but keeps the memory, so that a repeated pattern of use stops touching the heap. */
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

#endif
