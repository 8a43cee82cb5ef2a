#include "import/window.h"

#include <inttypes.h>

enum {
    WINDOW_BYTES = 1 << 18,
    /* A line that outgrows the window is held twice as the window doubles, and what it describes takes more. */
    BYTES_PER_LINE_BYTE = 4
};

ScreeResult window_open(const ReadRequest *request, Window *out) {
    *out = (Window){.request = request, .file_bytes = file_reader_size(request->file)};
    out->capacity = MIN(out->file_bytes, WINDOW_BYTES);
    TRY(ALLOCATE(out->bytes, out->capacity));
    out->rest = (Text){out->bytes, out->bytes};
    return window_extend(out);
}

ScreeResult window_begin_text(Window *window) {
    MappedFile start = {.bytes = (const uint8_t *)window->rest.at, .size = text_length(window->rest)};
    return text_open(start, &window->rest);
}

ScreeResult window_reserve(Window *window, size_t size) {
    size = MIN(size, window_left(window));
    if (size <= window->capacity)
        return SCREE_OK;
    char *grown = NULL;
    size_t kept = text_length(window->rest);
    TRY(ALLOCATE(grown, size));
    memcpy(grown, window->rest.at, kept);
    free(window->bytes);
    window->word_limit = window->line_limit = window->bytes = grown;
    window->capacity = size;
    window->rest = (Text){grown, grown + kept};
    return SCREE_OK;
}

static ScreeResult move_rest_to_front(Window *window) {
    size_t kept = text_length(window->rest);
    if (kept == window->capacity) {
        TRY(workspace_require(window->request->workspace, (uint64_t)BYTES_PER_LINE_BYTE * kept, "so long a line"));
        return window_reserve(window, 2 * kept);
    }
    memmove(window->bytes, window->rest.at, kept);
    window->rest = (Text){window->bytes, window->bytes + kept};
    return SCREE_OK;
}

ScreeResult window_extend(Window *window) {
    TRY(move_rest_to_front(window));
    size_t kept = text_length(window->rest);
    size_t size = MIN(window->capacity - kept, window->file_bytes - window->end_offset);
    TRY(file_reader_read(window->request->file, window->end_offset, window->bytes + kept, size));
    window->end_offset += size;
    const char *limit = window->rest.end += size;
    while (limit > window->bytes && !text_is_space(limit[-1]))
        limit--;
    window->word_limit = limit;
    while (limit > window->bytes && !text_is_line_end(limit[-1]))
        limit--;
    window->line_limit = limit;
    return reader_advance(window->request, size);
}

ScreeResult window_seek(Window *window, uint64_t offset) {
    bool holds_all = !window->bytes;
    if (holds_all ||
        (offset <= window->end_offset && window->end_offset - offset <= (size_t)(window->rest.end - window->bytes))) {
        window->rest.at = window->rest.end - (window->end_offset - offset);
        return SCREE_OK;
    }
    window->rest.at = window->rest.end;
    window->end_offset = offset;
    return window_extend(window);
}

ScreeResult window_is_padding(Window *window, bool *out) {
    while ((*out = text_is_padding(window->rest)) && !window_holds_end(window)) {
        window->rest.at = window->rest.end;
        TRY(window_extend(window));
    }
    return SCREE_OK;
}

ScreeResult window_prefix_line_number(const Window *window, uint64_t offset, ScreeResult result) {
    if (result == SCREE_OK || result == SCREE_ERROR_CANCELLED)
        return result;
    char bytes[1 << 14], previous = 0;
    uint64_t line = 1;
    for (uint64_t at = 0; at < offset; at += sizeof bytes) {
        size_t size = MIN(offset - at, sizeof bytes);
        TRY(file_reader_read(window->request->file, at, bytes, size));
        for (size_t i = 0; i < size; previous = bytes[i++])
            line += bytes[i] == '\r' || (bytes[i] == '\n' && previous != '\r');
    }
    error_prefix("line %" PRIu64, line);
    return result;
}

void window_free(Window *window) {
    free(window->bytes);
}
