/* Results and statistics, as JSON or as a table. */
#ifndef SCREE_CLI_FORMATS_H
#define SCREE_CLI_FORMATS_H

#include "console.h"
#include "report.h"

#include <scree/renderer.h>

#include <stdio.h>

/* Frees `report`. Returns false, with errno set, on failure. */
bool write_json(FILE *stream, Report *report);

/* Prints `report` on standard output, as JSON or as a table, and frees it. */
Status print_result(Report *report, bool as_json);

/* The nesting depths of a frame's total times and of its pass times, in a report that is one object. */
enum {
    FRAME_TIME_DEPTH = 1,
    PASS_TIME_DEPTH = 2
};

/* Adds the fields of --stats to the report's open object. */
void report_stats(Report *report, const ScreeFrameStats *stats);

/* Returns those fields as a report of their own. */
Report *stats_to_json(const ScreeFrameStats *stats);

#endif
