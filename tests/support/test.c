#include "support/test.h"

#include "base/file.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static char scratch_folder[512];

void check_result(ScreeResult actual, ScreeResult expected, const char *text, const char *file, int line) {
    if (actual == expected && (!text || strstr(scree_error_message(), text)))
        return;
    fail_msg("%s:%d: expected result %d \"%s\", got %d \"%s\"", file, line, expected, text ? text : "", actual,
             actual == SCREE_OK ? "" : scree_error_message());
}

/* SplitMix64 */
uint32_t random_u32(Random *random) {
    uint64_t z = random->state += 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
    return (uint32_t)((z ^ (z >> 31)) >> 32);
}

uint32_t random_below(Random *random, uint32_t limit) {
    return (uint32_t)((uint64_t)random_u32(random) * limit >> 32);
}

double random_between(Random *random, double low, double high) {
    return low + (high - low) * (random_u32(random) / 4294967296.0);
}

static TestPath join(const char *folder, const char *name) {
    TestPath path;
    assert_true(snprintf(path.text, sizeof path.text, "%s/%s", folder, name) < (int)sizeof path.text);
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    return remove(path);
}

static void remove_scratch_folder(void) {
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

TestPath scratch_path(const char *name) {
    if (!scratch_folder[0]) {
#ifdef _WIN32
        snprintf(scratch_folder, sizeof scratch_folder, "%s/scree-test-%d-%lld", getenv("TEMP"), getpid(),
                 (long long)time(NULL));
        assert_int_equal(mkdir(scratch_folder), 0);
#else
        const char *parent = getenv("TMPDIR");
        snprintf(scratch_folder, sizeof scratch_folder, "%s/scree-test-XXXXXX", parent ? parent : "/tmp");
        assert_non_null(mkdtemp(scratch_folder));
#endif
        atexit(remove_scratch_folder);
    }
    return join(scratch_folder, name);
}

TestPath scratch_file(const char *name, const void *bytes, size_t size) {
    TestPath path = scratch_path(name);
    assert_ok(file_write(path.text, bytes, size));
    return path;
}

TestPath source_path(const char *name) {
    return join(SOURCE_FOLDER, name);
}

TestPath shared_path(const char *name) {
    const char *folder = getenv("SCREE_SHARED");
    TestPath path = join(folder ? folder : SOURCE_FOLDER "/../shared", name);
    if (access(path.text, R_OK) != 0) {
        print_message("skipped: %s is absent\n", path.text);
        skip();
    }
    return path;
}
