#include "import/decimal.h"

#include <fast_float/fast_float.h>

static const char *end_of(fast_float::from_chars_result parsed) {
    return parsed.ec == std::errc::invalid_argument ? nullptr : parsed.ptr;
}

/* Flattened, so that the options are constants in the parser. */
[[gnu::flatten]] const char *decimal_parse(const char *at, const char *end, double *out) {
    return end_of(fast_float::from_chars(at, end, *out));
}

const char *decimal_parse_comma(const char *at, const char *end, double *out) {
    fast_float::parse_options options(fast_float::chars_format::general, ',');
    return end_of(fast_float::from_chars_advanced(at, end, *out, options));
}
