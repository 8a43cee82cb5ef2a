/* The text of the overlay's panels. */
#include "viewer.h"

#include <stdio.h>
#include <string.h>

static const double STATS_SECONDS = 0.25;    /* between updates; any shorter is unreadable */
static const double COMPILING_SECONDS = 0.5; /* a shorter wait is not worth a notice */

static double mib(uint64_t bytes) {
    return (double)bytes / (1024 * 1024);
}

const char *panels_show_name(ScreeShow show) {
    static const char *const names[] = {"shaded", "albedo", "normals", "clusters", "triangles", "lod", "overdraw"};
    return names[show];
}

void panels_note(Viewer *viewer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    viewer->note = (Text){0};
    vsnprintf(viewer->note.lines, sizeof viewer->note.lines, format, arguments);
    va_end(arguments);
    viewer->note_until = viewer->now + 3 + (double)strlen(viewer->note.lines) / 15;
    viewer->warned_key = 0;
}

void panels_report(Viewer *viewer, const Text *line) {
    panels_note(viewer, "%s", line->lines);
    puts(line->lines);
    fflush(stdout);
}

static void add_count(Text *text, const char *name, uint64_t count) {
    static const char *const units[] = {"", " k", " M", " G", " T"};
    double value = (double)count;
    size_t unit = 0;
    for (; value >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        value /= 1000;
    char figure[32];
    snprintf(figure, sizeof figure, "%.3g%s", value, units[unit]);
    text_add(text, "%-20s%12s\n", name, figure);
}

static void add_time(Text *text, const char *name, double ms) {
    text_add(text, "%-21.21s%8.2f ms\n", name, ms);
}

/* Passes of one name share a line. */
static void add_passes(Text *text, ScreeGraphTimes times) {
    for (uint32_t i = 0; i < times.count; i++) {
        double ms = 0;
        bool is_first = true;
        for (uint32_t other = 0; other < times.count; other++)
            if (strcmp(times.passes[other].name, times.passes[i].name) == 0) {
                ms += times.passes[other].gpu_ms;
                is_first &= other >= i;
            }
        if (is_first)
            add_time(text, times.passes[i].name, ms);
    }
}

static void write_stats(const Viewer *viewer, const ScreeFrameStats *stats, Text *text) {
    const ScreeFrameDesc *frame = viewer->frame;
    uint32_t divisor = viewer->drew_draft ? viewer->draft_divisor : 1;
    text_add(text, "%ux%u, %s", frame->width / divisor, frame->height / divisor, panels_show_name(frame->show));
    if (frame->path == SCREE_PATH_CPU)
        text_add(text, ", CPU path\n");
    else
        text_add(text, ", %g px\n", frame->error_px);
    add_count(text, "triangles drawn", stats->triangles_drawn);
    add_count(text, "  in the scene", document_triangles(viewer->shown));
    text_add(text, "pool %13.1f of %6.0f MiB\n", mib(stats->resident_bytes), mib(stats->pool_bytes));
    if (stats->texture_bytes)
        text_add(text, "tiles %12.1f of %6.0f MiB\n", mib(stats->tile_bytes), mib(stats->texture_bytes));
    add_time(text, "CPU", stats->cpu_ms);
    add_time(text, "GPU", stats->frame_ms);
    text_add(text, "%s%s%s%s", stats->pool_too_small ? "the pool is too small\n" : "",
             stats->texture_pool_too_small ? "the tile pool is too small\n" : "",
             frame->no_occlusion ? "no occlusion culling\n" : "", frame->culling_camera ? "culling is frozen\n" : "");
    if (viewer->detail == DETAIL_PASSES) {
        text_add(text, "\n");
        add_passes(text, stats->gpu);
    } else {
        text_add(text, "H lists the keys\n");
    }
}

void panels_fill(Viewer *viewer, OverlayContent *content) {
    overlay_fit(viewer->window.sdl, viewer->mode.width, viewer->mode.height, content);
    if (viewer->shows_help)
        keys_describe(&content->top_left);
    if (viewer->now < viewer->note_until)
        content->bottom = viewer->note;
    if (viewer->loading) {
        content->percent = viewer->loading->progress.percent;
        text_add(&content->center, "%s %s %3d%%", content->percent ? "cooking" : "reading", viewer->loading->name,
                 content->percent);
    } else if (viewer->lacks_pipelines && viewer->now > viewer->lacking_since + COMPILING_SECONDS) {
        text_add(&content->center, "compiling pipelines");
    }
    if (!viewer->shown || viewer->detail == DETAIL_NONE)
        return;
    ScreeFrameStats stats = scree_renderer_stats(viewer->shown->session.renderer);
    if (viewer->now >= viewer->stats_until && stats.frame) {
        viewer->stats_text = (Text){0};
        write_stats(viewer, &stats, &viewer->stats_text);
        viewer->stats_until = viewer->now + STATS_SECONDS;
    }
    content->top_right = viewer->stats_text;
}
