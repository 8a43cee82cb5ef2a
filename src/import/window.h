/* Reads a file from front to back through a sliding window. Each call that takes a Window may move its bytes. */
#ifndef SCREE_IMPORT_WINDOW_H
#define SCREE_IMPORT_WINDOW_H

#include "import/reader.h"
#include "import/text.h"

typedef struct Window {
    Text rest; /* what is in memory and not yet read; the caller advances it */
    const ReadRequest *request;
    uint64_t end_offset, file_bytes;     /* `rest` ends at the first */
    const char *word_limit, *line_limit; /* a word, or a line, that begins before this ends in the window */
    char *bytes;
    size_t capacity;
} Window;

/* At the start of the request's file. Free it on failure too. */
ScreeResult window_open(const ReadRequest *request, Window *out);

/* For bytes that are all in memory. It needs no freeing. */
static inline Window window_over(const ReadRequest *request, const void *bytes, size_t size) {
    const char *end = (const char *)bytes + size;
    return (Window){{bytes, end}, request, size, size, end, end, NULL, 0};
}

/* Right after opening: skips a UTF-8 byte order mark, and refuses UTF-16. */
ScreeResult window_begin_text(Window *window);

static inline uint64_t window_offset(const Window *window) {
    return window->end_offset - text_length(window->rest);
}

/* The bytes that are left in the file. */
static inline uint64_t window_left(const Window *window) {
    return window->file_bytes - window_offset(window);
}

static inline bool window_holds_end(const Window *window) {
    return window->end_offset == window->file_bytes;
}

/* Adds to `rest`, which must not reach the file's end yet. */
ScreeResult window_extend(Window *window);

/* Lets the window hold at least `size` bytes at once, unless fewer are left. */
ScreeResult window_reserve(Window *window, size_t size);

ScreeResult window_seek(Window *window, uint64_t offset);

/* Makes `rest` hold `size` bytes, or all that are left. */
static inline ScreeResult window_hold(Window *window, size_t size) {
    while (text_length(window->rest) < size && !window_holds_end(window))
        TRY(window_extend(window));
    return SCREE_OK;
}

/* Skips space, and makes `rest` hold the whole of the next word. It is empty if there is none. */
static inline ScreeResult window_hold_word(Window *window) {
    while (text_skip_space(&window->rest), window->rest.at >= window->word_limit && !window_holds_end(window))
        TRY(window_extend(window));
    return SCREE_OK;
}

/* Makes `rest` hold what is left of the line, and the first byte of its ending. */
static inline ScreeResult window_hold_line(Window *window) {
    while (window->rest.at >= window->line_limit && !window_holds_end(window))
        TRY(window_extend(window));
    return SCREE_OK;
}

/* Skips space, and makes `rest` hold the whole of the next line. It is empty if there is none. */
static inline ScreeResult window_hold_next_line(Window *window) {
    TRY(window_hold_word(window));
    return window_hold_line(window);
}

/* Whether the rest of the file passes text_is_padding. Moves the window. */
ScreeResult window_is_padding(Window *window, bool *out);

/* Puts the number of the line that holds `offset` before the error message, and returns `result`. */
ScreeResult window_prefix_line_number(const Window *window, uint64_t offset, ScreeResult result);

void window_free(Window *window);

#endif
