/* Disk space is handed out in segments, which are filled from the front and used again once all their blobs are gone.
 * Writers take turns over several files, because a file system lets one thread at a time extend a file. */
#include "base/spill.h"

#include "base/file_os.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/thread.h"

#include <string.h>

enum {
    FILE_COUNT = 8,
    FILE_SHIFT = 56, /* a blob's offset has its file above this */
    SEGMENT_BYTES = 4 << 20,
};

typedef struct SpillFile {
    OsFile file;
    bool is_open;
    Array(uint32_t) users; /* per segment: the blobs in it, and one more while it is being filled */
    size_t first_free;     /* no segment before it is free */
    uint64_t cursor, end;  /* the unused rest of the segment that is being filled; both 0 if there is none */
} SpillFile;

struct Spill {
    char *folder;
    Lock *lock;
    uint64_t memory_left;
    uint32_t turn;
    SpillFile files[FILE_COUNT];
};

ScreeResult spill_create(const char *folder, uint64_t memory_bytes, Spill **out) {
    folder = folder ? folder : os_temporary_folder();
    TRY(ALLOCATE(*out, 1));
    Spill *spill = *out;
    spill->memory_left = memory_bytes;
    ScreeResult result = ALLOCATE(spill->folder, strlen(folder) + 1);
    if (result == SCREE_OK) {
        memcpy(spill->folder, folder, strlen(folder) + 1);
        result = lock_create(&spill->lock);
    }
    if (result != SCREE_OK) {
        spill_destroy(spill);
        *out = NULL;
    }
    return result;
}

void spill_destroy(Spill *spill) {
    if (!spill)
        return;
    /* Closing a file waits for the system to finish writing it back, unless it has nothing left to write. */
    for (const SpillFile *file = spill->files; file < spill->files + FILE_COUNT; file++)
        if (file->is_open)
            os_file_empty(&file->file);
    for (SpillFile *file = spill->files; file < spill->files + FILE_COUNT; file++) {
        if (file->is_open)
            os_file_close(&file->file);
        free(file->users.items);
    }
    lock_destroy(spill->lock);
    free(spill->folder);
    free(spill);
}

static void add_users(SpillFile *file, uint64_t offset, uint64_t size, int change) {
    for (size_t segment = offset / SEGMENT_BYTES; segment <= (offset + size - 1) / SEGMENT_BYTES; segment++) {
        file->users.items[segment] += (uint32_t)change;
        if (!file->users.items[segment])
            file->first_free = MIN(file->first_free, segment);
    }
}

/* Finds the first run of `count` free segments, which may reach past the end of the file. */
static ScreeResult find_segments(SpillFile *file, size_t count, size_t *first) {
    while (file->first_free < file->users.count && file->users.items[file->first_free])
        file->first_free++;
    *first = file->first_free;
    for (size_t at = *first; at < MIN(*first + count, file->users.count); at++)
        *first = file->users.items[at] ? at + 1 : *first;
    while (file->users.count < *first + count)
        TRY(ARRAY_PUSH(file->users, 0));
    return SCREE_OK;
}

static ScreeResult take_space(const Spill *spill, SpillFile *file, size_t size, uint64_t *offset) {
    if (!file->is_open)
        TRY(os_file_create_unnamed(spill->folder, &file->file));
    file->is_open = true;
    if (size > file->end - file->cursor) {
        size_t first = 0, count = DIVIDE_UP(size, SEGMENT_BYTES);
        TRY(find_segments(file, count, &first));
        if (file->end)
            add_users(file, file->end - 1, 1, -1);
        file->cursor = (uint64_t)first * SEGMENT_BYTES;
        file->end = file->cursor + (uint64_t)count * SEGMENT_BYTES;
        add_users(file, file->end - 1, 1, 1);
    }
    *offset = file->cursor;
    file->cursor += size;
    add_users(file, *offset, size, 1);
    return SCREE_OK;
}

static ScreeResult name_folder(const Spill *spill, ScreeResult result) {
    if (result != SCREE_OK)
        error_prefix("a temporary file in %s", spill->folder);
    return result;
}

static ScreeResult reserve_in_file(Spill *spill, size_t size, Blob *out) {
    uint64_t offset = 0;
    lock_acquire(spill->lock);
    uint64_t number = spill->turn++ % FILE_COUNT;
    ScreeResult result = take_space(spill, &spill->files[number], size, &offset);
    lock_release(spill->lock);
    if (result == SCREE_OK)
        *out = (Blob){.offset = number << FILE_SHIFT | offset, .size = size};
    return name_folder(spill, result);
}

ScreeResult spill_reserve(Spill *spill, size_t size, Blob *out) {
    *out = (Blob){0};
    if (!size)
        return SCREE_OK;
    lock_acquire(spill->lock);
    bool fits = size <= spill->memory_left;
    spill->memory_left -= fits ? size : 0;
    lock_release(spill->lock);
    if (!fits)
        return reserve_in_file(spill, size, out);
    TRY(ALLOCATE(out->bytes, size));
    out->size = size;
    return SCREE_OK;
}

static uint64_t offset_in_file(Blob blob) {
    return blob.offset & (((uint64_t)1 << FILE_SHIFT) - 1);
}

ScreeResult spill_write(const Spill *spill, Blob blob, uint64_t offset, const void *bytes, size_t size) {
    if (!size)
        return SCREE_OK;
    if (blob.bytes) {
        memcpy(blob.bytes + offset, bytes, size);
        return SCREE_OK;
    }
    const OsFile *file = &spill->files[blob.offset >> FILE_SHIFT].file;
    return name_folder(spill, os_file_write(file, offset_in_file(blob) + offset, bytes, size));
}

ScreeResult spill_put(Spill *spill, const void *bytes, size_t size, Blob *out) {
    TRY(spill_reserve(spill, size, out));
    ScreeResult result = spill_write(spill, *out, 0, bytes, size);
    if (result != SCREE_OK)
        spill_drop(spill, out);
    return result;
}

ScreeResult spill_read(const Spill *spill, Blob blob, uint64_t offset, void *bytes, size_t size) {
    if (!size)
        return SCREE_OK;
    if (blob.bytes) {
        memcpy(bytes, blob.bytes + offset, size);
        return SCREE_OK;
    }
    const OsFile *file = &spill->files[blob.offset >> FILE_SHIFT].file;
    return name_folder(spill, os_file_read_fully(file, offset_in_file(blob) + offset, bytes, size));
}

void spill_drop(Spill *spill, Blob *blob) {
    if (!blob->size)
        return;
    lock_acquire(spill->lock);
    if (blob->bytes)
        spill->memory_left += blob->size;
    else
        add_users(&spill->files[blob->offset >> FILE_SHIFT], offset_in_file(*blob), blob->size, -1);
    lock_release(spill->lock);
    free(blob->bytes);
    *blob = (Blob){0};
}
