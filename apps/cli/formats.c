#include "formats.h"

#include <errno.h>
#include <string.h>

bool write_json(FILE *stream, Report *report) {
    bool written = report_is_complete(report) && report_write_json(report, stream);
    int cause = report_is_complete(report) ? errno : ENOMEM;
    report_free(report);
    errno = cause;
    return written;
}

Status print_result(Report *report, bool as_json) {
    Status status = STATUS_DONE;
    if (!report_is_complete(report))
        status = FAIL("out of memory");
    else if (!as_json)
        report_print_table(report);
    else if (!report_write_json(report, stdout))
        status = FAIL("standard output: cannot write: %s", strerror(errno));
    report_free(report);
    return status;
}

void report_stats(Report *report, const ScreeFrameStats *stats) {
    report_real(report, "frame_ms", stats->frame_ms);
    report_real(report, "visibility_ms", stats->visibility_ms);
    report_real(report, "cpu_ms", stats->cpu_ms);
    report_integer(report, "instances_drawn", stats->instances_drawn);
    report_integer(report, "clusters_drawn", stats->clusters_drawn);
    report_integer(report, "triangles_drawn", stats->triangles_drawn);
    report_flag(report, "overflow", stats->overflow);
    report_flag(report, "pool_too_small", stats->pool_too_small);
    report_integer(report, "resident_bytes", stats->resident_bytes);
    report_integer(report, "texture_bytes", stats->texture_bytes);
    report_integer(report, "tile_bytes", stats->tile_bytes);
    report_integer(report, "tiles_resident", stats->tiles_resident);
    report_integer(report, "tiles_requested", stats->tiles_requested);
    report_flag(report, "texture_pool_too_small", stats->texture_pool_too_small);
    report_integer(report, "draw_list_bytes", stats->draw_list_bytes);
    report_integer(report, "pipelines_compiled", stats->pipelines_compiled);
    report_integer(report, "draw_calls", stats->draw_calls);
    report_integer(report, "dispatches", stats->dispatches);
    report_begin_object(report, "gpu_ms");
    for (uint32_t i = 0; i < stats->gpu.count; i++) {
        const ScreePassTime *pass = &stats->gpu.passes[i];
        double *earlier_ms = report_find_real(report, PASS_TIME_DEPTH, pass->name);
        if (earlier_ms) /* passes that share a name add up */
            *earlier_ms += pass->gpu_ms;
        else
            report_real(report, pass->name, pass->gpu_ms);
    }
    report_end_object(report);
}

Report *stats_to_json(const ScreeFrameStats *stats) {
    Report *report = report_create();
    report_begin_object(report, NULL);
    report_stats(report, stats);
    report_end_object(report);
    return report;
}
