#include "import/pieces.h"

enum {
    PIECES_PER_THREAD = 2,
    BYTES_PER_TEXT_BYTE = 16 /* with what is parsed from it, if its numbers are short */
};

uint32_t pieces_at_once(const Workspace *workspace) {
    uint32_t threads = jobs_thread_count(workspace->jobs);
    uint64_t fitting = workspace->working_bytes / ((uint64_t)PIECE_BYTES * BYTES_PER_TEXT_BYTE);
    return threads == 1 ? 1 : (uint32_t)CLAMP(fitting, 1, MIN(PIECES_PER_THREAD * threads, MAX_PIECES));
}

/* Just after the line end that closes the text's first piece, or NULL. */
static const char *find_end(Text text) {
    if (text_length(text) <= PIECE_BYTES)
        return NULL;
    const char *at = text.at + PIECE_BYTES, *last = at; /* the last that is not space */
    while (last > text.at && text_is_space(*last))
        last--;
    for (; at < text.end; at++) {
        if (!text_is_space(*at))
            last = at;
        else if (text_is_line_end(*at) && *last != '\\')
            return at + 1;
    }
    return NULL;
}

ScreeResult pieces_peek(Window *window, uint32_t max_count, Text *pieces, uint32_t *count) {
    size_t size = (size_t)max_count * PIECE_BYTES + PIECE_BYTES / 8;
    TRY(window_reserve(window, size));
    TRY(window_hold(window, size));
    while (!window_holds_end(window) && !find_end(window->rest))
        TRY(window_extend(window));
    Text rest = window->rest;
    for (*count = 0; *count < max_count && text_length(rest); ++*count) {
        const char *end = find_end(rest);
        if (!end && !window_holds_end(window))
            break;
        pieces[*count] = (Text){rest.at, end ? end : rest.end};
        rest.at = pieces[*count].end;
    }
    return SCREE_OK;
}
