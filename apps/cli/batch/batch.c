/* scree render FILE --cameras POSES */
#include "../commands.h"
#include "../reading.h"
#include "data_set.h"
#include "pipeline.h"
#include "shard.h"
#include "view_files.h"

#include <stdlib.h>
#include <string.h>

static uint32_t longer_side(const ScreePose *pose) {
    return pose->width > pose->height ? pose->width : pose->height;
}

/* Checks the largest poses against the device's limits first, because cooking may take long. */
static Status open_session(const Options *options, const ScreePose *poses, size_t count, Guard *guard,
                           Session *session) {
    const ScreePose *longest = poses, *largest = poses;
    for (const ScreePose *pose = poses; pose < poses + count; pose++) {
        if (longer_side(pose) > longer_side(longest))
            longest = pose;
        if ((uint64_t)pose->width * pose->height > (uint64_t)largest->width * largest->height)
            largest = pose;
    }
    TRY(session_open_device(options, session));
    TRY(session_begin(options, session));
    TRY(session_check_size(session, longest->width, longest->height, longest->image));
    TRY(session_check_size(session, largest->width, largest->height, largest->image));
    return session_load_guarded(options, guard, session);
}

static Status draw_and_report(const Options *options, Session *session, const ScreePose *poses, size_t count) {
    double start = seconds_now();
    BatchTally tally = {0};
    TRY(pipeline_run(options, session, poses, count, &tally));
    double seconds = seconds_now() - start, views = (double)count;
    EmptyViews empty = tally.findings.empty;
    if (empty.count)
        console_line(
            "warning: %zu of %zu view%s saw nothing, first that of '%s'; are the poses in the model's frame%s?",
            empty.count, count, count == 1 ? "" : "s", empty.first->image,
            options->far_distance > 0 ? ", and is --far enough" : "");
    warn_of_unfit_depths(options, options->depth, tally.findings.unfit);
    console_line("saved %zu view%s in %.1f s: %.1f a second, %.2f frames each", count, count == 1 ? "" : "s", seconds,
                 views / seconds, (double)tally.frames / views);
    return STATUS_DONE;
}

/* With nothing to draw, the model is never opened. An existing file that was taken for a finished view may still be one
 * of its textures, so the files that it references are checked here. */
static Status check_references(const Options *options, Guard *guard) {
    if (options_name_demo(options))
        return STATUS_DONE;
    ScreeCookDesc desc = {.threads = options->threads, .files = guard_watch_model(guard, NULL)};
    TRY(reading_apply(options, NULL, &desc));
    ScreeResult result =
        scree_assets_describe(options->files, options->file_count, &desc, (ScreePartVisitor){0}, &(ScreeAssetInfo){0});
    return guard->has_refused ? STATUS_FAILED : check(result, NULL);
}

/* `chosen` is scratch space for `shard_count` poses. */
static Status draw_shard(const Options *options, const ScreePose *shard, size_t shard_count, ScreePose *chosen,
                         Guard *guard) {
    size_t count = 0;
    for (const ScreePose *pose = shard; pose < shard + shard_count; pose++) {
        view_files_remove_unfinished(options, pose);
        if (!options->skip_existing || !view_files_exist(options, pose))
            chosen[count++] = *pose;
    }
    if (!count && guard->count)
        TRY(check_references(options, guard));
    size_t skipped = shard_count - count;
    if (skipped)
        console_line("skipping %zu finished view%s", skipped, skipped == 1 ? "" : "s");
    if (!count)
        return STATUS_DONE;
    TRY(view_files_prepare(options, chosen, count));
    Session session;
    Status status = open_session(options, chosen, count, guard, &session);
    if (status == STATUS_DONE)
        status = draw_and_report(options, &session, chosen, count);
    session_close(&session);
    return status;
}

static Status draw_poses(const Options *given, const ScreePoses *poses, Guard *guard) {
    size_t total = scree_poses_count(poses);
    Shard range;
    TRY(shard_find(given, total, &range));
    Options placed = *given, *options = &placed;
    placed.local_rank = range.local_rank;
    size_t count = range.count;
    const ScreePose *shard = scree_poses_items(poses) + range.first;
    if (!count) {
        console_line("this shard has none of the %zu poses", total);
        return STATUS_DONE;
    }
    TRY(data_set_protect(options, poses, shard, count, guard));
    TRY(guard_check_model(guard));
    ScreePose *chosen = calloc(count, sizeof *chosen);
    if (!chosen)
        return FAIL("%s: out of memory", options->cameras);
    Status status = draw_shard(options, shard, count, chosen, guard);
    free(chosen);
    return status;
}

Status command_render_poses(const Options *options) {
    TRY(view_files_check_folders(options));
    ScreePosesDesc desc = {
        .width = options->size_given ? options->size[0] : 0,
        .height = options->size_given ? options->size[1] : 0,
        .ignore_distortion = options->ignore_distortion,
        .applied_transform = (ScreeAppliedTransform)options->applied_transform,
        .logger = console_logger(),
    };
    ScreePoses *poses = NULL;
    TRY(check(scree_poses_open(options->cameras, &desc, &poses), NULL));
    Guard guard = {.options = options};
    Status status = draw_poses(options, poses, &guard);
    guard_free(&guard);
    scree_poses_destroy(poses);
    return status;
}
