/* Parses the JSON. A node takes 1.5 KB as a jansson tree, and a file may have millions, so each goes at once. */
#include "import/gltf/gltf.h"
#include "import/gltf/json.h"

static ScreeResult parse_node(JsonParser *parser, Text key, void *user) {
    (void)key;
    Gltf *gltf = user;
    json_t *node = NULL;
    TRY(parser_read_value(parser, &node));
    ScreeResult result = gltf_add_node(gltf, node);
    json_decref(node);
    return gltf_within("node", gltf->nodes.count, result);
}

static ScreeResult parse_member(JsonParser *parser, Text key, void *user) {
    Gltf *gltf = user;
    bool is_nodes = text_length(key) == strlen("nodes") && memcmp(key.at, "nodes", text_length(key)) == 0;
    return is_nodes && parser_take(parser, '[') ? parser_read_items(parser, ']', parse_node, gltf)
                                                : parser_read_into(parser, key, gltf->root);
}

ScreeResult gltf_parse_json(Gltf *gltf, GltfBytes text) {
    const char *start = (const char *)text.bytes;
    JsonParser parser = {.start = start, .rest = {start, start + text.size}};
    if (!parser_take(&parser, '{'))
        return FAIL(SCREE_ERROR_FORMAT, "not a glTF file: it begins with neither a GLB header nor UTF-8 JSON");
    ScreeResult result = parser_read_items(&parser, '}', parse_member, gltf);
    arena_free(&parser.unescaped);
    return result == SCREE_OK ? parser_read_end(&parser) : result;
}
