/* The out-of-core gather, on a table whose records follow from their numbers and whose reads are counted. */
#include "import/gather.h"
#include "support/test.h"

enum {
    RECORD_COUNT = 1 << 20,
    STRIDE = 16, /* a record is its number and the complement of that; padding follows */
    TABLE_BYTES = RECORD_COUNT * STRIDE,
    MAX_INDICES = 4000
};

typedef struct Trial {
    uint32_t batch_count, index_count;
    uint32_t spread;                      /* of one batch's indices */
    _Atomic uint64_t reads, bytes_read;   /* of the table */
    _Atomic uint32_t deferrals, finishes; /* of batches */
    _Atomic uint32_t wrong_records;
    uint64_t readable_bytes; /* in all, or 0 for any */
    Table table;
} Trial;

static bool read_table(void *user, uint64_t offset, void *bytes, size_t size) {
    Trial *trial = user;
    trial->reads++;
    uint64_t total = trial->bytes_read += size;
    for (size_t i = 0; i < size; i += sizeof(uint32_t)) {
        uint32_t number = (uint32_t)((offset + i) / STRIDE), word = (offset + i) % STRIDE ? ~number : number;
        memcpy((char *)bytes + i, &word, sizeof word);
    }
    return !trial->readable_bytes || total <= trial->readable_bytes;
}

static ScreeResult run_batch(void *user, Gatherer *gatherer) {
    Trial *trial = user;
    Random random = {gatherer->batch + 1};
    uint32_t wanted[MAX_INDICES], places[MAX_INDICES], first = random_below(&random, RECORD_COUNT - trial->spread + 1);
    for (uint32_t i = 0; i < trial->index_count; i++)
        wanted[i] = places[i] = i % 7 == 6 ? wanted[i / 2] : first + random_below(&random, trial->spread);
    const uint8_t *records = NULL;
    TRY(gather_select(gatherer, places, trial->index_count));
    TRY(gather_fetch(gatherer, &trial->table, &records));
    trial->deferrals += gatherer->is_deferred;
    trial->finishes += !gatherer->is_deferred;
    uint32_t wrong = 0;
    for (size_t i = 0; records && i < trial->index_count; i++)
        wrong += memcmp(records + places[i] * sizeof(uint32_t[2]), (uint32_t[]){wanted[i], ~wanted[i]}, 8) != 0;
    for (size_t i = 1; i < gatherer->selected.count; i++)
        wrong += gatherer->selected.items[i - 1] >= gatherer->selected.items[i];
    trial->wrong_records += wrong;
    return SCREE_OK;
}

static ScreeResult run_trial(Trial *trial) {
    Workspace workspace = {.working_bytes = 1 << 22};
    FileReader *file = NULL;
    assert_ok(jobs_create(3, &workspace.jobs));
    assert_ok(spill_create(scratch_path("").text, 1 << 18, &workspace.scratch));
    ScreeInput input = {.size_bytes = TABLE_BYTES, .read = read_table, .user = trial};
    assert_ok(file_reader_from_input(&input, &file));
    trial->table = (Table){extent_of_file(file), STRIDE, RECORD_COUNT, sizeof(uint32_t[2])};
    ReadRequest request = {.workspace = &workspace, .progress = &(ReadProgress){.bytes = 0}};
    ScreeResult result = gather_run(
        &(GatherDesc){.request = &request, .batch_count = trial->batch_count, .run = run_batch, .user = trial});
    file_reader_close(file);
    workspace_free(&workspace);
    assert_int_equal(trial->wrong_records, 0);
    if (result == SCREE_OK)
        assert_int_equal(trial->finishes, trial->batch_count);
    return result;
}

static void coherent_batches_take_one_read(void **state) {
    Trial trial = {.batch_count = 50, .index_count = MAX_INDICES, .spread = 3000};
    assert_ok(run_trial(&trial));
    assert_int_equal(trial.deferrals, 0);
    assert_int_equal(trial.reads, 50);
}

static void scattered_batches_read_the_table_once(void **state) {
    Trial trial = {.batch_count = 50, .index_count = MAX_INDICES, .spread = RECORD_COUNT};
    assert_ok(run_trial(&trial));
    assert_int_equal(trial.deferrals, 50);
    assert_true(trial.bytes_read <= TABLE_BYTES && trial.reads < 50);
}

static void batches_go_in_rounds(void **state) {
    Trial trial = {.batch_count = 5000, .index_count = 60, .spread = RECORD_COUNT / 8};
    assert_ok(run_trial(&trial));
    assert_int_equal(trial.deferrals, 5000);
    assert_true(trial.bytes_read > TABLE_BYTES && trial.bytes_read <= 2 * (uint64_t)TABLE_BYTES);
}

static void a_few_scattered_indices_do_not_read_the_table(void **state) {
    Trial trial = {.batch_count = 3, .index_count = 100, .spread = RECORD_COUNT};
    assert_ok(run_trial(&trial));
    assert_true(trial.bytes_read < TABLE_BYTES / 100);
}

static void a_failed_read_is_reported(void **state) {
    Trial trial = {.batch_count = 9, .index_count = MAX_INDICES, .spread = RECORD_COUNT, .readable_bytes = 5 << 20};
    assert_fails(run_trial(&trial), SCREE_ERROR_IO, "the read function failed");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(coherent_batches_take_one_read),
        cmocka_unit_test(scattered_batches_read_the_table_once),
        cmocka_unit_test(batches_go_in_rounds),
        cmocka_unit_test(a_few_scattered_indices_do_not_read_the_table),
        cmocka_unit_test(a_failed_read_is_reported),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
