#include "import/companion.h"

static bool is_separator(char character) {
    return character == '/' || character == '\\';
}

static ScreeResult try_path(Text folder, Text name, Companion *out) {
    if (text_length(folder) + text_length(name) >= sizeof out->path)
        return FAIL(SCREE_ERROR_IO, "its path is too long");
    memcpy(out->path, folder.at, text_length(folder));
    char *end = out->path + text_length(folder);
    for (const char *c = name.at; c < name.end; c++)
        *end++ = (char)(is_separator(*c) ? '/' : *c);
    *end = 0;
    path_match_case(out->path);
    return file_map(out->path, &out->file);
}

ScreeResult companion_map(const char *beside, Text name, Companion *out) {
    out->file = (MappedFile){0};
    Text folder = {beside, beside + strlen(beside)};
    while (folder.end > folder.at && !is_separator(folder.end[-1]))
        folder.end--;
    if (text_length(name) >= 2 && *name.at == '"' && name.end[-1] == '"')
        name = (Text){name.at + 1, name.end - 1};

    /* Two separators at the start would name another machine. */
    if (text_length(name) >= 2 && *name.at == '/' && !is_separator(name.at[1])) {
        ScreeResult result = try_path((Text){beside, beside}, name, out);
        if (result != SCREE_ERROR_IO)
            return result;
    }
    for (;;) {
        while (name.at < name.end && is_separator(*name.at))
            name.at++;
        ScreeResult result = try_path(folder, name, out);
        while (name.at < name.end && !is_separator(*name.at))
            name.at++;
        if (result != SCREE_ERROR_IO || name.at == name.end)
            return result;
    }
}

ScreeResult companion_warn(const ScreeLogger *logger, const char *kind, Text name, ScreeResult result) {
    if (result == SCREE_OK || result == SCREE_ERROR_MEMORY)
        return result;
    log_warning(logger, "going on without %s '%.*s': %s", kind, TEXT_QUOTE(name), scree_error_message());
    return SCREE_OK;
}
