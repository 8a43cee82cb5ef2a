#include "support/test.h"

#include "base/file.h"

#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#define mkdir(path, mode) mkdir(path)
#define NOT_FOUND "(error 2)" /* the words before it are in the user's language */
#define NO_FOLDER "(error 3)"
#else
#define NOT_FOUND "No such file"
#define NO_FOLDER NOT_FOUND
#endif

static void assert_holds(const char *path, const char *text) {
    MappedFile file;
    assert_ok(file_map(path, &file));
    assert_int_equal(file.size, strlen(text));
    if (file.size)
        assert_memory_equal(file.bytes, text, file.size);
    file_unmap(&file);
}

static void what_is_written_is_read(void **state) {
    assert_holds(scratch_file("caf\xC3\xA9 1.txt", "scree", 5).text, "scree");
    assert_holds(scratch_file("empty", NULL, 0).text, "");
}

static void a_file_changes_whole_or_not_at_all(void **state) {
    TestPath folder = scratch_path("whole");
    assert_int_equal(mkdir(folder.text, 0700), 0);
    TestPath path = scratch_file("whole/file", "old", 3);
    for (int succeeds = 0; succeeds < 2; succeeds++) {
        ScreeResult result = succeeds ? SCREE_OK : SCREE_ERROR_CANCELLED;
        FileWriter *writer;
        assert_ok(file_writer_open(path.text, &writer));
        assert_ok(file_writer_append(writer, "ne", 2));
        assert_ok(file_writer_append(writer, "w!", 2));
        assert_holds(path.text, "old");
        assert_int_equal(file_writer_close(writer, result), result);
        assert_holds(path.text, succeeds ? "new!" : "old");
    }
    assert_int_equal(unlink(path.text), 0);
    assert_int_equal(rmdir(folder.text), 0); /* so no temporary file was left */
}

static void only_regular_files_are_read_or_replaced(void **state) {
    MappedFile file;
#ifndef _WIN32
    TestPath fifo = scratch_path("fifo");
    assert_int_equal(mkfifo(fifo.text, 0600), 0);
    assert_fails(file_map(fifo.text, &file), SCREE_ERROR_IO, "not a regular file");
    assert_fails(file_write(fifo.text, "x", 1), SCREE_ERROR_IO, "not a regular file");
#endif
    assert_fails(file_map(scratch_path("").text, &file), SCREE_ERROR_IO, "not a regular file");
    assert_fails(file_map(scratch_path("absent").text, &file), SCREE_ERROR_IO, NOT_FOUND);
    assert_fails(file_write(scratch_path("").text, "x", 1), SCREE_ERROR_IO, "not a regular file");
    assert_fails(file_write(scratch_path("absent/file").text, "x", 1), SCREE_ERROR_IO, NO_FOLDER);
}

static void a_parked_reader_notices_a_change(void **state) {
    FileReader *reader = NULL;
    char text[3] = "";
    assert_ok(file_reader_open(scratch_file("parked", "scree", 5).text, &reader));
    file_reader_park(reader);
    assert_ok(file_reader_read(reader, 1, text, 2));
    assert_string_equal(text, "cr");
    scratch_file("parked", "gravel", 6);
    assert_fails(file_reader_read(reader, 1, text, 2), SCREE_ERROR_IO, "has changed");
    file_reader_close(reader);
}

static void count_release(void *user) {
    ++*(int *)user;
}

static void an_input_is_released_with_its_last_reference(void **state) {
    int releases = 0;
    FileReader *reader = NULL;
    char text[3] = "";
    ScreeInput input = {.size_bytes = 5, .release = count_release, .user = &releases};
    assert_fails(file_reader_from_input(&input, &reader), SCREE_ERROR_ARGUMENT, "neither bytes nor");
    assert_int_equal(releases, 1);
    input.bytes = "scree";
    assert_ok(file_reader_from_input(&input, &reader));
    file_reader_close(file_reader_retain(reader));
    assert_ok(file_reader_read(reader, 3, text, 2));
    assert_string_equal(text, "ee");
    assert_fails(file_reader_read(reader, 4, text, 2), SCREE_ERROR_IO, "past the end");
    assert_int_equal(releases, 1);
    file_reader_close(reader);
    assert_int_equal(releases, 2);
}

static void extensions_match_in_any_case(void **state) {
    assert_true(path_has_extension("a.b/Scan.PlY", ".ply"));
    assert_false(path_has_extension("a.ply/scan", ".ply"));
    assert_false(path_has_extension("scan.ply.gz", ".ply"));
    assert_false(path_has_extension("ply", ".ply"));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_written_is_read),
        cmocka_unit_test(a_file_changes_whole_or_not_at_all),
        cmocka_unit_test(only_regular_files_are_read_or_replaced),
        cmocka_unit_test(a_parked_reader_notices_a_change),
        cmocka_unit_test(an_input_is_released_with_its_last_reference),
        cmocka_unit_test(extensions_match_in_any_case),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
