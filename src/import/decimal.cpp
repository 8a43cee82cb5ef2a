#include "import/decimal.h"

#include <fast_float/fast_float.h>

const char *decimal_parse(const char *at, const char *end, double *out) {
    fast_float::from_chars_result parsed = fast_float::from_chars(at, end, *out);
    return parsed.ec == std::errc::invalid_argument ? nullptr : parsed.ptr;
}
