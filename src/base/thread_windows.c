#include "base/thread.h"

#include "base/maths.h"
#include "base/memory.h"
#include "base/wide_windows.h"

#include <process.h>

struct Thread {
    HANDLE handle;
    void (*run)(void *user);
    void *user;
};

struct Lock {
    SRWLOCK mutex;
    CONDITION_VARIABLE condition;
};

static unsigned __stdcall thread_main(void *argument) {
    Thread *thread = argument;
    thread->run(thread->user);
    return 0;
}

ScreeResult thread_start(void (*run)(void *user), void *user, Thread **out) {
    TRY(ALLOCATE(*out, 1));
    **out = (Thread){.run = run, .user = user};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C runtime gives handles as integers */
    (*out)->handle = (HANDLE)_beginthreadex(NULL, 0, thread_main, *out, 0, NULL);
    if ((*out)->handle)
        return SCREE_OK;
    ScreeResult result = windows_fail(SCREE_ERROR_MEMORY, "start a thread");
    free(*out);
    *out = NULL;
    return result;
}

void thread_join(Thread *thread) {
    if (!thread)
        return;
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}

ScreeResult lock_create(Lock **out) {
    TRY(ALLOCATE(*out, 1));
    **out = (Lock){SRWLOCK_INIT, CONDITION_VARIABLE_INIT};
    return SCREE_OK;
}

void lock_destroy(Lock *lock) {
    free(lock);
}

void lock_acquire(Lock *lock) {
    AcquireSRWLockExclusive(&lock->mutex);
}

void lock_release(Lock *lock) {
    ReleaseSRWLockExclusive(&lock->mutex);
}

void lock_wait(Lock *lock) {
    SleepConditionVariableSRW(&lock->condition, &lock->mutex, INFINITE, 0);
}

void lock_wake_all(Lock *lock) {
    WakeAllConditionVariable(&lock->condition);
}

uint32_t core_count(void) {
    return MAX(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS), 1);
}

double clock_seconds(void) {
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / (double)per_second.QuadPart;
}
