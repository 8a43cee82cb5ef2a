/* Writes a compiled plan in Graphviz's DOT language: a box for each pass, an ellipse for each version. */
#include "graph/graph.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* The plan is written twice: without `bytes` to learn its length, then into them. */
typedef struct DotText {
    char *bytes;
    size_t length, capacity;
} DotText;

PRINTF_LIKE(2) static void put(DotText *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *end = text->bytes ? text->bytes + text->length : NULL;
    text->length += (size_t)vsnprintf(end, end ? text->capacity - text->length : 0, format, arguments);
    va_end(arguments);
}

/* In a quoted label, DOT gives a meaning to quotes, backslashes and HTML entities. */
static void put_name(DotText *text, const char *name) {
    for (; *name; name++) {
        if (*name == '"' || *name == '\\')
            put(text, "\\%c", *name);
        else if (*name == '&')
            put(text, "&amp;");
        else
            put(text, "%c", (unsigned char)*name < ' ' ? ' ' : *name);
    }
}

static void put_passes(DotText *text, const ScreeGraph *graph) {
    for (size_t i = 0; i < graph->steps.count; i++) {
        const GraphStep *step = &graph->steps.items[i];
        put(text, "  p%u [shape=box, style=filled, label=\"%zu. ", step->pass, i + 1);
        put_name(text, graph->passes.items[step->pass].desc.name);
        put(text, "\\nbarriers: %u\"];\n", step->barrier_count);
    }
    for (size_t i = 0; i < graph->passes.count; i++)
        if (!graph->passes.items[i].desc.keep) {
            put(text, "  p%zu [shape=box, style=dashed, label=\"", i);
            put_name(text, graph->passes.items[i].desc.name);
            put(text, "\\ndropped\"];\n");
        }
}

static void put_memory(DotText *text, const GraphResource *resource) {
    if (resource->origin != RESOURCE_TRANSIENT)
        put(text, "\\n%s", resource->origin == RESOURCE_IMPORTED ? "imported" : "persistent");
    else if (resource->first_step != NO_INDEX)
        put(text, "\\n%" PRIu64 " bytes", resource->needs.size_bytes);
    if (resource->heap != NO_INDEX)
        put(text, " at %" PRIu64 " in heap %u", resource->offset_bytes, resource->heap);
}

static void put_version(DotText *text, const ScreeGraph *graph, uint32_t version) {
    const GraphResource *resource = &graph->resources.items[graph->versions.items[version].resource];
    put(text, "  v%u [label=\"", version);
    put_name(text, resource->name);
    put_memory(text, resource);
    put(text, "\"];\n");
}

/* Leaves out the empty version with which a new resource starts. */
static bool is_shown(const ScreeGraph *graph, uint32_t index) {
    const GraphVersion *version = &graph->versions.items[index];
    return version->written_mips || graph->resources.items[version->resource].mips_on_entry;
}

static void put_use_label(DotText *text, const ScreeGraph *graph, const GraphUse *use) {
    const char *separator = "";
    put(text, " [label=\"");
    for (uint32_t bit = 0; bit < ACCESS_BIT_COUNT; bit++)
        if (use->access >> bit & 1) {
            put(text, "%s%s", separator, graph_access_name(bit));
            separator = ", ";
        }
    if (use->mip_count < graph->resources.items[use->resource].shape.mips)
        put(text, "\\nmips %u to %u", use->first_mip, use->first_mip + use->mip_count - 1);
    put(text, "\"];\n");
}

static void put_use(DotText *text, const ScreeGraph *graph, size_t pass, const GraphUse *use) {
    if (use->written_version == NO_INDEX) {
        put(text, "  v%u -> p%zu", use->version, pass);
    } else {
        if (is_shown(graph, use->version))
            put(text, "  v%u -> p%zu [style=dotted];\n", use->version, pass);
        put(text, "  p%zu -> v%u", pass, use->written_version);
    }
    put_use_label(text, graph, use);
}

static void put_graph(DotText *text, const ScreeGraph *graph) {
    put(text, "digraph frame {\n  label=\"%" PRIu64 " transient bytes, %" PRIu64 " saved by sharing\";\n",
        graph->plan.transient_bytes, graph->plan.saved_bytes);
    put_passes(text, graph);
    for (uint32_t version = 0; version < graph->versions.count; version++)
        if (is_shown(graph, version))
            put_version(text, graph, version);
    for (size_t pass = 0; pass < graph->passes.count; pass++)
        for (const GraphUse *use = graph->passes.items[pass].uses; use; use = use->next)
            put_use(text, graph, pass, use);
    put(text, "}\n");
}

ScreeResult scree_graph_dot(ScreeGraph *graph, const char **text) {
    *text = NULL;
    TRY(error_repeat(&graph->error));
    if (graph->phase == GRAPH_DECLARING)
        return FAIL(SCREE_ERROR_ARGUMENT, "there is no plan before scree_graph_compile");
    DotText measured = {0};
    put_graph(&measured, graph);
    DotText written = {.capacity = measured.length + 1};
    TRY(ARENA_ALLOCATE(&graph->arena, written.bytes, written.capacity));
    put_graph(&written, graph);
    *text = written.bytes;
    return SCREE_OK;
}
