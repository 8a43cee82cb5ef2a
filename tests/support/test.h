/* What every test includes: cmocka, result checks, seeded random numbers and files. */
#ifndef SCREE_TESTS_TEST_H
#define SCREE_TESTS_TEST_H

#include <scree/core.h>

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define assert_ok(call) check_result((call), SCREE_OK, NULL, __FILE__, __LINE__)

/* The call fails with `code`, and its message contains `text`. */
#define assert_fails(call, code, text) check_result((call), (code), (text), __FILE__, __LINE__)

void check_result(ScreeResult actual, ScreeResult expected, const char *text, const char *file, int line);

/* Runs a test program's cases; its first argument, if any, is a pattern such as "crack*" that picks among them. */
#define RUN_TESTS(argc, argv, tests, setup, teardown)                                                                  \
    (cmocka_set_test_filter((argc) > 1 ? (argv)[1] : NULL), cmocka_run_group_tests(tests, setup, teardown))

typedef struct Random {
    uint64_t state; /* the seed */
} Random;

uint32_t random_u32(Random *random);
uint32_t random_below(Random *random, uint32_t limit);
double random_between(Random *random, double low, double high);

typedef struct TestPath {
    char text[1024];
} TestPath;

/* A path in a folder of this process's own, which is removed at exit. */
TestPath scratch_path(const char *name);
TestPath scratch_file(const char *name, const void *bytes, size_t size);

/* A path in the checkout. */
TestPath source_path(const char *name);

/* A file among other people's models, such as "models/koala.ply", in the folder that SCREE_SHARED names or else in
 * shared/ beside the checkout. Skips the test if it is absent. */
TestPath shared_path(const char *name);

#endif
