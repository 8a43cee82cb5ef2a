/* The kinds of value that options take, parsed strictly: all of the text, finite, and in range. */
#ifndef SCREE_CLI_VALUES_H
#define SCREE_CLI_VALUES_H

#include <stdbool.h>

typedef struct Choice {
    const char *name;
    int value;
} Choice;

typedef struct ValueType {
    bool (*parse)(const char *text, void *out);
    const char *description;
    const Choice *choices; /* instead of the two above; ends with a zero, and fills an int */
} ValueType;

extern const ValueType value_flag;                                             /* bool; its text is NULL */
extern const ValueType value_path, value_name;                                 /* const char * */
extern const ValueType value_index, value_count;                               /* uint32_t, from 0 and from 1 */
extern const ValueType value_size;                                             /* uint32_t[2] */
extern const ValueType value_amount, value_positive, value_angle, value_scale; /* double */
extern const ValueType value_point, value_direction, value_color;              /* OptionalVector */
extern const ValueType value_background;                                       /* Background */
extern const ValueType value_shard;                                            /* ShardOption */
extern const ValueType value_numbers;                                          /* NumberList */

typedef struct ValueDescription {
    char text[128];
} ValueDescription;

bool value_parse(const ValueType *type, const char *text, void *out);
ValueDescription value_describe(const ValueType *type);

#endif
