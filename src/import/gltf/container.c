/* Finds the JSON in a .gltf or .glb file. */
#include "import/gltf/gltf.h"

#include <string.h>

enum {
    GLB_HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8,
};

static uint32_t word_at(const uint8_t *bytes) {
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static ScreeResult split_glb(MappedFile file, GltfBytes *text, GltfBytes *binary) {
    if (file.size < GLB_HEADER_BYTES)
        return FAIL(SCREE_ERROR_FORMAT, "the file is cut short, inside its GLB header");
    if (word_at(file.bytes + 4) != 2)
        return FAIL(SCREE_ERROR_UNSUPPORTED, "GLB version %u is not supported, only 2", word_at(file.bytes + 4));
    size_t length = word_at(file.bytes + 8);
    if (length > file.size)
        return FAIL(SCREE_ERROR_FORMAT, "the file is cut short: it has %zu of its %zu bytes", file.size, length);
    *text = (GltfBytes){0};
    for (size_t at = GLB_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= length && !binary->bytes;) {
        const uint8_t *type = file.bytes + at + 4;
        GltfBytes chunk = {file.bytes + at + CHUNK_HEADER_BYTES, word_at(file.bytes + at)};
        if (chunk.size > file.size - at - CHUNK_HEADER_BYTES)
            return FAIL(SCREE_ERROR_FORMAT, "the GLB chunk at byte %zu runs past the end of the file", at);
        if (at == GLB_HEADER_BYTES && memcmp(type, "JSON", 4) == 0)
            *text = chunk;
        if (memcmp(type, "BIN", 4) == 0)
            *binary = chunk;
        at += CHUNK_HEADER_BYTES + chunk.size;
    }
    return text->bytes ? SCREE_OK : FAIL(SCREE_ERROR_FORMAT, "the GLB does not begin with a JSON chunk");
}

/* Editors add byte order marks, and some exporters pad the JSON chunk with zeros instead of spaces. */
static GltfBytes trim(GltfBytes text) {
    if (text.size >= 3 && memcmp(text.bytes, "\xEF\xBB\xBF", 3) == 0)
        text = (GltfBytes){text.bytes + 3, text.size - 3};
    while (text.size && !text.bytes[text.size - 1])
        text.size--;
    return text;
}

ScreeResult gltf_open(Gltf *gltf) {
    MappedFile file = gltf->request->file;
    GltfBytes text = {file.bytes, file.size};
    if (file.size >= 4 && memcmp(file.bytes, "glTF", 4) == 0)
        TRY(split_glb(file, &text, &gltf->binary_chunk));
    return gltf_parse_json(gltf, trim(text));
}
