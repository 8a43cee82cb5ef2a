#include "report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

Report *report_create(void) {
    return calloc(1, sizeof(Report));
}

void report_free(Report *report) {
    if (!report)
        return;
    for (size_t i = 0; i < report->count; i++) {
        free(report->fields[i].key);
        free(report->fields[i].text);
    }
    free(report->fields);
    free(report);
}

bool report_is_complete(const Report *report) {
    return report && !report->is_out_of_memory;
}

static char *copy_text(Report *report, const char *text) {
    if (!text)
        return NULL;
    char *copy = malloc(strlen(text) + 1);
    report->is_out_of_memory |= !copy;
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

static void add(Report *report, const char *key, const char *text, ReportField field) {
    if (!report_is_complete(report))
        return;
    if (report->count == report->capacity) {
        size_t capacity = 2 * report->capacity + 32;
        ReportField *fields = realloc(report->fields, capacity * sizeof *fields);
        report->is_out_of_memory = !fields;
        if (!fields)
            return;
        report->fields = fields;
        report->capacity = capacity;
    }
    report->depth -= field.kind == REPORT_OBJECT_END || field.kind == REPORT_LIST_END;
    field.depth = report->depth;
    report->depth += field.kind == REPORT_OBJECT || field.kind == REPORT_LIST;
    field.key = copy_text(report, key);
    field.text = copy_text(report, text);
    report->fields[report->count++] = field;
}

void report_integer(Report *report, const char *key, uint64_t value) {
    add(report, key, NULL, (ReportField){.kind = REPORT_INTEGER, .integer = value});
}

void report_real(Report *report, const char *key, double value) {
    add(report, key, NULL, (ReportField){.kind = REPORT_REAL, .real = value});
}

void report_flag(Report *report, const char *key, bool value) {
    add(report, key, NULL, (ReportField){.kind = REPORT_FLAG, .integer = value});
}

void report_text(Report *report, const char *key, const char *value) {
    add(report, key, value, (ReportField){.kind = REPORT_TEXT});
}

void report_begin_object(Report *report, const char *key) {
    add(report, key, NULL, (ReportField){.kind = REPORT_OBJECT});
}

void report_end_object(Report *report) {
    add(report, NULL, NULL, (ReportField){.kind = REPORT_OBJECT_END});
}

void report_begin_list(Report *report, const char *key) {
    add(report, key, NULL, (ReportField){.kind = REPORT_LIST});
}

void report_end_list(Report *report) {
    add(report, NULL, NULL, (ReportField){.kind = REPORT_LIST_END});
}

double *report_find_real(Report *report, uint32_t depth, const char *key) {
    for (size_t i = 0; report && i < report->count; i++) {
        ReportField *field = &report->fields[i];
        if (field->kind == REPORT_REAL && field->depth == depth && field->key && strcmp(field->key, key) == 0)
            return &field->real;
    }
    return NULL;
}

static void print_with_commas(uint64_t number) {
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%" PRIu64, number);
    for (int i = 0; i < count; i++)
        printf("%s%c", i && (count - i) % 3 == 0 ? "," : "", digits[i]);
}

/* Ten digits, in the manner of JSON: 2.0 and 2.5e-7. */
static void print_real(double number) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.10g", number);
    const char *exponent = strchr(digits, 'e');
    if (exponent)
        printf("%.*se%ld", (int)(exponent - digits), digits, strtol(exponent + 1, NULL, 10));
    else
        printf("%s%s", digits, strchr(digits, '.') ? "" : ".0");
}

/* Prints a list of numbers, or of such lists, on one line. Returns its end. */
static const ReportField *print_list(const ReportField *field) {
    putchar('[');
    for (const ReportField *first = ++field; field->kind != REPORT_LIST_END; field++) {
        fputs(field == first ? "" : ", ", stdout);
        if (field->kind == REPORT_LIST) {
            field = print_list(field);
        } else if (field->kind == REPORT_REAL) {
            print_real(field->real);
        } else {
            printf("%" PRIu64, field->integer);
        }
    }
    putchar(']');
    return field;
}

void report_print_table(const Report *report) {
    const uint32_t top_depth = report->fields->kind == REPORT_LIST ? 2 : 1;
    for (const ReportField *field = report->fields; field < report->fields + report->count; field++) {
        if (field->kind == REPORT_OBJECT && !field->key && field > report->fields + 1)
            putchar('\n');
        if (!field->key)
            continue;
        int indent = 2 * (int)(field->depth - top_depth);
        printf("%*s%-*s", indent, "", field->kind == REPORT_OBJECT ? 0 : 26 - indent, field->key);
        fputs(field->kind == REPORT_OBJECT ? "" : " ", stdout);
        if (field->kind == REPORT_INTEGER)
            print_with_commas(field->integer);
        else if (field->kind == REPORT_REAL)
            printf("%.3f", field->real);
        else if (field->kind == REPORT_FLAG)
            fputs(field->integer ? "true" : "false", stdout);
        else if (field->kind == REPORT_TEXT)
            fputs(field->text, stdout);
        else if (field->kind == REPORT_LIST)
            field = print_list(field);
        putchar('\n');
    }
}
