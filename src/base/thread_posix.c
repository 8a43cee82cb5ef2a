#include "base/thread.h"

#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <time.h>
#include <unistd.h>

struct Thread {
    pthread_t id;
    void (*run)(void *user);
    void *user;
};

struct Lock {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
};

static void *thread_main(void *argument) {
    Thread *thread = argument;
    thread->run(thread->user);
    return NULL;
}

ScreeResult thread_start(void (*run)(void *user), void *user, Thread **out) {
    TRY(ALLOCATE(*out, 1));
    **out = (Thread){.run = run, .user = user};
    if (pthread_create(&(*out)->id, NULL, thread_main, *out) == 0)
        return SCREE_OK;
    free(*out);
    *out = NULL;
    return FAIL(SCREE_ERROR_MEMORY, "cannot start a thread: out of memory, or past the system's limit of threads");
}

void thread_join(Thread *thread) {
    if (thread)
        pthread_join(thread->id, NULL);
    free(thread);
}

ScreeResult lock_create(Lock **out) {
    TRY(ALLOCATE(*out, 1));
    **out = (Lock){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    return SCREE_OK;
}

void lock_destroy(Lock *lock) {
    if (!lock)
        return;
    pthread_cond_destroy(&lock->condition);
    pthread_mutex_destroy(&lock->mutex);
    free(lock);
}

void lock_acquire(Lock *lock) {
    pthread_mutex_lock(&lock->mutex);
}

void lock_release(Lock *lock) {
    pthread_mutex_unlock(&lock->mutex);
}

void lock_wait(Lock *lock) {
    pthread_cond_wait(&lock->condition, &lock->mutex);
}

void lock_wake_all(Lock *lock) {
    pthread_cond_broadcast(&lock->condition);
}

uint32_t core_count(void) {
#ifdef __linux__
    cpu_set_t allowed; /* a batch job is often given a few of a large machine's cores */
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
