#include "crew.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct Crew {
    void (*work)(Task *task);
    pthread_mutex_t lock;
    pthread_cond_t was_given, has_finished;
    TaskQueue given, finished;
    bool is_ending;
    uint32_t thread_count;
    pthread_t threads[];
};

void task_queue_push(TaskQueue *queue, Task *task) {
    task->next = NULL;
    *(queue->count++ ? &queue->last->next : &queue->first) = task;
    queue->last = task;
}

Task *task_queue_pop(TaskQueue *queue) {
    Task *task = queue->first;
    if (task) {
        queue->first = task->next;
        queue->count--;
    }
    return task;
}

static Task *await_task(Crew *crew) {
    pthread_mutex_lock(&crew->lock);
    while (!crew->given.count && !crew->is_ending)
        pthread_cond_wait(&crew->was_given, &crew->lock);
    Task *task = crew->is_ending ? NULL : task_queue_pop(&crew->given);
    pthread_mutex_unlock(&crew->lock);
    return task;
}

static void hand_over(Crew *crew, Task *task, TaskQueue *queue, pthread_cond_t *news) {
    pthread_mutex_lock(&crew->lock);
    task_queue_push(queue, task);
    pthread_mutex_unlock(&crew->lock);
    pthread_cond_signal(news);
}

static void *run_thread(void *user) {
    Crew *crew = user;
    for (Task *task = await_task(crew); task; task = await_task(crew)) {
        crew->work(task);
        hand_over(crew, task, &crew->finished, &crew->has_finished);
    }
    return NULL;
}

Status crew_create(uint32_t thread_count, void (*work)(Task *task), Crew **out) {
    Crew *crew = *out = calloc(1, sizeof *crew + thread_count * sizeof(pthread_t));
    if (!crew)
        return FAIL("out of memory");
    *crew = (Crew){.work = work,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .was_given = PTHREAD_COND_INITIALIZER,
                   .has_finished = PTHREAD_COND_INITIALIZER};
    for (; crew->thread_count < thread_count; crew->thread_count++) {
        int error = pthread_create(&crew->threads[crew->thread_count], NULL, run_thread, crew);
        if (error)
            return FAIL("cannot start %u threads: %s", thread_count, strerror(error));
    }
    return STATUS_DONE;
}

void crew_destroy(Crew *crew) {
    if (!crew)
        return;
    pthread_mutex_lock(&crew->lock);
    crew->is_ending = true;
    pthread_mutex_unlock(&crew->lock);
    pthread_cond_broadcast(&crew->was_given);
    for (uint32_t i = 0; i < crew->thread_count; i++)
        pthread_join(crew->threads[i], NULL);
    free(crew);
}

void crew_give(Crew *crew, Task *task) {
    hand_over(crew, task, &crew->given, &crew->was_given);
}

Task *crew_take(Crew *crew, bool wait) {
    pthread_mutex_lock(&crew->lock);
    while (wait && !crew->finished.count)
        pthread_cond_wait(&crew->has_finished, &crew->lock);
    Task *task = task_queue_pop(&crew->finished);
    pthread_mutex_unlock(&crew->lock);
    return task;
}
