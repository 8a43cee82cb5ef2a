#include "info_parts.h"

#include "formats.h"

#include <inttypes.h>
#include <math.h>

enum {
    MAX_INDENT_DEPTH = 32 /* or a long chain of nodes would print a quadratic amount */
};

/* The bytes of the UTF-8 character at `text`, or 0 if it is malformed (RFC 3629, section 4). */
static size_t character_bytes(const unsigned char *text) {
    unsigned lead = text[0];
    if (lead < 0x80)
        return 1;
    unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (lead < 0xC2 || lead > 0xF4 || text[1] < low || text[1] > high)
        return 0;
    size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    for (size_t i = 2; i < length; i++)
        if ((text[i] & 0xC0) != 0x80)
            return 0;
    return length;
}

/* Prints '?' for what is not UTF-8, and for control characters, which a terminal would obey. */
static void print_name(const char *name) {
    for (const unsigned char *at = (const unsigned char *)name; *at;) {
        size_t length = character_bytes(at);
        if (!length || *at < ' ' || *at == 0x7F || (*at == 0xC2 && at[1] < 0xA0))
            putchar('?');
        else
            fwrite(at, 1, length, stdout);
        at += length ? length : 1;
    }
}

static void print_count(uint64_t count, const char *noun) {
    if (count)
        printf("  %" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static void print_part(void *user, uint32_t index, const ScreePart *part) {
    (void)user;
    (void)index;
    printf("%*s", 2 * (int)(part->depth < MAX_INDENT_DEPTH ? part->depth : MAX_INDENT_DEPTH), "");
    print_name(*part->name ? part->name : "(unnamed)");
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < part->range_count; i++)
        triangles += part->ranges[i].triangle_count;
    print_count(triangles, "triangle");
    print_count(part->instance_count, "instance");
    if (*part->mesh_name) {
        fputs(" of ", stdout);
        print_name(part->mesh_name);
    }
    putchar('\n');
}

/* JSON escapes control characters, but must be UTF-8. */
static void report_name(Report *report, const char *key, const char *name) {
    report_text(report, key, name);
    if (!report_is_complete(report))
        return;
    for (unsigned char *at = (unsigned char *)report->fields[report->count - 1].text; *at; at += character_bytes(at))
        *at = character_bytes(at) ? *at : '?';
}

static void report_part(void *report, uint32_t index, const ScreePart *part) {
    (void)index;
    report_begin_object(report, NULL);
    report_name(report, "name", part->name);
    if (part->parent == SCREE_NO_PART)
        report_real(report, "parent", NAN); /* null */
    else
        report_integer(report, "parent", part->parent);
    if (part->instance_count) {
        report_name(report, "mesh_name", part->mesh_name);
        report_integer(report, "first_instance", part->first_instance);
        report_integer(report, "instances", part->instance_count);
    }
    if (part->range_count) {
        report_begin_list(report, "ranges");
        for (const ScreeTriangleRange *range = part->ranges; range < part->ranges + part->range_count; range++) {
            report_begin_object(report, NULL);
            report_integer(report, "instance", range->instance);
            report_integer(report, "first_triangle", range->first_triangle);
            report_integer(report, "triangles", range->triangle_count);
            report_end_object(report);
        }
        report_end_list(report);
    }
    report_end_object(report);
}

static Status visit_parts(const Options *options, const ScreeCookDesc *desc, ScreePartVisitor visitor) {
    return check(scree_assets_describe(options->files, options->file_count, desc, visitor, &(ScreeAssetInfo){0}), NULL);
}

Status info_list_parts(const Options *options, const ScreeCookDesc *desc) {
    if (!options->json)
        return visit_parts(options, desc, (ScreePartVisitor){.visit = print_part});
    Report *report = report_create();
    report_begin_list(report, NULL);
    Status status = visit_parts(options, desc, (ScreePartVisitor){report_part, report});
    report_end_list(report);
    if (status == STATUS_DONE)
        return print_result(report, true);
    report_free(report);
    return status;
}
