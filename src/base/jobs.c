#include "base/jobs.h"

#include "base/maths.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/thread.h"

typedef struct JobQueue {
    JobLoop *first, *last;
} JobQueue;

struct ScreeJobs {
    Lock *lock;
    JobQueue queues[JOB_PRIORITY_COUNT];
    _Atomic uint32_t references;
    bool stopping;
    uint32_t thread_count, process;
    Thread *workers[JOBS_MAX_THREADS];
};

static void enqueue(JobQueue *queue, JobLoop *loop, bool at_front) {
    loop->queue = queue;
    loop->previous = at_front ? NULL : queue->last;
    loop->next = at_front ? queue->first : NULL;
    *(loop->previous ? &loop->previous->next : &queue->first) = loop;
    *(loop->next ? &loop->next->previous : &queue->last) = loop;
}

static void dequeue(JobLoop *loop) {
    if (!loop->queue)
        return;
    *(loop->previous ? &loop->previous->next : &loop->queue->first) = loop->next;
    *(loop->next ? &loop->next->previous : &loop->queue->last) = loop->previous;
    loop->queue = NULL;
}

static void keep_failure(Jobs *jobs, JobLoop *loop, uint32_t index, ScreeResult result) {
    lock_acquire(jobs->lock);
    if (loop->failure.result == SCREE_OK || index < loop->failed_index) {
        loop->failure.result = SCREE_OK;
        loop->failed_index = index;
        error_defer(&loop->failure, result);
    }
    loop->next_index = loop->count;
    lock_release(jobs->lock);
}

/* Called with the lock held. Returns when no index is left to start, so a thread joins a loop at most once. */
static void help(Jobs *jobs, JobLoop *loop) {
    uint32_t lane = loop->lanes_given++;
    loop->lanes_busy++;
    lock_release(jobs->lock);
    for (uint64_t index = loop->next_index++; index < loop->count; index = loop->next_index++) {
        ScreeResult result = loop->function(loop->user, (uint32_t)index, lane);
        if (result != SCREE_OK)
            keep_failure(jobs, loop, (uint32_t)index, result);
    }
    lock_acquire(jobs->lock);
    if (--loop->lanes_busy == 0)
        lock_wake_all(jobs->lock);
}

static bool has_work(const JobLoop *loop) {
    return loop->next_index < loop->count;
}

static JobLoop *find_work(Jobs *jobs) {
    for (JobQueue *queue = jobs->queues; queue < jobs->queues + JOB_PRIORITY_COUNT; queue++) {
        while (queue->first && (!has_work(queue->first) || queue->first->lanes_given == queue->first->max_lanes))
            dequeue(queue->first);
        if (queue->first)
            return queue->first;
    }
    return NULL;
}

static void worker_main(void *user) {
    Jobs *jobs = user;
    lock_acquire(jobs->lock);
    while (!jobs->stopping) {
        JobLoop *loop = find_work(jobs);
        if (loop)
            help(jobs, loop);
        else
            lock_wait(jobs->lock);
    }
    lock_release(jobs->lock);
}

ScreeResult jobs_create(uint32_t thread_count, Jobs **out) {
    *out = NULL;
    Jobs *jobs = NULL;
    TRY(ALLOCATE(jobs, 1));
    uint32_t wanted = thread_count ? thread_count : MAX(core_count(), 2);
    jobs->thread_count = MIN(wanted, JOBS_MAX_THREADS);
    jobs->references = 1;
    jobs->process = process_id();
    ScreeResult result = lock_create(&jobs->lock);
    for (uint32_t i = 1; i < jobs->thread_count && result == SCREE_OK; i++)
        result = thread_start(worker_main, jobs, &jobs->workers[i]);
    if (result == SCREE_OK)
        *out = jobs;
    else
        jobs_destroy(jobs);
    return result;
}

ScreeResult jobs_share_or_create(Jobs *shared, uint32_t thread_count, Jobs **out) {
    if (!shared)
        return jobs_create(thread_count, out);
    TRY(jobs_check_process(shared));
    shared->references++;
    *out = shared;
    return SCREE_OK;
}

void jobs_destroy(Jobs *jobs) {
    if (!jobs || jobs_are_inherited(jobs) || --jobs->references)
        return;
    if (jobs->lock) {
        lock_acquire(jobs->lock);
        jobs->stopping = true;
        lock_wake_all(jobs->lock);
        lock_release(jobs->lock);
    }
    for (uint32_t i = 1; i < jobs->thread_count; i++)
        thread_join(jobs->workers[i]);
    lock_destroy(jobs->lock);
    free(jobs);
}

bool jobs_are_inherited(const Jobs *jobs) {
    return jobs->process != process_id();
}

ScreeResult jobs_check_process(const Jobs *jobs) {
    if (jobs_are_inherited(jobs))
        return FAIL(SCREE_ERROR_ARGUMENT, "a job system cannot be used after a fork; create one in this process");
    return SCREE_OK;
}

uint32_t jobs_thread_count(const Jobs *jobs) {
    return jobs->thread_count;
}

void jobs_start(Jobs *jobs, JobPriority priority, JobLoop *loop, uint32_t count, JobFunction *function, void *user) {
    lock_acquire(jobs->lock);
    *loop = (JobLoop){.function = function, .user = user, .count = count, .max_lanes = JOBS_MAX_THREADS + 1};
    enqueue(&jobs->queues[priority], loop, priority == JOB_BLOCKING);
    lock_wake_all(jobs->lock);
    lock_release(jobs->lock);
}

bool jobs_poll(Jobs *jobs, JobLoop *loop) {
    lock_acquire(jobs->lock);
    if (jobs->thread_count == 1 && has_work(loop))
        help(jobs, loop);
    bool done = !has_work(loop) && loop->lanes_busy == 0;
    lock_release(jobs->lock);
    return done;
}

static void end_loop(Jobs *jobs, JobLoop *loop, bool runs_the_rest) {
    lock_acquire(jobs->lock);
    if (runs_the_rest && has_work(loop))
        help(jobs, loop);
    loop->next_index = loop->count;
    dequeue(loop);
    while (loop->lanes_busy)
        lock_wait(jobs->lock);
    lock_release(jobs->lock);
}

ScreeResult jobs_finish(Jobs *jobs, JobLoop *loop) {
    end_loop(jobs, loop, true);
    return error_repeat(&loop->failure);
}

void jobs_cancel(Jobs *jobs, JobLoop *loop) {
    end_loop(jobs, loop, false);
}

ScreeResult jobs_for(Jobs *jobs, uint32_t count, JobFunction *function, void *user) {
    return jobs_for_lanes(jobs, JOBS_MAX_THREADS, count, function, user);
}

ScreeResult jobs_for_lanes(Jobs *jobs, uint32_t max_lanes, uint32_t count, JobFunction *function, void *user) {
    if (count <= 1)
        return count ? function(user, 0, 0) : SCREE_OK;
    JobLoop loop = {.function = function, .user = user, .count = count, .max_lanes = MAX(max_lanes, 1)};
    lock_acquire(jobs->lock);
    enqueue(&jobs->queues[JOB_BLOCKING], &loop, true);
    lock_wake_all(jobs->lock);
    help(jobs, &loop);
    lock_release(jobs->lock);
    return jobs_finish(jobs, &loop);
}
