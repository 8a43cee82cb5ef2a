#include "commands.h"
#include "formats.h"
#include "outputs.h"
#include "stage.h"

#include <stdlib.h>

static const OutputFormat png_format = {"PNG", .extensions = {".png"}};
static const OutputFormat numpy_format = {"a NumPy array", .extensions = {".npy"}};
static const OutputFormat json_format = {"JSON", .extensions = {".json", ".txt"}};
static const OutputFormat dot_format = {"Graphviz's DOT", .extensions = {".dot", ".gv", ".txt"}};

typedef struct Shot {
    uint32_t width, height;
    ScreePicture picture;
    ScreeFrameStats stats;
    const char *graph;
} Shot;

static bool write_picture(FILE *stream, const void *content) {
    const Shot *shot = content;
    return write_png(stream, shot->picture.rgba, (size_t)shot->width * 4, shot->width, shot->height);
}

static bool write_depth(FILE *stream, const void *content) {
    const Shot *shot = content;
    return write_npy(stream, shot->picture.depth, "<f4", shot->width, shot->height, 1);
}

static bool write_ids(FILE *stream, const void *content) {
    const Shot *shot = content;
    return write_npy(stream, shot->picture.ids, "<u4", shot->width, shot->height, 2);
}

static bool write_stats(FILE *stream, const void *content) {
    const Shot *shot = content;
    return write_json(stream, stats_to_json(&shot->stats));
}

static bool write_graph(FILE *stream, const void *content) {
    const Shot *shot = content;
    return fputs(shot->graph, stream) != EOF;
}

static Status allocate_picture(const Options *options, const Stage *stage, Shot *shot) {
    size_t pixels = (size_t)shot->width * shot->height;
    ScreePicture *picture = &shot->picture;
    picture->rgba = calloc(pixels, 4);
    picture->depth = options->depth ? calloc(pixels, sizeof(float)) : NULL;
    picture->ids = options->ids ? calloc(pixels, 2 * sizeof(uint32_t)) : NULL;
    if (!picture->rgba || (options->depth && !picture->depth) || (options->ids && !picture->ids))
        return FAIL("%s: out of memory for a picture of %ux%u", stage->name, shot->width, shot->height);
    return STATUS_DONE;
}

static Status draw_shot(const Options *options, Stage *stage, Shot *shot) {
    const ScreePicture *picture = &shot->picture;
    TRY(check(scree_renderer_prepare(stage->renderer, &stage->frame, picture), stage->name));
    /* The first frame finds what is visible, so that the second one's statistics are those of a steady frame. */
    TRY(stage_draw(stage, &stage->frame));
    TRY(check(scree_renderer_capture(stage->renderer, &stage->frame, picture), stage->name));
    shot->stats = scree_renderer_stats(stage->renderer);
    if (!options->graph)
        return STATUS_DONE;
    return check(scree_graph_dot(scree_renderer_graph(stage->renderer), &shot->graph), options->graph);
}

static Status take_shot(const Options *options, Stage *stage, Shot *shot) {
    TRY(allocate_picture(options, stage, shot));
    Status status = draw_shot(options, stage, shot);
    while (status == STATUS_DEVICE_LOST && (status = stage_recover(options, stage)) == STATUS_DONE)
        status = draw_shot(options, stage, shot);
    return status;
}

static Status open_stage(const Options *options, Guard *guard, Stage *stage) {
    TRY(stage_open_device(options, stage));
    TRY(stage_begin(options, stage));
    return stage_fill(options, guard, stage);
}

static Status render(const Options *options, Guard *guard) {
    Output outputs[] = {
        {.path = options->output, .format = &png_format, .write = write_picture},
        {.path = options->depth, .format = &numpy_format, .write = write_depth},
        {.path = options->ids, .format = &numpy_format, .write = write_ids},
        {.path = options->stats, .format = &json_format, .write = write_stats},
        {.path = options->graph, .format = &dot_format, .write = write_graph},
    };
    TRY(outputs_prepare(outputs, COUNT_OF(outputs), guard));

    Stage stage;
    Shot shot = {.width = options->size[0], .height = options->size[1]};
    Status status = open_stage(options, guard, &stage);
    if (status == STATUS_DONE)
        status = take_shot(options, &stage, &shot);
    if (status == STATUS_DONE)
        status = outputs_write(outputs, COUNT_OF(outputs), &shot);
    free(shot.picture.rgba);
    free(shot.picture.depth);
    free(shot.picture.ids);
    stage_close(&stage);
    return status;
}

Status command_render(const Options *options) {
    if (options->cameras)
        return command_render_poses(options);
    if (options->shard[1] || options->skip_existing || options->ignore_distortion || options->applied_transform)
        return WRONG_USAGE("--shard, --skip-existing, --ignore-distortion and --applied-transform need --cameras");
    if (!options->output)
        return WRONG_USAGE("render needs -o OUT.png; see 'scree render --help'");
    Guard guard = {.model_path = options->file};
    Status status = render(options, &guard);
    guard_free(&guard);
    return status;
}
