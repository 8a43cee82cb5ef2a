/* scree render FILE --cameras POSES */
#include "../commands.h"
#include "pipeline.h"
#include "view_files.h"

static Status check_usage(const Options *options) {
    if (!options->output)
        return WRONG_USAGE("--cameras needs -o FOLDER; see 'scree render --help'");
    if (options->eye.given || options->target.given || options->fov_degrees > 0)
        return WRONG_USAGE("--cameras takes the place of --eye, --target and --fov");
    if (options->stats || options->graph)
        return WRONG_USAGE("--stats and --graph describe one picture, so they do not go with --cameras");
    return STATUS_DONE;
}

/* Moves this run's poses to the front and counts them. A shard is a run of neighbours, which share their geometry. */
static size_t choose_poses(const Options *options, Poses *poses, size_t *skipped) {
    uint64_t shard = options->shard[0], shard_count = options->shard[1] ? options->shard[1] : 1;
    size_t first = poses->count * shard / shard_count, end = poses->count * (shard + 1) / shard_count, chosen = 0;
    for (size_t i = first; i < end; i++) {
        Pose pose = poses->items[i];
        if (options->skip_existing && view_files_exist(options, &pose))
            continue;
        poses->items[i] = poses->items[chosen];
        poses->items[chosen++] = pose;
    }
    *skipped = end - first - chosen;
    return chosen;
}

static uint32_t longer_side(const Pose *pose) {
    return pose->width > pose->height ? pose->width : pose->height;
}

/* A pose that is too large is refused before cooking, which may take long. */
static Status open_stage(const Options *options, const Pose *poses, size_t count, Stage *stage) {
    const Pose *longest = poses, *largest = poses;
    for (const Pose *pose = poses; pose < poses + count; pose++) {
        if (longer_side(pose) > longer_side(longest))
            longest = pose;
        if ((uint64_t)pose->width * pose->height > (uint64_t)largest->width * largest->height)
            largest = pose;
    }
    TRY(stage_open_device(options, stage));
    TRY(stage_begin(options, stage));
    TRY(stage_try_size(stage, longest->width, longest->height, longest->image));
    TRY(stage_try_size(stage, largest->width, largest->height, largest->image));
    return stage_fill(options, stage);
}

static Status draw_and_report(const Options *options, Stage *stage, const Pose *poses, size_t count) {
    double start = seconds_now();
    uint64_t frames = 0;
    TRY(pipeline_run(options, stage, poses, count, &frames));
    double seconds = seconds_now() - start, views = (double)count;
    console_line("saved %zu view%s in %.1f s: %.1f a second, %.2f frames each", count, count == 1 ? "" : "s", seconds,
                 views / seconds, (double)frames / views);
    return STATUS_DONE;
}

static Status draw_poses(const Options *options, Poses *poses) {
    size_t skipped = 0, count = choose_poses(options, poses, &skipped);
    if (skipped)
        console_line("skipping %zu finished view%s", skipped, skipped == 1 ? "" : "s");
    else if (!count)
        console_line("this shard has none of the %zu poses", poses->count);
    if (!count)
        return STATUS_DONE;
    TRY(view_files_prepare(options));
    Stage stage;
    Status status = open_stage(options, poses->items, count, &stage);
    if (status == STATUS_DONE)
        status = draw_and_report(options, &stage, poses->items, count);
    stage_close(&stage);
    return status;
}

Status command_render_poses(const Options *options) {
    TRY(check_usage(options));
    Poses poses;
    Status status = poses_read(options, &poses);
    if (status == STATUS_DONE)
        status = draw_poses(options, &poses);
    poses_free(&poses);
    return status;
}
