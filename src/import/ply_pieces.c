#include "import/ply_pieces.h"

#include "import/pieces.h"

enum {
    MIN_PARALLEL_ROWS = 1 << 14
};

typedef struct Attempt {
    PlyPiece piece;
    size_t row_count;
    bool has_whole_rows;
} Attempt;

typedef struct Reading {
    PlyRows *rows;
    const PlyElement *element;
    const PlyPieceUser *user;
    size_t row;          /* the next */
    uint64_t serial_end; /* up to this offset, no piece is tried again */
    uint32_t max_count;
    Text texts[MAX_PIECES];
    Attempt *attempts;
} Reading;

static ScreeResult fill_piece(const Reading *reading, PlyRows *rows, PlyRowRange *range, PlyPiece *piece) {
    piece->vertices.count = 0;
    faces_clear(&piece->faces);
    piece->lacks_a_texture = false;
    piece->user = reading->user->user;
    return ply_rows_read_range(rows, reading->element, range,
                               &(PlyRowUser){.use_row = reading->user->use_row, .user = piece});
}

static ScreeResult read_in_order(Reading *reading) {
    PlyRowRange range = {reading->row, reading->element->row_count,
                         window_offset(&reading->rows->window) + PIECE_BYTES};
    TRY(fill_piece(reading, reading->rows, &range, &reading->attempts->piece));
    reading->row = range.first;
    return reading->user->use_piece(&reading->attempts->piece);
}

static ScreeResult attempt_piece(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    const Reading *reading = user;
    Attempt *attempt = &reading->attempts[index];
    Text text = text_trim(reading->texts[index]);
    PlyRows rows = {.format = PLY_TEXT,
                    .window = window_over(reading->rows->window.request, text.at, text_length(text))};
    PlyRowRange range = {0, SIZE_MAX, text_length(text)};
    ScreeResult result = fill_piece(reading, &rows, &range, &attempt->piece);
    ply_rows_free(&rows);
    attempt->row_count = range.first;
    attempt->has_whole_rows = result == SCREE_OK;
    return result == SCREE_ERROR_MEMORY ? result : SCREE_OK;
}

static ScreeResult read_in_parallel(Reading *reading) {
    Window *window = &reading->rows->window;
    uint32_t count = 0;
    TRY(pieces_peek(window, reading->max_count, reading->texts, &count));
    TRY(jobs_for(window->request->workspace->jobs, count, attempt_piece, reading));
    for (uint32_t i = 0; i < count; i++) {
        const Attempt *attempt = &reading->attempts[i];
        if (!attempt->has_whole_rows || attempt->row_count > reading->element->row_count - reading->row) {
            reading->serial_end = window->end_offset;
            break;
        }
        TRY(reading->user->use_piece(&attempt->piece));
        reading->row += attempt->row_count;
        window->rest.at = reading->texts[i].end;
    }
    return SCREE_OK;
}

static ScreeResult read_all(Reading *reading) {
    const Window *window = &reading->rows->window;
    TRY(ALLOCATE(reading->attempts, reading->max_count));
    while (reading->row < reading->element->row_count) {
        bool is_parallel = reading->max_count > 1 && window_left(window) &&
                           window_offset(window) >= reading->serial_end &&
                           reading->element->row_count - reading->row >= MIN_PARALLEL_ROWS;
        TRY(is_parallel ? read_in_parallel(reading) : read_in_order(reading));
    }
    return SCREE_OK;
}

ScreeResult ply_pieces_read(PlyRows *rows, const PlyElement *element, const PlyPieceUser *user) {
    Reading reading = {.rows = rows, .element = element, .user = user};
    reading.max_count = rows->format == PLY_TEXT ? pieces_at_once(rows->window.request->workspace) : 1;
    ScreeResult result = read_all(&reading);
    for (uint32_t i = 0; reading.attempts && i < reading.max_count; i++) {
        free(reading.attempts[i].piece.vertices.items);
        faces_free(&reading.attempts[i].piece.faces);
    }
    free(reading.attempts);
    return result;
}
