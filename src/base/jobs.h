/* A pool of threads that runs loops in parallel. Every function but create and destroy is safe on any thread, also
 * from inside a job, and none allocates. */
#ifndef SCREE_BASE_JOBS_H
#define SCREE_BASE_JOBS_H

#include <scree/jobs.h>

#include "base/error.h"

#include <stdatomic.h>

enum {
    JOBS_MAX_THREADS = 256
};

typedef ScreeJobs Jobs;

/* An idle worker takes from the first queue that has work. It does not leave an iteration that it has begun. */
typedef enum JobPriority {
    JOB_BLOCKING,   /* the caller is waiting; newest first, so that inner loops finish before more outer ones start */
    JOB_STREAMING,  /* short, and a coming frame needs it; oldest first */
    JOB_BACKGROUND, /* oldest first */
    JOB_PRIORITY_COUNT
} JobPriority;

/* One iteration. `lane` is below jobs_thread_count() and differs between iterations of one loop that run at the same
 * time, so it can index scratch memory. */
typedef ScreeResult JobFunction(void *user, uint32_t index, uint32_t lane);

/* A loop in progress. It belongs to the job system from jobs_start until jobs_finish or jobs_cancel returns. */
typedef struct JobLoop {
    JobFunction *function;
    void *user;
    uint32_t count;
    _Atomic uint64_t next_index;
    uint32_t lanes_given, lanes_busy, max_lanes;
    struct JobQueue *queue; /* NULL once no other thread may join */
    struct JobLoop *previous, *next;
    uint32_t failed_index;
    DeferredError failure;
} JobLoop;

/* `thread_count` is that of ScreeJobsDesc. */
ScreeResult jobs_create(uint32_t thread_count, Jobs **out);
/* A reference to `shared` or, if that is NULL, a new pool. */
ScreeResult jobs_share_or_create(Jobs *shared, uint32_t thread_count, Jobs **out);
/* Drops a reference. The last one stops the workers. */
void jobs_destroy(Jobs *jobs);
uint32_t jobs_thread_count(const Jobs *jobs);
/* Whether this process is a fork of the pool's, and so lacks its workers. Destroying the pool then does nothing. */
bool jobs_are_inherited(const Jobs *jobs);
/* Fails if it is. */
ScreeResult jobs_check_process(const Jobs *jobs);

/* Runs indices 0 to count - 1, the caller helping. After a failure no further index starts, and the lowest failed
 * index's result and message reach the caller, so errors do not depend on the thread count. */
ScreeResult jobs_for(Jobs *jobs, uint32_t count, JobFunction *function, void *user);

/* The same with at most `max_lanes` iterations at a time, to bound their memory. Other threads help inner loops. */
ScreeResult jobs_for_lanes(Jobs *jobs, uint32_t max_lanes, uint32_t count, JobFunction *function, void *user);

/* The two halves of jobs_for, for work in the background. */
void jobs_start(Jobs *jobs, JobPriority priority, JobLoop *loop, uint32_t count, JobFunction *function, void *user);
ScreeResult jobs_finish(Jobs *jobs, JobLoop *loop);
/* In place of jobs_finish: drops the indices that have not started, and waits for the others. */
void jobs_cancel(Jobs *jobs, JobLoop *loop);
/* Whether jobs_finish would return at once. A pool without workers runs the loop here. */
bool jobs_poll(Jobs *jobs, JobLoop *loop);

#endif
