#include "import/companion.h"

enum {
    MAX_PARTS_KEPT = 4 /* of a name that is not found whole */
};

static bool is_separator(char character) {
    return character == '/' || character == '\\';
}

static Text last_parts(Text name, int count) {
    for (const char *at = name.end; at > name.at; at--)
        if (is_separator(at[-1]) && --count == 0)
            return (Text){at, name.end};
    return name;
}

static ScreeResult try_path(const ReadRequest *model, Text folder, Text name, Companion *out) {
    if (text_length(folder) + text_length(name) >= sizeof out->path)
        return FAIL(SCREE_ERROR_IO, "its path is too long");
    memcpy(out->path, folder.at, text_length(folder));
    char *end = out->path + text_length(folder);
    for (const char *c = name.at; c < name.end; c++)
        *end++ = (char)(is_separator(*c) ? '/' : *c);
    *end = 0;
    reader_announce(model, out->path, text_length(name) && is_separator(*name.at));
    TRY(path_match_case(out->path));
    return file_map(out->path, &out->file);
}

ScreeResult companion_map(const ReadRequest *model, const char *beside, Text name, Companion *out) {
    out->file = (MappedFile){0};
    Text folder = {beside, beside + strlen(beside)};
    while (folder.end > folder.at && !is_separator(folder.end[-1]))
        folder.end--;
    if (text_length(name) >= 2 && *name.at == '"' && name.end[-1] == '"')
        name = (Text){name.at + 1, name.end - 1};
    /* Two separators at the start would name another machine. */
    while (text_length(name) >= 2 && is_separator(name.at[0]) && is_separator(name.at[1]))
        name.at++;

    bool is_absolute = name.at < name.end && is_separator(*name.at);
    ScreeResult result = try_path(model, is_absolute ? (Text){beside, beside} : folder, name, out);
    for (int parts = MAX_PARTS_KEPT; parts > 0 && result == SCREE_ERROR_IO; parts--) {
        Text tail = last_parts(name, parts);
        if (tail.at != name.at)
            result = try_path(model, folder, tail, out);
    }
    return result;
}

ScreeResult companion_warn(const ScreeLogger *logger, const char *kind, Text name, ScreeResult result) {
    if (result == SCREE_OK || result == SCREE_ERROR_MEMORY)
        return result;
    log_warning(logger, "going on without %s '%.*s': %s", kind, TEXT_QUOTE(name), scree_error_message());
    return SCREE_OK;
}
