#include "support/test.h"

#include "base/jobs.h"
#include "base/thread.h"

enum {
    MAX_THREADS = 5,
    SIDE = 40
};

typedef struct Tally {
    Jobs *jobs;
    _Atomic int runs[SIDE];
    _Atomic int in_lane[MAX_THREADS];
} Tally;

/* cmocka's checks belong to the main thread, so jobs object through their result. */
static ScreeResult count_run(void *user, uint32_t index, uint32_t lane) {
    Tally *tally = user;
    if (lane >= jobs_thread_count(tally->jobs) || tally->in_lane[lane]++)
        return FAIL(SCREE_ERROR_ARGUMENT, "lane %u is out of range or in use", lane);
    tally->runs[index]++;
    tally->in_lane[lane]--;
    return SCREE_OK;
}

static void assert_ran_once(const Tally *tally, uint32_t count) {
    for (uint32_t i = 0; i < SIDE; i++)
        assert_int_equal(tally->runs[i], i < count);
}

static void at_each_thread_count(void (*check)(Jobs *jobs)) {
    for (uint32_t threads = 1; threads <= MAX_THREADS; threads++) {
        Jobs *jobs;
        assert_ok(jobs_create(threads, &jobs));
        assert_int_equal(jobs_thread_count(jobs), threads);
        check(jobs);
        jobs_destroy(jobs);
    }
}

static void check_counts(Jobs *jobs) {
    for (uint32_t count = 0; count <= SIDE; count++) {
        Tally tally = {.jobs = jobs};
        assert_ok(jobs_for(jobs, count, count_run, &tally));
        assert_ran_once(&tally, count);
    }
}

static void every_index_runs_once_in_a_free_lane(void **state) {
    at_each_thread_count(check_counts);
}

static ScreeResult run_row(void *user, uint32_t index, uint32_t lane) {
    Tally *row = (Tally *)user + index;
    return jobs_for(row->jobs, SIDE, count_run, row);
}

static void check_nesting(Jobs *jobs) {
    Tally rows[SIDE];
    for (int i = 0; i < SIDE; i++)
        rows[i] = (Tally){.jobs = jobs};
    assert_ok(jobs_for(jobs, SIDE, run_row, rows));
    for (int i = 0; i < SIDE; i++)
        assert_ran_once(&rows[i], SIDE);
}

static void loops_nest(void **state) {
    at_each_thread_count(check_nesting);
}

static ScreeResult fail_from_17(void *user, uint32_t index, uint32_t lane) {
    ++*(_Atomic uint32_t *)user;
    return index < 17 ? SCREE_OK : FAIL(index == 17 ? SCREE_ERROR_FORMAT : SCREE_ERROR_IO, "index %u.", index);
}

static void check_failure(Jobs *jobs) {
    for (int round = 0; round < 200; round++) {
        _Atomic uint32_t started = 0;
        assert_fails(jobs_for(jobs, UINT32_MAX, fail_from_17, &started), SCREE_ERROR_FORMAT, "index 17.");
        assert_true(started <= 17 + jobs_thread_count(jobs));
    }
}

static void the_lowest_failure_stops_the_loop_and_reaches_the_caller(void **state) {
    at_each_thread_count(check_failure);
}

static void check_background(Jobs *jobs) {
    Tally tally = {.jobs = jobs};
    JobLoop loop;
    jobs_start(jobs, &loop, SIDE, count_run, &tally);
    bool has_workers = jobs_thread_count(jobs) > 1;
    double give_up = clock_seconds() + 60;
    while (has_workers && !jobs_is_done(jobs, &loop))
        assert_true(clock_seconds() < give_up);
    assert_int_equal(jobs_is_done(jobs, &loop), has_workers);
    assert_ran_once(&tally, has_workers ? SIDE : 0);
    assert_ok(jobs_finish(jobs, &loop));
    assert_ran_once(&tally, SIDE);
}

static void workers_run_a_background_loop_by_themselves(void **state) {
    at_each_thread_count(check_background);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_index_runs_once_in_a_free_lane),
        cmocka_unit_test(loops_nest),
        cmocka_unit_test(the_lowest_failure_stops_the_loop_and_reaches_the_caller),
        cmocka_unit_test(workers_run_a_background_loop_by_themselves),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
