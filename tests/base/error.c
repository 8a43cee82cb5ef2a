#include "support/test.h"

#include "base/error.h"
#include "base/thread.h"

#include <stdio.h>

static ScreeResult check_face(int face) {
    return face < 3 ? SCREE_OK : FAIL(SCREE_ERROR_FORMAT, "face %d is bad", face);
}

static ScreeResult check_faces(int *checked) {
    for (*checked = 0; *checked < 10; ++*checked)
        TRY(check_face(*checked));
    return SCREE_OK;
}

static void a_failure_travels_up_and_gains_prefixes(void **state) {
    int checked;
    assert_fails(check_faces(&checked), SCREE_ERROR_FORMAT, "face 3 is bad");
    assert_int_equal(checked, 3);
    error_prefix("mesh %d", 7);
    error_prefix("a.ply");
    assert_string_equal(scree_error_message(), "a.ply: mesh 7: face 3 is bad");
}

static void a_message_is_one_line_of_bounded_length(void **state) {
    error_set("name '%s'", "caf\xC3\xA9\n\x1B[2J");
    assert_string_equal(scree_error_message(), "name 'caf\xC3\xA9?\?[2J'");
    error_set("%5000d", 1);
    error_prefix("file");
    assert_int_equal(strlen(scree_error_message()), ERROR_MESSAGE_BYTES - 1);
    assert_memory_equal(scree_error_message(), "file: ", 6);
}

static void fail_elsewhere(void *user) {
    error_set("theirs");
}

static void each_thread_has_its_own_message(void **state) {
    Thread *thread;
    error_set("mine");
    assert_ok(thread_start(fail_elsewhere, NULL, &thread));
    thread_join(thread);
    assert_string_equal(scree_error_message(), "mine");
}

static void keep_warning(void *user, const char *message) {
    snprintf(user, 64, "%s", message);
}

static void warnings_reach_a_logger_if_there_is_one(void **state) {
    char kept[64] = "";
    log_warning(&(ScreeLogger){keep_warning, kept}, "%d\npoints", 5);
    log_warning(&(ScreeLogger){.user = kept}, "lost");
    log_warning(NULL, "lost");
    assert_string_equal(kept, "5?points");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failure_travels_up_and_gains_prefixes),
        cmocka_unit_test(a_message_is_one_line_of_bounded_length),
        cmocka_unit_test(each_thread_has_its_own_message),
        cmocka_unit_test(warnings_reach_a_logger_if_there_is_one),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
