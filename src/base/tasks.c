/* The public API of the job system. */
#include "base/jobs.h"
#include "base/memory.h"

struct ScreeTask {
    Jobs *jobs;
    JobLoop loop;
    void (*run)(void *user);
    void *user;
};

ScreeResult scree_jobs_create(const ScreeJobsDesc *desc, ScreeJobs **out) {
    *out = NULL;
    TRY(CHECK_RESERVED(desc));
    return jobs_create(desc ? desc->threads : 0, out);
}

void scree_jobs_destroy(ScreeJobs *jobs) {
    jobs_destroy(jobs);
}

uint32_t scree_jobs_thread_count(const ScreeJobs *jobs) {
    return jobs_thread_count(jobs);
}

static ScreeResult run_task(void *user, uint32_t index, uint32_t lane) {
    (void)index, (void)lane;
    const ScreeTask *task = user;
    task->run(task->user);
    return SCREE_OK;
}

ScreeResult scree_task_start(ScreeJobs *jobs, void (*run)(void *user), void *user, ScreeTask **out) {
    *out = NULL;
    TRY(jobs_check_process(jobs));
    TRY(ALLOCATE(*out, 1));
    **out = (ScreeTask){.jobs = jobs, .run = run, .user = user};
    jobs_start(jobs, JOB_BACKGROUND, &(*out)->loop, 1, run_task, *out);
    return SCREE_OK;
}

bool scree_task_poll(ScreeTask *task) {
    return jobs_poll(task->jobs, &task->loop);
}

void scree_task_finish(ScreeTask *task) {
    if (task)
        jobs_finish(task->jobs, &task->loop);
    free(task);
}

void scree_task_cancel(ScreeTask *task) {
    if (task)
        jobs_cancel(task->jobs, &task->loop);
    free(task);
}
