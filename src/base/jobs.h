/* A pool of threads that runs loops in parallel. Every function but create and destroy is safe on any thread, also
 * from inside a job, and none allocates. */
#ifndef SCREE_BASE_JOBS_H
#define SCREE_BASE_JOBS_H

#include "base/error.h"

#include <stdatomic.h>

enum {
    JOBS_MAX_THREADS = 256
};

typedef struct Jobs Jobs;

/* One iteration. `lane` is below jobs_thread_count() and differs between iterations of one loop that run at the same
 * time, so it can index scratch memory. */
typedef ScreeResult JobFunction(void *user, uint32_t index, uint32_t lane);

/* A loop in progress. It belongs to the job system from jobs_start until jobs_finish returns. */
typedef struct JobLoop {
    JobFunction *function;
    void *user;
    uint32_t count;
    _Atomic uint64_t next_index;
    uint32_t lanes_given, lanes_busy;
    struct JobLoop *next;
    uint32_t failed_index;
    KeptError failure;
} JobLoop;

/* `thread_count` includes the caller; 0 means one per core. */
ScreeResult jobs_create(uint32_t thread_count, Jobs **out);
void jobs_destroy(Jobs *jobs);
uint32_t jobs_thread_count(const Jobs *jobs);

/* Runs indices 0 to count - 1, the caller helping. After a failure no further index starts, and the lowest failed
 * index's result and message reach the caller, so errors do not depend on the thread count. */
ScreeResult jobs_for(Jobs *jobs, uint32_t count, JobFunction *function, void *user);

/* The two halves of jobs_for, for work in the background. With one thread, nothing runs before jobs_finish. */
void jobs_start(Jobs *jobs, JobLoop *loop, uint32_t count, JobFunction *function, void *user);
ScreeResult jobs_finish(Jobs *jobs, JobLoop *loop);

/* Whether jobs_finish would return at once. */
bool jobs_is_done(Jobs *jobs, const JobLoop *loop);

#endif
