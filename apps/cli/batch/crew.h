/* Threads that work on tasks and hand them back. Only the thread that made the crew calls these. */
#ifndef SCREE_CLI_CREW_H
#define SCREE_CLI_CREW_H

#include "../console.h"

/* The first member of whatever is worked on. */
typedef struct Task {
    struct Task *next;
} Task;

/* First in, first out. */
typedef struct TaskQueue {
    Task *first, *last;
    uint32_t count;
} TaskQueue;

void task_queue_push(TaskQueue *queue, Task *task);
Task *task_queue_pop(TaskQueue *queue); /* NULL if it is empty */

typedef struct Crew Crew;

/* Destroy the crew even if this fails. */
Status crew_create(uint32_t thread_count, void (*work)(Task *task), Crew **out);

/* Waits for the tasks that have started, and drops the others. */
void crew_destroy(Crew *crew);

void crew_give(Crew *crew, Task *task);

/* A finished task; without `wait`, NULL if there is none yet. */
Task *crew_take(Crew *crew, bool wait);

#endif
