#include "import/text.h"

#include "base/memory.h"

enum {
    EXPONENT_LIMIT = 100000 /* far past what a double holds */
};

static bool starts_with(Text text, const char *prefix) {
    size_t length = strlen(prefix);
    return text_length(text) >= length && text_is((Text){text.at, text.at + length}, prefix);
}

ScreeResult text_open(MappedFile file, Text *out) {
    const char *start = file.size ? (const char *)file.bytes : "";
    *out = (Text){start, start + file.size};
    if (starts_with(*out, "\xFF\xFE") || starts_with(*out, "\xFE\xFF"))
        return FAIL(SCREE_ERROR_UNSUPPORTED, "the text is UTF-16; save it as UTF-8");
    if (starts_with(*out, "\xEF\xBB\xBF"))
        out->at += 3;
    return SCREE_OK;
}

ScreeResult text_blame_line(MappedFile file, const char *at, ScreeResult result) {
    size_t line = 1;
    for (const char *c = (const char *)file.bytes; c < at; c++)
        line += *c == '\n' || (*c == '\r' && (c + 1 == at || c[1] != '\n'));
    error_prefix("line %zu", line);
    return result;
}

Text text_line(Text *text) {
    /* In windows, or a file that has only one of the two endings would be searched to its end for every line. */
    const size_t window_bytes = 128;
    const char *start = text->at;
    while (text->at < text->end && !text_is_line_end(*text->at)) {
        size_t length = MIN(text_length(*text), window_bytes);
        const char *feed = memchr(text->at, '\n', length);
        const char *stop = feed ? feed : text->at + length;
        const char *carriage = memchr(text->at, '\r', (size_t)(stop - text->at));
        text->at = carriage ? carriage : stop;
    }
    return (Text){start, text->at};
}

Text text_trim(Text text) {
    text_skip_space(&text);
    while (text.end > text.at && text_is_space(text.end[-1]))
        text.end--;
    return text;
}

void text_check_keyword(Text keyword, const ScreeLogger *logger, bool *has_warned) {
    for (const char *at = keyword.at; at < keyword.end && *at != '#' && !*has_warned; at++) {
        *has_warned = (unsigned char)*at >= 0x80;
        if (*has_warned)
            log_warning(logger, "ignored a line that begins with '%.*s', which has a character outside ASCII",
                        TEXT_QUOTE(keyword));
    }
}

/* digits * 10^exponent */
typedef struct Decimal {
    uint64_t digits;
    int64_t exponent;
} Decimal;

/* Returns how many digits there were. Each that no longer fits raises the exponent instead. */
static inline int64_t take_digits(Text *text, Decimal *decimal) {
    const char *start = text->at;
    for (; text->at < text->end && *text->at >= '0' && *text->at <= '9'; text->at++) {
        if (decimal->digits < INT64_MAX / 10)
            decimal->digits = decimal->digits * 10 + (uint64_t)(*text->at - '0');
        else
            decimal->exponent++;
    }
    return text->at - start;
}

static inline bool take_either(Text *text, char one, char other) {
    bool found = text->at < text->end && (*text->at == one || *text->at == other);
    text->at += found;
    return found;
}

static inline int take_sign(Text *text) {
    return take_either(text, '-', '+') ? 1 - 2 * (text->at[-1] == '-') : 1;
}

static double decimal_value(Decimal decimal) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const size_t last = COUNT_OF(powers) - 1;
    double value = (double)(int64_t)decimal.digits;
    uint64_t left = MIN((uint64_t)llabs(decimal.exponent), 400);
    for (; left > last; left -= last)
        value = decimal.exponent < 0 ? value / powers[last] : value * powers[last];
    return decimal.exponent < 0 ? value / powers[left] : value * powers[left];
}

static inline bool take_decimal(Text *text, double *out) {
    Decimal decimal = {0};
    int64_t whole_digits = take_digits(text, &decimal);
    int64_t fraction_digits = take_either(text, '.', ',') ? take_digits(text, &decimal) : 0;
    decimal.exponent -= fraction_digits;
    if (take_either(text, 'e', 'E')) {
        Decimal power = {0};
        int64_t sign = take_sign(text);
        if (!take_digits(text, &power))
            return false;
        decimal.exponent += sign * (int64_t)MIN(power.digits, EXPONENT_LIMIT);
    }
    *out = decimal_value(decimal);
    return whole_digits + fraction_digits > 0 && (text->at == text->end || text_is_space(*text->at));
}

static bool take_non_finite(Text *text, double *out) {
    if (text->at == text->end || text_is_space(*text->at))
        return false;
    Text word = text_word(text);
    bool infinite = text_is(word, "inf") || text_is(word, "infinity") || starts_with(word, "1.#inf");
    *out = infinite ? INFINITY : NAN;
    return infinite || text_is(word, "nan") || starts_with(word, "nan(") || starts_with(word, "1.#");
}

bool text_try_number(Text *text, double *out) {
    if (!text_skip_space(text))
        return false;
    Text rest = *text;
    int sign = take_sign(&rest);
    Text after_sign = rest;
    double magnitude = 0;
    if (!take_decimal(&rest, &magnitude)) {
        if (!take_non_finite(&after_sign, &magnitude))
            return false;
        rest = after_sign;
    }
    *out = sign * magnitude;
    text->at = rest.at;
    return true;
}

ScreeResult text_number(Text *text, double *out) {
    if (text_try_number(text, out))
        return SCREE_OK;
    Text word = text_word(text);
    if (!text_length(word))
        return FAIL(SCREE_ERROR_FORMAT, "a number is missing; the file may be cut short");
    return FAIL(SCREE_ERROR_FORMAT, "'%.*s' is not a number", TEXT_QUOTE(word));
}
