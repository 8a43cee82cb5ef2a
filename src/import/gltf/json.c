#include "import/gltf/json.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

enum {
    MAX_DEPTH = 256,
    MAX_DIGITS = 40, /* that count in a number; a double has 17 */
    MAX_EXPONENT = 1000000000,
};

static ScreeResult fail_here(const JsonParser *parser, const char *cause) {
    size_t line = 1;
    for (const char *at = parser->start; at < parser->rest.at; at++)
        line += *at == '\n';
    return FAIL(SCREE_ERROR_FORMAT, "bad JSON on line %zu: %s", line,
                text_length(parser->rest) ? cause : "the text is cut short");
}

static ScreeResult check_made(bool is_made) {
    return is_made ? SCREE_OK : FAIL(SCREE_ERROR_MEMORY, "out of memory for the JSON");
}

/* Jansson refuses bad UTF-8 and runs out of memory in the same way. Clear errno before calling it. */
static ScreeResult check_made_from_text(const JsonParser *parser, bool is_made) {
    return is_made || errno == ENOMEM ? check_made(is_made) : fail_here(parser, "a string is not UTF-8");
}

/* Zero at the end. */
static char peek(const Text *text) {
    return (char)(text->at < text->end ? *text->at : 0);
}

static bool take(Text *text, char mark) {
    bool is_next = peek(text) == mark;
    text->at += is_next;
    return is_next;
}

static bool take_word(Text *text, const char *word) {
    bool is_next = text_length(*text) >= strlen(word) && memcmp(text->at, word, strlen(word)) == 0;
    text->at += is_next ? strlen(word) : 0;
    return is_next;
}

static void skip_space(Text *text) {
    while (take(text, ' ') || take(text, '\n') || take(text, '\t') || take(text, '\r'))
        continue;
}

bool parser_take(JsonParser *parser, char mark) {
    skip_space(&parser->rest);
    return take(&parser->rest, mark);
}

/* ---- Strings ---- */

static bool take_hex(Text *text, uint32_t *unit) {
    char digits[5] = "";
    memcpy(digits, text->at, MIN(text_length(*text), 4));
    if (strspn(digits, "0123456789abcdefABCDEF") != 4)
        return false;
    text->at += 4;
    *unit = (uint32_t)strtoul(digits, NULL, 16);
    return true;
}

/* What follows a backslash. */
static bool take_escape(Text *text, uint32_t *code) {
    static const char marks[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    for (size_t i = 0; marks[i]; i++) {
        *code = (uint32_t)meanings[i];
        if (take(text, marks[i]))
            return true;
    }
    uint32_t low = 0;
    if (!take(text, 'u') || !take_hex(text, code))
        return false;
    if (*code >> 11 != 0xD800 >> 11)
        return true;
    if (*code >= 0xDC00 || !take_word(text, "\\u") || !take_hex(text, &low) || low >> 10 != 0xDC00 >> 10)
        return false;
    *code = 0x10000 + ((*code & 0x3FF) << 10 | (low & 0x3FF));
    return true;
}

static char *put_utf8(char *to, uint32_t code) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *to++ = (char)(leads[more] | code >> 6 * more);
    while (more--)
        *to++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    return to;
}

static ScreeResult unescape(JsonParser *parser, Text *string) {
    char *to = NULL;
    TRY(ARENA_ALLOCATE(&parser->unescaped, to, text_length(*string)));
    Text from = *string;
    string->at = to;
    for (uint32_t code = 0; from.at < from.end;) {
        if (!take(&from, '\\'))
            *to++ = *from.at++;
        else if (take_escape(&from, &code))
            to = put_utf8(to, code);
        else
            return fail_here(parser, "a string has a bad escape");
    }
    string->end = to;
    return SCREE_OK;
}

/* What follows an opening quote. */
static ScreeResult parse_string(JsonParser *parser, Text *out) {
    const char *at = parser->rest.at, *end = parser->rest.end;
    bool has_escapes = false;
    for (; at < end && *at != '"' && (unsigned char)*at >= ' '; at++) {
        has_escapes |= *at == '\\';
        at += *at == '\\' && at + 1 < end;
    }
    *out = (Text){parser->rest.at, at};
    parser->rest.at = at;
    if (!take(&parser->rest, '"'))
        return fail_here(parser, "a string has a control character");
    return has_escapes ? unescape(parser, out) : SCREE_OK;
}

/* ---- Numbers ---- */

/* digits * 10^exponent. Without a decimal point, strtod reads it alike in every locale. */
typedef struct Decimal {
    char digits[MAX_DIGITS + sizeof "e-9223372036854775808"];
    size_t count;
    int64_t exponent;
} Decimal;

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

/* Returns how many there were. */
static int64_t take_digits(Text *text, Decimal *decimal) {
    const char *start = text->at;
    for (; is_digit(peek(text)); text->at++) {
        if (decimal->count == MAX_DIGITS)
            decimal->exponent++;
        else if (decimal->count || *text->at != '0')
            decimal->digits[decimal->count++] = *text->at;
    }
    return text->at - start;
}

static bool take_exponent(Text *text, Decimal *decimal) {
    bool is_negative = !take(text, '+') && take(text, '-'), has_digits = is_digit(peek(text));
    int64_t power = 0;
    for (; is_digit(peek(text)); text->at++)
        power = MIN(10 * power + (*text->at - '0'), MAX_EXPONENT);
    decimal->exponent += is_negative ? -power : power;
    return has_digits;
}

static bool take_decimal(Text *text, Decimal *decimal) {
    if (!take(text, '0') && !take_digits(text, decimal))
        return false;
    if (take(text, '.')) {
        int64_t places = take_digits(text, decimal);
        decimal->exponent -= places;
        if (!places)
            return false;
    }
    return !(take(text, 'e') || take(text, 'E')) || take_exponent(text, decimal);
}

static ScreeResult parse_number(JsonParser *parser, json_t **out) {
    Decimal decimal = {0};
    bool is_negative = take(&parser->rest, '-');
    if (!take_decimal(&parser->rest, &decimal))
        return fail_here(parser, "a value is missing or misspelt");
    if (decimal.exponent)
        snprintf(decimal.digits + decimal.count, sizeof decimal.digits - decimal.count, "e%" PRId64, decimal.exponent);
    double magnitude = decimal.count ? strtod(decimal.digits, NULL) : 0;
    if (!isfinite(magnitude))
        return fail_here(parser, "a number is too large");
    *out = json_real(is_negative ? -magnitude : magnitude);
    return check_made(*out);
}

/* ---- Values ---- */

static ScreeResult parse_container(JsonParser *parser, json_t *container, char close, json_t **out) {
    TRY(check_made(container));
    ScreeResult result = parser_read_items(parser, close, parser_read_into, container);
    if (result == SCREE_OK)
        *out = container;
    else
        json_decref(container);
    return result;
}

ScreeResult parser_read_value(JsonParser *parser, json_t **out) {
    Text *rest = &parser->rest;
    *out = NULL;
    if (parser_take(parser, '{'))
        return parse_container(parser, json_object(), '}', out);
    if (take(rest, '['))
        return parse_container(parser, json_array(), ']', out);
    if (take(rest, '"')) {
        Text string;
        TRY(parse_string(parser, &string));
        errno = 0;
        *out = json_stringn(string.at, text_length(string));
        return check_made_from_text(parser, *out);
    }
    if (take_word(rest, "true"))
        *out = json_true();
    else if (take_word(rest, "false"))
        *out = json_false();
    else if (take_word(rest, "null"))
        *out = json_null();
    return *out ? SCREE_OK : parse_number(parser, out);
}

ScreeResult parser_read_into(JsonParser *parser, Text key, void *container) {
    json_t *value = NULL, *parent = container;
    TRY(parser_read_value(parser, &value));
    if (json_is_array(parent))
        return check_made(json_array_append_new(parent, value) == 0);
    errno = 0;
    return check_made_from_text(parser, json_object_setn_new(parent, key.at, text_length(key), value) == 0);
}

static ScreeResult parse_key(JsonParser *parser, Text *key) {
    if (!parser_take(parser, '"'))
        return fail_here(parser, "a member's name is missing");
    TRY(parse_string(parser, key));
    return parser_take(parser, ':') ? SCREE_OK : fail_here(parser, "a colon is missing");
}

ScreeResult parser_read_items(JsonParser *parser, char close, JsonVisitor *visit, void *user) {
    if (parser_take(parser, close))
        return SCREE_OK;
    if (++parser->depth > MAX_DEPTH)
        return FAIL(SCREE_ERROR_FORMAT, "bad JSON: it is nested past a depth of %d", MAX_DEPTH);
    do {
        Text key = {0};
        if (close == '}')
            TRY(parse_key(parser, &key));
        TRY(visit(parser, key, user));
    } while (parser_take(parser, ','));
    parser->depth--;
    return parser_take(parser, close) ? SCREE_OK : fail_here(parser, "a comma or a closing bracket is missing");
}

ScreeResult parser_read_end(JsonParser *parser) {
    skip_space(&parser->rest);
    return text_length(parser->rest) ? fail_here(parser, "text follows the closing bracket") : SCREE_OK;
}
