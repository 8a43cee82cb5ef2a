#include "base/jobs.h"

#include "base/memory.h"
#include "base/thread.h"

struct Jobs {
    Lock *lock;
    JobLoop *loops; /* newest first, so that inner loops finish before more outer iterations start */
    bool stopping;
    uint32_t thread_count;
    Thread *workers[JOBS_MAX_THREADS];
};

static void keep_failure(Jobs *jobs, JobLoop *loop, uint32_t index, ScreeResult result) {
    lock_acquire(jobs->lock);
    if (loop->failure.result == SCREE_OK || index < loop->failed_index) {
        loop->failure.result = SCREE_OK;
        loop->failed_index = index;
        error_keep(&loop->failure, result);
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

static void worker_main(void *user) {
    Jobs *jobs = user;
    lock_acquire(jobs->lock);
    while (!jobs->stopping) {
        JobLoop *loop = jobs->loops;
        while (loop && !has_work(loop))
            loop = loop->next;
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
    uint32_t wanted = thread_count ? thread_count : core_count();
    jobs->thread_count = wanted < JOBS_MAX_THREADS ? wanted : JOBS_MAX_THREADS;
    ScreeResult result = lock_create(&jobs->lock);
    for (uint32_t i = 1; i < jobs->thread_count && result == SCREE_OK; i++)
        result = thread_start(worker_main, jobs, &jobs->workers[i]);
    if (result == SCREE_OK)
        *out = jobs;
    else
        jobs_destroy(jobs);
    return result;
}

void jobs_destroy(Jobs *jobs) {
    if (!jobs)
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

uint32_t jobs_thread_count(const Jobs *jobs) {
    return jobs->thread_count;
}

void jobs_start(Jobs *jobs, JobLoop *loop, uint32_t count, JobFunction *function, void *user) {
    lock_acquire(jobs->lock);
    *loop = (JobLoop){.function = function, .user = user, .count = count, .next = jobs->loops};
    jobs->loops = loop;
    lock_wake_all(jobs->lock);
    lock_release(jobs->lock);
}

bool jobs_is_done(Jobs *jobs, const JobLoop *loop) {
    lock_acquire(jobs->lock);
    bool done = !has_work(loop) && loop->lanes_busy == 0;
    lock_release(jobs->lock);
    return done;
}

ScreeResult jobs_finish(Jobs *jobs, JobLoop *loop) {
    lock_acquire(jobs->lock);
    if (has_work(loop))
        help(jobs, loop);
    while (loop->lanes_busy)
        lock_wait(jobs->lock);
    JobLoop **link = &jobs->loops;
    while (*link != loop)
        link = &(*link)->next;
    *link = loop->next;
    lock_release(jobs->lock);
    return error_repeat(&loop->failure);
}

ScreeResult jobs_for(Jobs *jobs, uint32_t count, JobFunction *function, void *user) {
    if (count <= 1)
        return count ? function(user, 0, 0) : SCREE_OK;
    JobLoop loop;
    jobs_start(jobs, &loop, count, function, user);
    return jobs_finish(jobs, &loop);
}
