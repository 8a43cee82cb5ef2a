/* Parses JSON (RFC 8259) into jansson's values, with every number a real. Not jansson's own parser: when its buffer
 * cannot grow, that drops characters, and then gives wrong numbers or reads past the buffer. */
#ifndef SCREE_IMPORT_GLTF_JSON_H
#define SCREE_IMPORT_GLTF_JSON_H

#include "base/memory.h"
#include "import/text.h"

#include <jansson.h>

typedef struct JsonParser {
    const char *start; /* of line 1 */
    Text rest;
    uint32_t depth;
    Arena unescaped; /* free it at the end */
} JsonParser;

/* Skips space, and takes `mark` if that is next. */
bool parser_take(JsonParser *parser, char mark);

ScreeResult parser_read_value(JsonParser *parser, json_t **out);

/* Parses the value that is next. `key` is empty for an item of a list. */
typedef ScreeResult JsonVisitor(JsonParser *parser, Text key, void *user);

/* Parses what follows an opening bracket, up to `close`, which is ']' or '}'. */
ScreeResult parser_read_items(JsonParser *parser, char close, JsonVisitor *visit, void *user);

/* Adds the value to `container`, an array or an object. */
JsonVisitor parser_read_into;

/* Fails if anything but space is left. */
ScreeResult parser_read_end(JsonParser *parser);

#endif
