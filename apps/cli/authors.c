#include "authors.h"

#include "console.h"
#include "system.h"

#include <stdio.h>
#include <string.h>

enum {
    START_BYTES = 512,
    PNG_MARK_AT = 41,
    NPY_HEADER_AT = 10,
    NPY_VALUES_AT = 128,
};

#define NPY_SIGNATURE "\x93NUMPY"
#define EXR_SIGNATURE "v/1\1"

static bool starts_with(const char *bytes, const char *signature) {
    return memcmp(bytes, signature, strlen(signature)) == 0;
}

static bool has_exr_mark(const char *bytes, size_t size) {
    for (size_t at = 0; at + sizeof EXR_MARK <= size; at++)
        if (memcmp(bytes + at, EXR_MARK, sizeof EXR_MARK - 1) == 0)
            return true;
    return false;
}

Author file_author(const char *path) {
    /* Photographs get misnamed, so JPEG, TIFF and WebP count too. */
    static const char *const signatures[] = {PNG_SIGNATURE, NPY_SIGNATURE, EXR_SIGNATURE, "\xFF\xD8\xFF",
                                             "II*",         "MM",          "RIFF"};
    char start[START_BYTES + 1] = "";
    FILE *stream = system_is_irregular(path) ? NULL : fopen(path, "rb");
    if (!stream)
        return AUTHOR_NONE;
    size_t size = fread(start, 1, START_BYTES, stream);
    fclose(stream);
    if (starts_with(start, PNG_SIGNATURE) && memcmp(start + PNG_MARK_AT, PNG_MARK, sizeof PNG_MARK - 1) == 0)
        return AUTHOR_SCREE;
    if (starts_with(start, EXR_SIGNATURE) && has_exr_mark(start, size))
        return AUTHOR_SCREE;
    start[NPY_VALUES_AT] = '\0';
    if (starts_with(start, NPY_SIGNATURE) && strstr(start + NPY_HEADER_AT, NPY_MARK))
        return AUTHOR_SCREE;
    for (size_t i = 0; size && i < COUNT_OF(signatures); i++)
        if (starts_with(start, signatures[i]))
            return AUTHOR_OTHER;
    return AUTHOR_NONE;
}
