#include "commands.h"
#include "formats.h"
#include "image_files.h"
#include "outputs.h"
#include "session.h"
#include "usage.h"

#include <scree/batch.h>

#include <stdlib.h>
#include <string.h>

static const OutputFormat image_formats[] = {
    [FORMAT_NPY] = {"a NumPy array", .extensions = {".npy"}},
    [FORMAT_EXR] = {"OpenEXR", .extensions = {".exr"}},
    [FORMAT_PNG] = {"PNG", .extensions = {".png"}},
};
static const OutputFormat json_format = {"JSON", .extensions = {".json", ".txt"}};
static const OutputFormat dot_format = {"Graphviz's DOT", .extensions = {".dot", ".gv", ".txt"}};

/* A capture has the statistics and the graph. Normals and barycentrics come from a batch of the same camera. */
typedef struct Shot {
    uint32_t width, height;
    ScreePicture image;
    float *normals, *barycentrics;
    Pixels pixels;
    ScreeFrameStats stats;
    const char *graph;
    Encoder encoder;
} Shot;

typedef struct ImageFile {
    const Options *options;
    FileKind kind;
    Shot *shot;
} ImageFile;

static bool write_image_file(FILE *stream, const void *content) {
    const ImageFile *file = content;
    return image_file_write(stream, file->options, file->kind, &file->shot->pixels, &file->shot->encoder);
}

static bool write_stats(FILE *stream, const void *content) {
    const Shot *shot = content;
    return write_json(stream, stats_to_json(&shot->stats));
}

static bool write_graph(FILE *stream, const void *content) {
    const Shot *shot = content;
    return fputs(shot->graph, stream) != EOF;
}

/* NULL if it is not wanted. */
static void *allocate_array(const Shot *shot, bool is_wanted, size_t pixel_bytes, bool *has_failed) {
    void *array = is_wanted ? calloc((size_t)shot->width * shot->height, pixel_bytes) : NULL;
    *has_failed |= is_wanted && !array;
    return array;
}

static Status allocate_image(const Options *options, const Session *session, Shot *shot) {
    ScreePicture *image = &shot->image;
    bool is_shaded = options->output || !options_name_data_files(options), has_failed = false;
    image->rgba = allocate_array(shot, is_shaded, 4, &has_failed);
    image->depth = allocate_array(shot, options->depth, sizeof(float), &has_failed);
    image->ids = allocate_array(shot, options->ids, 2 * sizeof(uint32_t), &has_failed);
    shot->normals = allocate_array(shot, options->normals, 3 * sizeof(float), &has_failed);
    shot->barycentrics = allocate_array(shot, options->barycentrics, 3 * sizeof(float), &has_failed);
    if (has_failed)
        return FAIL("%s: out of memory for an image of %ux%u", session->name, shot->width, shot->height);
    shot->pixels = (Pixels){shot->width,
                            shot->height,
                            .rgba = image->rgba,
                            .depth = image->depth,
                            .normals = shot->normals,
                            .barycentrics = shot->barycentrics,
                            .id_pairs = image->ids};
    return STATUS_DONE;
}

static Status capture(const Options *options, Session *session, Shot *shot) {
    const ScreePicture *image = &shot->image;
    TRY(session_prepare(session, image));
    /* A first frame finds what is visible, so that the statistics are those of a steady one. */
    if ((options->stats || options->graph) && (options->samples <= 1 || !image->rgba))
        TRY(check(scree_renderer_capture(session->renderer, &session->frame, image), session->name));
    TRY(check(scree_renderer_capture(session->renderer, &session->frame, image), session->name));
    shot->stats = scree_renderer_stats(session->renderer);
    if (!options->graph)
        return STATUS_DONE;
    return check(scree_graph_dot(scree_renderer_graph(session->renderer), &shot->graph), options->graph);
}

static Status check_batch(ScreeResult result, const Session *session) {
    if (result == SCREE_OK || result == SCREE_ERROR_DEVICE_LOST)
        return check(result, NULL);
    return FAIL("%s: %s", session->name, error_without_camera(0));
}

static Status draw_batch(const Session *session, ScreeBatch *batch, Shot *shot) {
    ScreeBatchImages images;
    TRY(check_batch(scree_batch_prepare(batch, &session->frame), session));
    TRY(check_batch(scree_batch_begin(batch, &session->frame, &session->frame.camera, 1), session));
    TRY(check_batch(scree_batch_next(batch, &images), session));
    if (shot->normals)
        memcpy(shot->normals, images.normal.host, images.normal.image_bytes);
    if (shot->barycentrics)
        memcpy(shot->barycentrics, images.barycentric.host, images.barycentric.image_bytes);
    return check(scree_device_check(session->device), session->name);
}

static Status draw_vectors(const Session *session, Shot *shot) {
    ScreeBatchDesc desc = {.normal = shot->normals, .barycentric = shot->barycentrics, .readback = true};
    ScreeBatch *batch;
    TRY(check(scree_batch_create(session->renderer, &desc, &batch), session->name));
    Status status = draw_batch(session, batch, shot);
    scree_batch_destroy(batch);
    return status;
}

static Status draw_shot(const Options *options, Session *session, Shot *shot) {
    if (shot->image.rgba || shot->image.depth || shot->image.ids || options->stats || options->graph)
        TRY(capture(options, session, shot));
    return options->normals || options->barycentrics ? draw_vectors(session, shot) : STATUS_DONE;
}

static Status take_shot(const Options *options, Session *session, Shot *shot) {
    TRY(allocate_image(options, session, shot));
    Status status = draw_shot(options, session, shot);
    while (status == STATUS_DEVICE_LOST && (status = session_recover(options, session)) == STATUS_DONE)
        status = draw_shot(options, session, shot);
    return status;
}

static Status open_session(const Options *options, Guard *guard, Session *session) {
    TRY(session_open_device(options, session));
    TRY(session_begin(options, session));
    TRY(session_check_size(session, options->size[0], options->size[1], session->name));
    return session_load_guarded(options, guard, session);
}

static Status render(const Options *options, Guard *guard) {
    Shot shot = {.width = options->size[0], .height = options->size[1]};
    ImageFile files[FILE_KIND_COUNT];
    Output outputs[FILE_KIND_COUNT + 2] = {
        [FILE_KIND_COUNT] = {.path = options->stats, .format = &json_format, .write = write_stats, .content = &shot},
        {.path = options->graph, .format = &dot_format, .write = write_graph, .content = &shot},
    };
    for (FileKind kind = 0; kind < FILE_KIND_COUNT; kind++) {
        files[kind] = (ImageFile){options, kind, &shot};
        outputs[kind] = (Output){.path = file_target(options, kind),
                                 .format = &image_formats[file_format(options, kind)],
                                 .write = write_image_file,
                                 .content = &files[kind]};
    }
    TRY(outputs_prepare(outputs, COUNT_OF(outputs), guard));

    Session session;
    Status status = open_session(options, guard, &session);
    if (status == STATUS_DONE)
        status = take_shot(options, &session, &shot);
    if (status == STATUS_DONE)
        status = outputs_write(outputs, COUNT_OF(outputs));
    if (status == STATUS_DONE)
        warn_of_unfit_depths(options, options->depth, shot.encoder.unfit);
    free(shot.image.rgba);
    free(shot.image.depth);
    free(shot.image.ids);
    free(shot.normals);
    free(shot.barycentrics);
    free(shot.encoder.scratch.bytes);
    session_close(&session);
    return status;
}

Status command_render(const Options *options) {
    TRY(usage_check_render(options));
    if (options->cameras)
        return command_render_poses(options);
    Guard guard = {.options = options};
    Status status = render(options, &guard);
    guard_free(&guard);
    return status;
}
