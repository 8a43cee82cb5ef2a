/* Decimal numbers in text, through fast_float. */
#ifndef SCREE_IMPORT_DECIMAL_H
#define SCREE_IMPORT_DECIMAL_H

#include <scree/core.h>

/* Reads the number that starts at `at`, correctly rounded and whatever the locale, and returns its end, or NULL if
 * there is none. It may have a minus sign, a decimal point and an exponent, or be "nan", "inf" or "infinity" in any
 * letter case. One that a double cannot hold becomes infinite or zero. */
SCREE_LINKAGE const char *decimal_parse(const char *at, const char *end, double *out);

/* The same, with a decimal comma in place of the point. */
SCREE_LINKAGE const char *decimal_parse_comma(const char *at, const char *end, double *out);

#endif
