#include "values.h"

#include "options.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* These two read a number and the character after it, and move `text` past both. */
static bool read_integer(const char **text, char terminator, uint32_t minimum, uint32_t *out) {
    char *end = NULL;
    unsigned long long number = strtoull(*text, &end, 10);
    bool valid = isdigit((unsigned char)**text) && *end == terminator && number >= minimum && number <= UINT32_MAX;
    *out = (uint32_t)number;
    *text = end + 1;
    return valid;
}

static bool read_real(const char **text, char terminator, double *out) {
    char *end = NULL;
    *out = strtod(*text, &end);
    bool valid = end != *text && *end == terminator && fabs(*out) <= FLT_MAX;
    *text = end + 1;
    return valid;
}

static bool parse_flag(const char *text, void *out) {
    *(bool *)out = true;
    return !text;
}

static bool parse_path(const char *text, void *out) {
    *(const char **)out = text;
    return *text;
}

static bool parse_index(const char *text, void *out) {
    return read_integer(&text, '\0', 0, out);
}

static bool parse_count(const char *text, void *out) {
    return read_integer(&text, '\0', 1, out);
}

static bool parse_size(const char *text, void *out) {
    uint32_t *size = out;
    return read_integer(&text, 'x', 1, &size[0]) && read_integer(&text, '\0', 1, &size[1]);
}

static bool parse_shard(const char *text, void *out) {
    ShardOption *shard = out;
    *shard = (ShardOption){.is_auto = strcmp(text, "auto") == 0};
    return shard->is_auto || (read_integer(&text, '/', 0, &shard->index) &&
                              read_integer(&text, '\0', 1, &shard->count) && shard->index < shard->count);
}

static bool parse_amount(const char *text, void *out) {
    return read_real(&text, '\0', out) && *(double *)out >= 0;
}

static bool parse_positive(const char *text, void *out) {
    return read_real(&text, '\0', out) && *(double *)out > 0;
}

static bool parse_angle(const char *text, void *out) {
    return parse_positive(text, out) && *(double *)out < 180;
}

static bool parse_scale(const char *text, void *out) {
    return read_real(&text, '\0', out) && *(double *)out >= 1e-20 && *(double *)out <= 1e20;
}

static bool parse_numbers(const char *text, void *out) {
    NumberList *list = out;
    for (list->count = 0; list->count < COUNT_OF(list->items);) {
        char terminator = strchr(text, ',') ? ',' : '\0';
        if (!read_real(&text, terminator, &list->items[list->count++]))
            return false;
        if (!terminator)
            return true;
    }
    return false;
}

static bool parse_point(const char *text, void *out) {
    OptionalVector *point = out;
    point->given = true;
    return read_real(&text, ',', &point->xyz[0]) && read_real(&text, ',', &point->xyz[1]) &&
           read_real(&text, '\0', &point->xyz[2]);
}

static bool parse_direction(const char *text, void *out) {
    const double *xyz = ((OptionalVector *)out)->xyz;
    return parse_point(text, out) && (xyz[0] != 0 || xyz[1] != 0 || xyz[2] != 0);
}

static bool parse_color(const char *text, void *out) {
    const double *rgb = ((OptionalVector *)out)->xyz;
    return parse_point(text, out) && rgb[0] >= 0 && rgb[1] >= 0 && rgb[2] >= 0;
}

static bool parse_background(const char *text, void *out) {
    Background *background = out;
    *background = (Background){.is_none = strcmp(text, "none") == 0};
    return background->is_none || parse_color(text, &background->color);
}

const ValueType value_flag = {parse_flag, "no value", NULL};
const ValueType value_path = {parse_path, "a file's name", NULL};
const ValueType value_name = {parse_path, "a name", NULL};
const ValueType value_index = {parse_index, "a whole number from 0 up", NULL};
const ValueType value_count = {parse_count, "a whole number from 1 up", NULL};
const ValueType value_size = {parse_size, "a width and a height such as 1280x720", NULL};
const ValueType value_shard = {parse_shard, "auto, or I/N with I from 0 to N - 1, such as 0/8", NULL};
const ValueType value_amount = {parse_amount, "a number from 0 up", NULL};
const ValueType value_positive = {parse_positive, "a number above 0", NULL};
const ValueType value_angle = {parse_angle, "a number above 0 and below 180", NULL};
const ValueType value_scale = {parse_scale, "a number from 1e-20 to 1e20", NULL};
const ValueType value_numbers = {parse_numbers, "a list of numbers such as 500,320,240", NULL};
const ValueType value_point = {parse_point, "three numbers such as 1,-2,0.5", NULL};
const ValueType value_direction = {parse_direction, "three numbers, not all zero, such as 0,0,1", NULL};
const ValueType value_color = {parse_color, "three numbers from 0 up, such as 1,0.5,0", NULL};
const ValueType value_background = {parse_background, "none, or three numbers from 0 up such as 1,0.5,0", NULL};

bool value_parse(const ValueType *type, const char *text, void *out) {
    if (!type->choices)
        return type->parse(text, out);
    const Choice *choice = type->choices;
    while (choice->name && strcmp(choice->name, text) != 0)
        choice++;
    *(int *)out = choice->value;
    return choice->name;
}

ValueDescription value_describe(const ValueType *type) {
    ValueDescription description = {0};
    if (!type->choices)
        snprintf(description.text, sizeof description.text, "%s", type->description);
    for (const Choice *choice = type->choices; choice && choice->name; choice++) {
        size_t used = strlen(description.text);
        snprintf(description.text + used, sizeof description.text - used, "%s%s", used ? "|" : "", choice->name);
    }
    return description;
}
