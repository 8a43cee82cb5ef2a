/* Draws models' albedo at one sample, and measures it against a ray caster on the source; tests/support/fidelity.h
 * defines the figures. Each file gets a row with the worst of each figure over its views, at the allowed error and then
 * at an error of 0, where level of detail is not to blame. The triangles are those of the view with most wrong pixels.
 * A model with skinned or morphed meshes is also measured at several times of its animations. Pixels near blended
 * triangles are skipped, and so are files that do not open. */
#include "support/fidelity.h"

#include <scree/scree.h>

#include <png.h>
#include <stdio.h>
#include <string.h>

static const char usage[] =
    "usage: bench_fidelity [OPTION...] FILE...\n"
    "  --eye X,Y,Z     one view, instead of ten that go from filling the image to 30 pixels wide\n"
    "  --target X,Y,Z  default: the middle of the model\n"
    "  --up X,Y,Z      default 0,1,0\n"
    "  --size WxH      default 640x480\n"
    "  --error PIXELS  default 1\n"
    "  --images FOLDER write each file's worst view there: rendered, reference and difference, in which\n"
    "                  holes are cyan, wrong pixels red, only strictly wrong ones yellow, and skipped ones blue\n"
    "  --views         print a row for each view too\n";

enum {
    VIEW_SIZES = 5,
    VIEW_COUNT = 2 * VIEW_SIZES,
    CLIP_POSES = 6, /* spread over all animations */
    MIN_WIDTH_PX = 30,
    MAX_SIDE = 16384,
    MIN_AREA_PX = 400 /* below it, chance alone moves coverage and mean colour too much to report them */
};

typedef struct Options {
    ScreeFrameDesc frame;
    bool has_eye, has_target, prints_views;
    const char *image_folder;
} Options;

typedef struct Bench {
    Options options;
    ScreeDevice *device;
    ScreeScene *scene;
    ScreeRenderer *renderer;
    uint8_t *rgba, *statuses;
    float *depth;
} Bench;

/* The worst over some images. Shares are of judged pixels. */
typedef struct Figures {
    double wrong, strictly_wrong, wrong_depths;
    double coverage_error; /* the ratio to the reference's, less 1 */
    uint32_t holes, strict_holes;
    int color_error; /* in any channel of the mean colour */
    uint64_t triangles;
} Figures;

typedef struct Row {
    Figures coarse, full; /* at the allowed error, and at 0 */
} Row;

/* ---- Figures ---- */

static Figures figures_of(const Fidelity *fidelity, uint64_t triangles) {
    Figures figures = {.wrong = fidelity_share(fidelity, fidelity->wrong),
                       .strictly_wrong = fidelity_share(fidelity, fidelity->strictly_wrong),
                       .wrong_depths = fidelity_share(fidelity, fidelity->judged - fidelity->right_depths),
                       .holes = fidelity->holes,
                       .strict_holes = fidelity->strict_holes,
                       .triangles = triangles};
    if (fidelity->reference_area >= MIN_AREA_PX) {
        figures.coverage_error = fidelity_coverage(fidelity) - 1;
        for (int i = 0; i < 3; i++)
            figures.color_error = MAX(figures.color_error, abs(fidelity->mean[i] - fidelity->reference_mean[i]));
    }
    return figures;
}

static void keep_worst_figures(Figures *worst, const Figures *other) {
    worst->wrong = MAX(worst->wrong, other->wrong);
    worst->strictly_wrong = MAX(worst->strictly_wrong, other->strictly_wrong);
    worst->wrong_depths = MAX(worst->wrong_depths, other->wrong_depths);
    worst->holes = MAX(worst->holes, other->holes);
    worst->strict_holes = MAX(worst->strict_holes, other->strict_holes);
    worst->color_error = MAX(worst->color_error, other->color_error);
    if (fabs(other->coverage_error) > fabs(worst->coverage_error))
        worst->coverage_error = other->coverage_error;
}

static bool is_worse(const Row *row, const Row *worst) {
    return row->coarse.wrong > worst->coarse.wrong || !worst->full.triangles;
}

static void keep_worst(Row *worst, const Row *row) {
    if (is_worse(row, worst)) {
        worst->coarse.triangles = row->coarse.triangles;
        worst->full.triangles = row->full.triangles;
    }
    keep_worst_figures(&worst->coarse, &row->coarse);
    keep_worst_figures(&worst->full, &row->full);
}

static void print_heading(void) {
    const char *columns = " wrong% strict%  holes strict  cover colour triangles";
    printf("%-53s | at error 0\n%s |%s depth%% | file\n", "at the allowed error", columns, columns);
}

static void print_figures(const Figures *figures) {
    printf("%7.3f %7.3f %6u %6u %6.3f %6d %9llu", 100 * figures->wrong, 100 * figures->strictly_wrong, figures->holes,
           figures->strict_holes, 1 + figures->coverage_error, figures->color_error,
           (unsigned long long)figures->triangles);
}

/* Leaves the line open for the row's name. */
static void print_row(const Row *row) {
    print_figures(&row->coarse);
    printf(" |");
    print_figures(&row->full);
    printf(" %6.2f | ", 100 * (1 - row->full.wrong_depths));
}

/* ---- Images ---- */

static ScreeResult write_png(const Bench *bench, const char *model, const char *kind) {
    const Options *options = &bench->options;
    const char *slash = strrchr(model, '/');
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.%s.png", options->image_folder, slash ? slash + 1 : model, kind);
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = options->frame.width,
                     .height = options->frame.height,
                     .format = PNG_FORMAT_RGBA};
    if (!png_image_write_to_file(&png, path, 0, bench->rgba, 0, NULL))
        return FAIL(SCREE_ERROR_IO, "%s: %s", path, png.message);
    return SCREE_OK;
}

/* Of the last capture, which it overwrites. Background is clear. */
static ScreeResult write_images(Bench *bench, const FidelityView *view, const char *model) {
    static const uint8_t marks[][3] = {[PIXEL_SKIPPED] = {0, 0, 160},
                                       [PIXEL_STRICTLY_WRONG] = {255, 220, 0},
                                       [PIXEL_WRONG] = {255, 0, 0},
                                       [PIXEL_HOLE] = {0, 255, 255}};
    size_t count = (size_t)bench->options.frame.width * bench->options.frame.height;
    for (size_t i = 0; i < count; i++)
        bench->rgba[4 * i + 3] = bench->depth[i] > 0 ? 255 : 0;
    TRY(write_png(bench, model, "rendered"));
    fidelity_view_image(view, bench->rgba);
    TRY(write_png(bench, model, "reference"));
    for (size_t i = 0; i < count; i++) {
        uint8_t *pixel = bench->rgba + 4 * i;
        if (bench->statuses[i] == PIXEL_RIGHT)
            memset(pixel, pixel[3] ? 40 + pixel[1] / 4 : 0, 3);
        else
            memcpy(pixel, marks[bench->statuses[i]], 3);
        pixel[3] = 255;
    }
    return write_png(bench, model, "difference");
}

/* ---- Views ---- */

/* Two views at each size. The golden angle spreads them around the model, and most look from above. */
static ScreeCamera choose_camera(const Options *options, DBox bounds, int index) {
    ScreeCamera camera = options->frame.camera;
    if (!options->has_target)
        dvec3_store(camera.target, dvec3_scale(dvec3_add(bounds.min, bounds.max), 0.5));
    if (options->has_eye)
        return camera;
    DVec3 up = dvec3_normalize(dvec3_load(camera.up));
    DVec3 right = dvec3_normalize(dvec3_cross(up, fabs(up.z) < 0.9 ? (DVec3){0, 0, 1} : (DVec3){0, -1, 0}));
    double around = 0.4 + index * PI * (3 - sqrt(5)), rise = (const double[]){0.35, 0.8, 0.15, -0.4, 0.55}[index % 5];
    DVec3 level = dvec3_add(dvec3_scale(right, sin(around)), dvec3_scale(dvec3_cross(right, up), cos(around)));
    DVec3 to_eye = dvec3_add(dvec3_scale(level, cos(rise)), dvec3_scale(up, sin(rise)));

    DVec3 size = dvec3_sub(bounds.max, bounds.min);
    double height = options->frame.height, focal_px = height / 2 / tan(PI / 6);
    int step = index / 2;
    double width_px = height * pow(MIN_WIDTH_PX / height, (double)step / (VIEW_SIZES - 1));
    double distance = MAX(MAX(size.x, size.y), size.z) * focal_px / width_px;
    distance = MAX(distance, 0.6 * dvec3_length(size)); /* outside the box */
    dvec3_store(camera.eye, dvec3_add(dvec3_load(camera.target), dvec3_scale(to_eye, distance)));
    return camera;
}

static ScreeResult measure_capture(Bench *bench, FidelityView *view, const ScreeFrameDesc *frame, Figures *out) {
    Fidelity fidelity;
    TRY(scree_renderer_capture(bench->renderer, frame, &(ScreePicture){.rgba = bench->rgba, .depth = bench->depth}));
    TRY(fidelity_measure(view, bench->rgba, bench->depth, bench->statuses, &fidelity));
    *out = figures_of(&fidelity, scree_renderer_stats(bench->renderer).triangles_drawn);
    return SCREE_OK;
}

static ScreeResult measure_view(Bench *bench, FidelityView *view, const ScreeFrameDesc *frame, const char *path,
                                Row *worst) {
    ScreeFrameDesc full = *frame;
    full.full_detail = true;
    Row row;
    TRY(measure_capture(bench, view, &full, &row.full));
    TRY(measure_capture(bench, view, frame, &row.coarse));
    if (bench->options.prints_views) {
        const double *eye = frame->camera.eye, *target = frame->camera.target;
        print_row(&row);
        printf("  --eye %.12g,%.12g,%.12g --target %.12g,%.12g,%.12g\n", eye[0], eye[1], eye[2], target[0], target[1],
               target[2]);
    }
    if (bench->options.image_folder && is_worse(&row, worst))
        TRY(write_images(bench, view, path));
    keep_worst(worst, &row);
    return SCREE_OK;
}

static ScreeResult measure_views(Bench *bench, const Reference *reference, const char *path, Row *worst) {
    for (int i = 0; i < (bench->options.has_eye ? 1 : VIEW_COUNT); i++) {
        ScreeFrameDesc frame = bench->options.frame;
        frame.camera = choose_camera(&bench->options, reference_info(reference).bounds, i);
        FidelityView *view = NULL;
        TRY(fidelity_view_create(reference, &frame.camera, frame.width, frame.height, &view));
        ScreeResult result = measure_view(bench, view, &frame, path, worst);
        fidelity_view_destroy(view);
        TRY(result);
    }
    return SCREE_OK;
}

/* ---- Files ---- */

static uint32_t count_clip_poses(const Source *source) {
    for (size_t i = 0; source->description.animations.count && i < source->meshes.count; i++)
        if (source->meshes.items[i].joints || source->meshes.items[i].morph_count)
            return CLIP_POSES;
    return 0;
}

static ScreeResult measure_clip_pose(Bench *bench, const Source *source, ScreeModel model, uint32_t pose,
                                     const char *path, Row *worst) {
    double place = (pose + 0.5) / CLIP_POSES * (double)source->description.animations.count;
    const AssetAnimation *animation = &source->description.animations.items[(size_t)place];
    double seconds = 0;
    for (const AssetChannel *c = animation->channels; c < animation->channels + animation->channel_count; c++)
        seconds = fmax(seconds, (place - floor(place)) * c->times[c->key_count - 1]);
    if (bench->options.prints_views)
        printf("animation %u at %g seconds\n", (uint32_t)place, seconds);
    Reference *reference = NULL;
    TRY(scree_model_pose(bench->scene, model, (uint32_t)place, seconds));
    TRY(reference_create_posed(source, animation, seconds, &reference));
    ScreeResult result = measure_views(bench, reference, path, worst);
    reference_destroy(reference);
    return result;
}

static ScreeResult measure_model(Bench *bench, const Source *source, const Reference *reference, const char *path,
                                 Row *out) {
    ScreeAsset *asset = NULL;
    ScreeModel model;
    TRY(scree_asset_open(path, NULL, &asset));
    ScreeResult result = scree_model_add(bench->scene, &(ScreeModelDesc){.asset = asset}, &model);
    scree_asset_destroy(asset);
    TRY(result);
    result = measure_views(bench, reference, path, out);
    for (uint32_t pose = 0; result == SCREE_OK && pose < count_clip_poses(source); pose++)
        result = measure_clip_pose(bench, source, model, pose, path, out);
    TRY(scree_model_remove(bench->scene, model));
    return result;
}

typedef struct Totals {
    Row worst;
    const char *worst_path;
    uint32_t measured, skipped, failed;
    uint64_t blended_triangles;
} Totals;

static void measure_file(Bench *bench, const char *path, Totals *totals) {
    Source source;
    Reference *reference = NULL;
    Row row = {0};
    if (source_read(path, NULL, &source) != SCREE_OK) {
        printf("skipped %s\n", scree_error_message());
        totals->skipped++;
    } else if (reference_create(&source, &reference) != SCREE_OK) {
        printf("skipped %s: %s\n", path, scree_error_message());
        totals->skipped++;
    } else if (measure_model(bench, &source, reference, path, &row) != SCREE_OK) {
        printf("FAILED %s: %s\n", path, scree_error_message());
        totals->failed++;
    } else {
        ReferenceInfo info = reference_info(reference);
        print_row(&row);
        printf("%s", path);
        if (info.blended_triangles)
            printf(" (without %u blended triangles)", info.blended_triangles);
        printf("\n");
        if (is_worse(&row, &totals->worst))
            totals->worst_path = path;
        keep_worst(&totals->worst, &row);
        totals->measured++;
        totals->blended_triangles += info.blended_triangles;
    }
    fflush(stdout);
    reference_destroy(reference);
    source_free(&source);
}

/* ---- The command line ---- */

/* Exactly `count` finite numbers with `separator` between them. */
static bool parse_numbers(const char *text, char separator, int count, double *out) {
    for (int i = 0; i < count; i++) {
        char *end = NULL;
        out[i] = strtod(text, &end);
        if (end == text || !isfinite(out[i]) || *end != (i + 1 < count ? separator : '\0'))
            return false;
        text = end + 1;
    }
    return true;
}

static bool parse_option(const char *name, const char *value, Options *options) {
    ScreeFrameDesc *frame = &options->frame;
    double numbers[2];
    if (!strcmp(name, "--eye"))
        return options->has_eye = parse_numbers(value, ',', 3, frame->camera.eye);
    if (!strcmp(name, "--target"))
        return options->has_target = parse_numbers(value, ',', 3, frame->camera.target);
    if (!strcmp(name, "--up"))
        return parse_numbers(value, ',', 3, frame->camera.up) && dvec3_length(dvec3_load(frame->camera.up)) > 0;
    if (!strcmp(name, "--images")) {
        options->image_folder = value;
        return true;
    }
    if (!strcmp(name, "--error") && parse_numbers(value, ',', 1, numbers) && numbers[0] >= 0) {
        frame->error_px = (float)numbers[0];
        frame->full_detail = numbers[0] == 0;
        return true;
    }
    if (!strcmp(name, "--size") && parse_numbers(value, 'x', 2, numbers) && MIN(numbers[0], numbers[1]) >= 1 &&
        MAX(numbers[0], numbers[1]) <= MAX_SIDE) {
        frame->width = (uint32_t)numbers[0];
        frame->height = (uint32_t)numbers[1];
        return true;
    }
    return false;
}

/* Moves the files to the front of `argv` and counts them; 0 for a bad option. */
static int parse_arguments(int argc, char **argv, Options *options) {
    int files = 0;
    for (int i = 1; i < argc; i++) {
        if (strncmp(argv[i], "--", 2) != 0)
            argv[files++] = argv[i];
        else if (!strcmp(argv[i], "--views"))
            options->prints_views = true;
        else if (i + 1 < argc && parse_option(argv[i], argv[i + 1], options))
            i++;
        else
            return 0;
    }
    return files;
}

static ScreeResult bench_open(Bench *bench) {
    size_t count = (size_t)bench->options.frame.width * bench->options.frame.height;
    TRY(ALLOCATE(bench->rgba, 4 * count));
    TRY(ALLOCATE(bench->depth, count));
    TRY(ALLOCATE(bench->statuses, count));
    TRY(scree_device_create(&(ScreeDeviceDesc){0}, &bench->device));
    TRY(scree_scene_create(&bench->scene));
    return scree_renderer_create(&(ScreeRendererDesc){bench->device, bench->scene}, &bench->renderer);
}

static void bench_close(Bench *bench) {
    scree_renderer_destroy(bench->renderer);
    scree_scene_destroy(bench->scene);
    scree_device_destroy(bench->device);
    free(bench->statuses);
    free(bench->depth);
    free(bench->rgba);
}

int main(int argc, char **argv) {
    Bench bench = {.options.frame = {.width = 640, .height = 480, .camera.up = {0, 1, 0}, .show = SCREE_SHOW_ALBEDO}};
    int file_count = parse_arguments(argc, argv, &bench.options);
    if (file_count == 0) {
        fputs(usage, stderr);
        return 2;
    }
    if (bench_open(&bench) != SCREE_OK) {
        fprintf(stderr, "%s\n", scree_error_message());
        bench_close(&bench);
        return 1;
    }
    Totals totals = {.worst_path = "none"};
    print_heading();
    for (int i = 0; i < file_count; i++)
        measure_file(&bench, argv[i], &totals);
    print_row(&totals.worst);
    printf("worst of all; most wrong pixels: %s\n", totals.worst_path);
    printf("%u files measured, %u failed; skipped: %u files, %llu blended triangles\n", totals.measured, totals.failed,
           totals.skipped, (unsigned long long)totals.blended_triangles);
    bench_close(&bench);
    return totals.failed > 0;
}
