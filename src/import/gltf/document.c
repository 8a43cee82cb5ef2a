/* Parses the JSON. A node takes 1.5 KB as a jansson tree, and a file may have millions. So this file walks the outer
 * object and the list of nodes itself, has jansson parse each value in them, and lets go of each node at once. */
#include "import/gltf/gltf.h"

#include <limits.h>
#include <string.h>

enum {
    MAX_VALUE_BYTES = INT_MAX - 1 /* jansson counts in an int */
};

typedef struct Parser {
    Gltf *gltf;
    const char *start, *at, *end;
} Parser;

static ScreeResult fail_here(const Parser *parser, const char *cause) {
    size_t line = 1;
    for (const char *at = parser->start; at < parser->at; at++)
        line += *at == '\n';
    return FAIL(SCREE_ERROR_FORMAT, "bad JSON on line %zu: %s", line,
                parser->at < parser->end ? cause : "the text is cut short");
}

static void skip_space(Parser *parser) {
    while (parser->at < parser->end && *parser->at && strchr(" \t\r\n", *parser->at))
        parser->at++;
}

static bool take(Parser *parser, char mark) {
    skip_space(parser);
    bool is_next = parser->at < parser->end && *parser->at == mark;
    parser->at += is_next;
    return is_next;
}

static ScreeResult parse_value(Parser *parser, json_t **out) {
    size_t flags = JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL;
    size_t size = MIN((size_t)(parser->end - parser->at), MAX_VALUE_BYTES);
    json_error_t error;
    *out = json_loadb(parser->at, size, flags, &error);
    parser->at += error.position;
    if (*out)
        return SCREE_OK;
    if (!error.text[0])
        return FAIL(SCREE_ERROR_MEMORY, "out of memory");
    if (error.position == MAX_VALUE_BYTES)
        return FAIL(SCREE_ERROR_LIMIT, "a list in the JSON is past the limit of 2 GiB");
    return fail_here(parser, error.text);
}

/* Parses what follows an opening bracket, up to `close`. */
static ScreeResult parse_items(Parser *parser, ScreeResult (*parse_item)(Parser *parser), char close) {
    if (take(parser, close))
        return SCREE_OK;
    do
        TRY(parse_item(parser));
    while (take(parser, ','));
    return take(parser, close) ? SCREE_OK : fail_here(parser, "a comma or a closing bracket is missing");
}

static ScreeResult parse_node(Parser *parser) {
    json_t *node = NULL;
    TRY(parse_value(parser, &node));
    ScreeResult result = gltf_add_node(parser->gltf, node);
    json_decref(node);
    return gltf_within("node", parser->gltf->nodes.count, result);
}

static ScreeResult parse_member_value(Parser *parser, const char *key) {
    if (!key || !take(parser, ':'))
        return fail_here(parser, "a member's name or colon is missing");
    if (strcmp(key, "nodes") == 0 && take(parser, '['))
        return parse_items(parser, parse_node, ']');
    json_t *value = NULL;
    TRY(parse_value(parser, &value));
    return json_object_set_new(parser->gltf->root, key, value) == 0 ? SCREE_OK
                                                                    : FAIL(SCREE_ERROR_MEMORY, "out of memory");
}

static ScreeResult parse_member(Parser *parser) {
    json_t *key = NULL;
    TRY(parse_value(parser, &key));
    ScreeResult result = parse_member_value(parser, json_string_value(key));
    json_decref(key);
    return result;
}

ScreeResult gltf_parse_json(Gltf *gltf, GltfBytes text) {
    const char *start = (const char *)text.bytes;
    Parser parser = {gltf, start, start, start + text.size};
    if (!take(&parser, '{'))
        return FAIL(SCREE_ERROR_FORMAT, "not a glTF file: it begins with neither a GLB header nor UTF-8 JSON");
    TRY(parse_items(&parser, parse_member, '}'));
    skip_space(&parser);
    return parser.at == parser.end ? SCREE_OK : fail_here(&parser, "text follows the closing bracket");
}
