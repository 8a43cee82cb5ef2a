#include "import/ply_rows.h"

#include <inttypes.h>

static inline ScreeResult read_value(PlyRows *rows, ScalarType type, double *out) {
    Text *rest = &rows->window.rest;
    if (rows->format == PLY_TEXT) {
        TRY(window_hold_word(&rows->window));
        return text_number(rest, out);
    }
    TRY(window_hold(&rows->window, scalar_bytes(type)));
    if (text_length(*rest) < scalar_bytes(type))
        return FAIL(SCREE_ERROR_FORMAT, "the file is cut short");
    *out = scalar_decode((const uint8_t *)rest->at, type, rows->format == PLY_BIG_ENDIAN);
    rest->at += scalar_bytes(type);
    return SCREE_OK;
}

static ScreeResult read_list(PlyRows *rows, const PlyProperty *property, const PlyRowUser *user) {
    double value = 0;
    TRY(read_value(rows, property->count_type, &value));
    if (!(value >= 0 && value <= (double)window_left(&rows->window)))
        return FAIL(SCREE_ERROR_FORMAT, "a list claims %.0f values; the file is damaged or cut short", value);
    size_t count = (size_t)value;
    if (property->role == PLY_UNUSED || (property->role == PLY_INDEX_LIST && user->use_index)) {
        for (size_t i = 0; i < count; i++) {
            TRY(read_value(rows, property->type, &value));
            if (property->role != PLY_UNUSED)
                TRY(user->use_index(user->user, value));
        }
        return SCREE_OK;
    }
    PlyList *list = property->role == PLY_INDEX_LIST ? &rows->indices
                    : property->role == PLY_UV_LIST  ? &rows->uvs
                                                     : &rows->colors;
    if (count > list->capacity) {
        /* A row has up to three lists, and its face comes on top. */
        TRY(workspace_require(rows->window.request->workspace, 4 * count * sizeof *list->items, "so long a list"));
        TRY(ARRAY_RESERVE(*list, count));
    }
    for (list->count = 0; list->count < count; list->count++)
        TRY(read_value(rows, property->type, &list->items[list->count]));
    return SCREE_OK;
}

RARELY_CALLED static ScreeResult refuse_line(Window *window, uint64_t row_offset) {
    uint64_t row_end = window_offset(window);
    TRY(window_seek(window, row_offset));
    TRY(window_hold_next_line(window));
    Text line = text_line(&window->rest);
    return FAIL(SCREE_ERROR_FORMAT, "the line '%.*s' has %s values than the header describes, or a count is wrong",
                TEXT_QUOTE(line), window_offset(window) < row_end ? "fewer" : "more");
}

/* A text row may span several lines, but must end at a line end. Otherwise all later values would be misaligned. */
static inline ScreeResult check_line_end(Window *window, uint64_t row_offset) {
    for (Text *rest = &window->rest;; rest->at++) {
        TRY(window_hold(window, 1));
        if (rest->at == rest->end || text_is_line_end(*rest->at))
            return SCREE_OK;
        if (!text_is_space(*rest->at))
            return refuse_line(window, row_offset);
    }
}

static inline ScreeResult read_row(PlyRows *rows, const PlyElement *element, const PlyRowUser *user) {
    uint64_t offset = window_offset(&rows->window);
    for (size_t i = 0; i < element->properties.count; i++) {
        const PlyProperty *property = &element->properties.items[i];
        TRY(property->count_type ? read_list(rows, property, user)
                                 : read_value(rows, property->type, &rows->values[property->role]));
    }
    if (rows->format == PLY_TEXT)
        TRY(check_line_end(&rows->window, offset));
    return user->use_row ? user->use_row(user->user, element, rows) : SCREE_OK;
}

ScreeResult ply_rows_read_range(PlyRows *rows, const PlyElement *element, PlyRowRange *range, const PlyRowUser *user) {
    rows->indices.count = rows->uvs.count = rows->colors.count = 0;
    if (!element->properties.count)
        range->first = range->end;
    for (; range->first < range->end && window_offset(&rows->window) < range->end_offset; range->first++) {
        ScreeResult result = read_row(rows, element, user);
        if (result != SCREE_OK && result != SCREE_ERROR_CANCELLED)
            error_prefix("%.*s %zu of %zu", TEXT_QUOTE(element->name), range->first + 1, element->row_count);
        TRY(result);
    }
    return SCREE_OK;
}

static ScreeResult find_line_with_number(Window *window, bool *out) {
    for (*out = false; !*out && window_left(window); text_line(&window->rest)) {
        double value = 0;
        TRY(window_hold_next_line(window));
        *out = text_try_number(&window->rest, &value);
    }
    return SCREE_OK;
}

ScreeResult ply_rows_check_end(PlyRows *rows) {
    Window *window = &rows->window;
    bool is_text = rows->format == PLY_TEXT, has_rows = false, is_padding = true;
    if (is_text)
        TRY(window_hold_word(window));
    uint64_t bytes = window_left(window);
    TRY(is_text ? find_line_with_number(window, &has_rows) : window_is_padding(window, &is_padding));
    if (has_rows || !is_padding)
        return FAIL(SCREE_ERROR_FORMAT,
                    "%" PRIu64 " bytes follow the rows that the header describes; a count in it is too low", bytes);
    if (is_text && bytes)
        log_warning(window->request->logger, "ignored %" PRIu64 " bytes of text after the last row", bytes);
    return SCREE_OK;
}

void ply_rows_free(PlyRows *rows) {
    window_free(&rows->window);
    free(rows->indices.items);
    free(rows->uvs.items);
    free(rows->colors.items);
}
