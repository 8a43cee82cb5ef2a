/* A program's own malloc takes the place of the C library's in every shared library too. */
#include "support/heap.h"

#include <errno.h>
#include <pthread.h>
#include <stddef.h>
#include <sys/mman.h>

#ifdef __SANITIZE_ADDRESS__
#define REAL(function) __interceptor_##function
static _Thread_local bool thread_has_begun; /* before the program's first allocation there, the sanitizer has its own */
#else
#define REAL(function) __libc_##function
static _Thread_local bool thread_has_begun = true;
#endif

/* The loader allocates before the sanitizers are ready. */
#define EARLY __attribute__((no_sanitize("address", "undefined")))
#define REPLACEMENT EARLY __attribute__((visibility("default")))

_Atomic uint64_t allocation_count, failing_allocation;
atomic_bool heap_stays_full, heap_covers_libraries;
_Atomic int64_t live_block_count;

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's names for the bounds of the program's code */
extern const char __executable_start[], __etext[];
void *REAL(malloc)(size_t size), *REAL(calloc)(size_t count, size_t size), *REAL(realloc)(void *old, size_t size);
void REAL(free)(void *block);
__typeof__(mmap) __real_mmap;
__typeof__(munmap) __real_munmap;
__typeof__(pthread_create) __real_pthread_create;

EARLY static bool is_refused(const char *caller) {
    bool is_program = caller >= __executable_start && caller < __etext;
    thread_has_begun |= is_program;
    if (!is_program && !(heap_covers_libraries && thread_has_begun))
        return false;
    uint64_t number = ++allocation_count, failing = failing_allocation;
    if (!failing || number < failing || (number > failing && !heap_stays_full))
        return false;
    errno = ENOMEM;
    return true;
}

#define IS_REFUSED() is_refused(__builtin_return_address(0))

EARLY static void *replacing(const void *old, void *block) {
    live_block_count += block && !old;
    return block;
}

REPLACEMENT void *malloc(size_t size) {
    return IS_REFUSED() ? NULL : replacing(NULL, REAL(malloc)(size));
}

REPLACEMENT void *calloc(size_t count, size_t size) {
    return IS_REFUSED() ? NULL : replacing(NULL, REAL(calloc)(count, size));
}

REPLACEMENT void *realloc(void *old, size_t size) {
    return IS_REFUSED() ? NULL : replacing(old, REAL(realloc)(old, size));
}

REPLACEMENT void free(void *block) {
    live_block_count -= block != NULL;
    REAL(free)(block);
}

void *__wrap_mmap(void *address, size_t size, int protection, int flags, int descriptor, off_t offset) {
    void *mapped = IS_REFUSED() ? MAP_FAILED : __real_mmap(address, size, protection, flags, descriptor, offset);
    live_block_count += mapped != MAP_FAILED;
    return mapped;
}

int __wrap_munmap(void *address, size_t size) {
    live_block_count--;
    return __real_munmap(address, size);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *user) {
    return IS_REFUSED() ? EAGAIN : __real_pthread_create(thread, attributes, run, user);
}
