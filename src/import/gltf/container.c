/* Finds and parses the JSON in a .gltf or .glb file. */
#include "import/gltf/gltf.h"

#include <inttypes.h>
#include <string.h>

enum {
    GLB_HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8,
    /* What the tree takes for a member with its key, and for any other value, beside long strings. */
    BYTES_PER_MEMBER = 40,
    BYTES_PER_VALUE = 24,
};

static const char parsing[] = "parsing its JSON";

static uint32_t word_at(const uint8_t *bytes) {
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Where the file ends without the white space that may pad it past `length`. */
static ScreeResult find_end(const Extent *file, uint64_t length, uint64_t *end) {
    char bytes[1024];
    size_t count = 0;
    for (*end = file->size; *end > length && !count;) {
        count = MIN(*end - length, sizeof bytes);
        TRY(extent_read(file, *end - count, bytes, count));
        for (; count && text_is_space(bytes[count - 1]); count--)
            --*end;
    }
    return SCREE_OK;
}

static ScreeResult split_glb(const Extent *file, const uint8_t *header, Extent *text, Extent *binary) {
    if (file->size < GLB_HEADER_BYTES)
        return FAIL(SCREE_ERROR_FORMAT, "the file is cut short, inside its GLB header");
    if (word_at(header + 4) != 2)
        return FAIL(SCREE_ERROR_UNSUPPORTED, "GLB version %u is not supported, only 2", word_at(header + 4));
    uint32_t length = word_at(header + 8);
    if (length > file->size)
        return FAIL(SCREE_ERROR_FORMAT, "the file is cut short: it has %" PRIu64 " of its %u bytes", file->size,
                    length);
    /* The chunks decide where the file ends, since some exporters write too small a length in the header. */
    uint64_t end = 0;
    TRY(find_end(file, length, &end));
    *text = (Extent){0};
    for (uint64_t at = GLB_HEADER_BYTES; at < end;) {
        uint8_t chunk_header[CHUNK_HEADER_BYTES] = {0};
        const uint8_t *type = chunk_header + 4;
        bool has_header = file->size - at >= CHUNK_HEADER_BYTES;
        if (has_header)
            TRY(extent_read(file, at, chunk_header, sizeof chunk_header));
        if (at >= length && memcmp(type, "BIN", 4) != 0)
            return FAIL(SCREE_ERROR_FORMAT, "the file has %" PRIu64 " bytes, but its GLB header says %u", file->size,
                        length);
        if (!has_header)
            break;
        Extent chunk = extent_slice(*file, at + CHUNK_HEADER_BYTES, word_at(chunk_header));
        if (chunk.size > file->size - at - CHUNK_HEADER_BYTES)
            return FAIL(SCREE_ERROR_FORMAT, "the GLB chunk at byte %" PRIu64 " runs past the end of the file", at);
        if (at == GLB_HEADER_BYTES && memcmp(type, "JSON", 4) == 0)
            *text = chunk;
        if (memcmp(type, "BIN", 4) == 0 && !binary->file)
            *binary = chunk;
        at += CHUNK_HEADER_BYTES + chunk.size;
    }
    return text->file ? SCREE_OK : FAIL(SCREE_ERROR_FORMAT, "the GLB does not begin with a JSON chunk");
}

/* `start` is the first bytes of the file. */
static ScreeResult check_start(MappedFile start, uint64_t file_bytes) {
    Text text;
    TRY(text_open(start, &text));
    if (text_skip_space(&text) ? *text.at != '{' : start.size == file_bytes)
        return FAIL(SCREE_ERROR_FORMAT, "not a glTF file: it begins with neither a GLB header nor UTF-8 JSON");
    return SCREE_OK;
}

/* Estimates the tree's size from the punctuation. The parser also needs room to unescape the longest string. */
static ScreeResult hold_tree(Gltf *gltf, const uint8_t *text, size_t size) {
    uint64_t bytes = size;
    size_t longest = 0, start = 0;
    for (size_t i = 0; i < size; i++) {
        bytes += text[i] == ':' ? BYTES_PER_MEMBER : text[i] == ',' || text[i] == '[' ? BYTES_PER_VALUE : 0;
        start = text[i] == '"' ? i : start;
        longest = MAX(longest, i - start);
    }
    TRY(gltf_borrow(gltf, (double)(bytes + size + longest), parsing));
    return gltf_hold(gltf, bytes, parsing);
}

static ScreeResult parse(Gltf *gltf, const uint8_t *text, size_t size) {
    TRY(hold_tree(gltf, text, size));
    /* Nodes are streamed: a file may have millions, whose JSON trees would take more memory than the scene. */
    JsonStream nodes = {.key = "nodes", .visit = gltf_add_node, .user = gltf};
    TRY(json_parse(text, size, &nodes, &gltf->arena, &gltf->root));
    gltf->nodes.count = nodes.count;
    return SCREE_OK;
}

ScreeResult gltf_open(Gltf *gltf) {
    const Extent file = extent_of_file(gltf->request->file);
    Extent text = file;
    uint8_t start[1024] = {0}, *bytes = NULL;
    size_t size = MIN(file.size, sizeof start);
    TRY(extent_read(&file, 0, start, size));
    if (memcmp(start, "glTF", 4) == 0)
        TRY(split_glb(&file, start, &text, &gltf->binary_chunk));
    else
        TRY(check_start((MappedFile){.bytes = start, .size = size}, file.size));
    ScreeResult result = gltf_load(gltf, text, parsing, &bytes);
    if (result == SCREE_OK)
        result = parse(gltf, bytes, text.size);
    free(bytes);
    return result;
}
