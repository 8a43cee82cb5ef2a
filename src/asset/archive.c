#include "asset/archive.h"

#include <math.h>
#include <string.h>

static bool can_read(Archive *archive, size_t count, size_t item_bytes) {
    if (archive_ok(archive) && count > (archive->bytes.count - archive->read_bytes) / item_bytes)
        archive->result = FAIL(SCREE_ERROR_FORMAT, "it claims more than it holds");
    return archive_ok(archive);
}

void archive_bytes(Archive *archive, void *bytes, size_t size) {
    if (!size || !archive_ok(archive))
        return;
    if (archive->reading) {
        if (!can_read(archive, size, 1))
            return;
        memcpy(bytes, archive->bytes.items + archive->read_bytes, size);
        archive->read_bytes += size;
        return;
    }
    archive->result = ARRAY_RESERVE(archive->bytes, archive->bytes.count + size);
    if (!archive_ok(archive))
        return;
    memcpy(archive->bytes.items + archive->bytes.count, bytes, size);
    archive->bytes.count += size;
}

void archive_u32(Archive *archive, uint32_t *value) {
    archive_bytes(archive, value, sizeof *value);
}

void archive_u64(Archive *archive, uint64_t *value) {
    archive_bytes(archive, value, sizeof *value);
}

void archive_enum(Archive *archive, void *value, uint32_t last) {
    uint32_t number = 0;
    memcpy(&number, value, sizeof number);
    archive_u32(archive, &number);
    if (archive_ok(archive) && number > last)
        archive->result = FAIL(SCREE_ERROR_FORMAT, "a choice from 0 to %u is %u", last, number);
    if (archive_ok(archive) && archive->reading)
        memcpy(value, &number, sizeof number);
}

void archive_bool(Archive *archive, bool *value) {
    uint32_t number = *value;
    archive_enum(archive, &number, 1);
    if (archive->reading)
        *value = number;
}

void archive_name(Archive *archive, const char **name) {
    bool is_present = *name;
    archive_bool(archive, &is_present);
    if (!is_present || !archive_ok(archive))
        return;
    uint32_t length = *name ? (uint32_t)strlen(*name) : 0;
    archive_u32(archive, &length);
    if (archive->reading) /* two bytes a character leave space for the terminator */
        *name = length ? archive_allocate(archive, archive->arena, length, 1, 2) : "";
    archive_bytes(archive, (char *)*name, length);
}

/* A name from glTF is a URI, whose separators may be escaped. */
void archive_file_name(Archive *archive, const char **name) {
    static const char *const separators[] = {"/", "\\", "%2F", "%2f", "%5C", "%5c"};
    const char *written = *name;
    for (const char *at = *name; at && *at; at++)
        for (size_t i = 0; i < COUNT_OF(separators); i++)
            if (strncmp(at, separators[i], strlen(separators[i])) == 0)
                written = at + strlen(separators[i]);
    archive_name(archive, archive->reading ? name : &written);
}

static void archive_reals(Archive *archive, void *values, size_t count, size_t item_bytes) {
    archive_bytes(archive, values, count * item_bytes);
    for (size_t i = 0; i < count && archive_ok(archive); i++) {
        if (item_bytes == sizeof(float) ? isfinite(((float *)values)[i]) : isfinite(((double *)values)[i]))
            continue;
        if (archive->reading)
            archive->result = FAIL(SCREE_ERROR_FORMAT, "a number is not finite");
        else
            memset(archive->bytes.items + archive->bytes.count - (count - i) * item_bytes, 0, item_bytes);
    }
}

void archive_f32s(Archive *archive, void *values, size_t count) {
    archive_reals(archive, values, count, sizeof(float));
}

void archive_f64s(Archive *archive, void *values, size_t count) {
    archive_reals(archive, values, count, sizeof(double));
}

const void *archive_take(Archive *archive, size_t size) {
    if (!can_read(archive, size, 1))
        return NULL;
    archive->read_bytes += size;
    return archive->bytes.items + archive->read_bytes - size;
}

void *archive_allocate(Archive *archive, Arena *arena, size_t count, size_t min_bytes, size_t item_bytes) {
    if (!can_read(archive, count, min_bytes))
        return NULL;
    void *items = arena ? arena_allocate(arena, count, item_bytes) : memory_allocate(count, item_bytes);
    if (!items)
        archive->result = SCREE_ERROR_MEMORY;
    return items;
}
