/* Compares a forest of a model with its source triangles, at four distances; docs/foliage.md explains the columns.
 * Usage: bench_foliage FILE [SIDE [ERROR [SAMPLES [ELEVATION]]]] */
#include <scree/scree.h>

#include "base/maths.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MIN_SUPERSAMPLING = 4, /* along each axis */
    REFERENCE_PX = 480,    /* the least that the model spans in a reference, so that its mips hardly bleed */
    DOLLY_STEPS = 16,      /* in which the distance doubles */
    MOTION_FRAMES = 4,     /* of MOTION_PX each */
    BLOCK_PX = 4,          /* a pop is a change of the mean of a block, and not of the noise in it */
};

#define MOTION_PX 0.25
#define SPACING 0.8    /* in sizes of the model */
#define FOCAL_PX 935.0 /* that of a 1080p image with a field of view of 60 degrees */

typedef struct Bench {
    ScreeAsset *asset;
    ScreeScene *scene;
    ScreeDevice *device;
    ScreeRenderer *renderer;
    double size, middle_height; /* of the model */
    int side;
    float error_px;
    uint32_t samples;
    double elevation; /* in radians */
} Bench;

/* Linear colours, premultiplied by alpha. */
typedef struct Image {
    uint32_t width, height;
    float (*pixels)[4];
} Image;

typedef struct Mean {
    double coverage, color[3];
} Mean;

static void check(ScreeResult result) {
    if (result != SCREE_OK) {
        fprintf(stderr, "%s\n", scree_error_message());
        exit(1);
    }
}

static void *allocate(size_t count, size_t bytes) {
    void *block = calloc(count, bytes);
    if (!block)
        exit(1);
    return block;
}

static void plant_forest(Bench *bench) {
    ScreeAssetInfo info = scree_asset_info(bench->asset);
    for (int axis = 0; axis < 3; axis++)
        bench->size = fmax(bench->size, info.bounds[1][axis] - info.bounds[0][axis]);
    bench->middle_height = (info.bounds[0][1] + info.bounds[1][1]) / 2;
    for (int i = 0; i < bench->side * bench->side; i++) {
        int column = i % bench->side, row = i / bench->side;
        double half_turn = i * 0.618034 * PI, middle = (bench->side - 1) / 2.0, step = SPACING * bench->size;
        ScreeTransform place = scree_transform_compose((double[]){(column - middle) * step, 0, (row - middle) * step},
                                                       (double[]){0, sin(half_turn), 0, cos(half_turn)}, NULL);
        check(scree_model_add(bench->scene, &(ScreeModelDesc){.asset = bench->asset, .transform = &place}, NULL));
    }
}

static ScreeCamera camera_at(const Bench *bench, double model_px) {
    double distance = bench->size * FOCAL_PX / model_px, level = distance * cos(bench->elevation);
    return (ScreeCamera){.eye = {0.6 * level, bench->middle_height + distance * sin(bench->elevation), 0.8 * level},
                         .target = {0, bench->middle_height, 0}};
}

/* The part of a 1080p image that holds the forest, when the model in its middle is `model_px` across. */
static ScreeFrameDesc frame_at(const Bench *bench, double model_px) {
    double across = (1.5 * SPACING * (bench->side - 1) + 1.5) * model_px;
    ScreeFrameDesc frame = {.width = BLOCK_PX * (uint32_t)(across / BLOCK_PX + 1),
                            .height = BLOCK_PX * (uint32_t)((across * sin(bench->elevation) + model_px) / BLOCK_PX + 1),
                            .camera = camera_at(bench, model_px),
                            .error_px = bench->error_px,
                            .tonemap = SCREE_TONEMAP_NONE,
                            .no_bloom = true,
                            .transparent = true};
    frame.camera.fov_degrees = 2 * atan(frame.height / (2 * FOCAL_PX)) * 180 / PI;
    return frame;
}

static Image draw(const Bench *bench, const ScreeFrameDesc *frame) {
    size_t count = (size_t)frame->width * frame->height;
    uint8_t *bytes = allocate(count, 4);
    Image image = {frame->width, frame->height, allocate(count, sizeof *image.pixels)};
    float linear[256];
    for (int i = 0; i < 256; i++)
        linear[i] = (float)(i <= 10 ? i / (255 * 12.92) : pow((i / 255.0 + 0.055) / 1.055, 2.4));
    check(scree_renderer_capture(bench->renderer, frame, &(ScreePicture){.rgba = bytes}));
    for (size_t i = 0; i < count; i++) {
        image.pixels[i][3] = (float)bytes[4 * i + 3] / 255;
        for (size_t channel = 0; channel < 3; channel++)
            image.pixels[i][channel] = linear[bytes[4 * i + channel]] * image.pixels[i][3];
    }
    free(bytes);
    return image;
}

static Mean mean_of(const Bench *bench, ScreeFrameDesc frame, uint32_t scale, uint32_t samples) {
    frame.width *= scale;
    frame.height *= scale;
    frame.samples = samples;
    Image image = draw(bench, &frame);
    size_t count = (size_t)image.width * image.height;
    double sums[4] = {0};
    for (size_t i = 0; i < count; i++)
        for (int channel = 0; channel < 4; channel++)
            sums[channel] += image.pixels[i][channel];
    free(image.pixels);
    return (Mean){sums[3] / (double)count, {sums[0] / sums[3], sums[1] / sums[3], sums[2] / sums[3]}};
}

/* Of the channel that differs most, in percent of the brightest. */
static double color_difference(Mean found, Mean wanted) {
    double worst = 0;
    for (int channel = 0; channel < 3; channel++)
        if (fabs(found.color[channel] - wanted.color[channel]) > fabs(worst))
            worst = found.color[channel] - wanted.color[channel];
    return 100 * worst / fmax(wanted.color[0], fmax(wanted.color[1], wanted.color[2]));
}

/* The root mean square difference between the means of blocks. */
static double difference(const Image *a, const Image *b, uint32_t block) {
    double sum = 0;
    for (uint32_t top = 0; top < a->height; top += block) {
        for (uint32_t left = 0; left < a->width; left += block) {
            for (int channel = 0; channel < 3; channel++) {
                double change = 0;
                for (uint32_t i = 0; i < block * block; i++) {
                    size_t at = (size_t)(top + i / block) * a->width + left + i % block;
                    change += a->pixels[at][channel] - b->pixels[at][channel];
                }
                sum += change * change / (block * block);
            }
        }
    }
    return sqrt(sum / a->width / a->height);
}

typedef struct Flicker {
    double of_pixels, of_blocks;
} Flicker;

static Flicker flicker_of(const Bench *bench, ScreeFrameDesc frame) {
    Flicker flicker = {0};
    Image last = draw(bench, &frame);
    for (int i = 0; i < MOTION_FRAMES; i++) {
        frame.camera.shift[0] += 0.8 * MOTION_PX;
        frame.camera.shift[1] += 0.6 * MOTION_PX;
        Image next = draw(bench, &frame);
        flicker.of_pixels += difference(&last, &next, 1) / MOTION_FRAMES;
        flicker.of_blocks += difference(&last, &next, BLOCK_PX) / MOTION_FRAMES;
        free(last.pixels);
        last = next;
    }
    free(last.pixels);
    return flicker;
}

/* Raising the error selects the levels that a dolly would, but keeps the image still, so every change is a switch of
 * level. Returns the largest. */
static double pop_of(const Bench *bench, ScreeFrameDesc frame) {
    double largest = 0;
    Image last = draw(bench, &frame);
    for (int step = 1; step <= DOLLY_STEPS; step++) {
        frame.error_px = bench->error_px * (float)exp2((double)step / DOLLY_STEPS);
        Image next = draw(bench, &frame);
        largest = fmax(largest, difference(&last, &next, BLOCK_PX));
        free(last.pixels);
        last = next;
    }
    free(last.pixels);
    return largest;
}

static void measure_at(const Bench *bench, double model_px) {
    ScreeFrameDesc cut = frame_at(bench, model_px), source = cut;
    source.full_detail = true;
    uint32_t samples = bench->samples, scale = MAX((uint32_t)(REFERENCE_PX / model_px), MIN_SUPERSAMPLING);
    Mean shadowed = mean_of(bench, cut, 1, samples), reference = mean_of(bench, source, scale, 1);
    Flicker of_source = flicker_of(bench, source), of_cut = flicker_of(bench, cut);
    uint64_t triangles = scree_renderer_stats(bench->renderer).triangles_drawn;
    double pop = pop_of(bench, cut);
    cut.no_shadows = source.no_shadows = true;
    Mean lit = mean_of(bench, cut, 1, samples), lit_reference = mean_of(bench, source, scale, 1);
    cut.show = source.show = SCREE_SHOW_ALBEDO;
    double albedo = color_difference(mean_of(bench, cut, 1, samples), mean_of(bench, source, scale, 1));
    printf("%6.0f %9.0f %+8.1f %+6.1f %+6.1f %+8.1f %7.2f %6.2f\n", model_px,
           (double)triangles / bench->side / bench->side, 100 * (shadowed.coverage / reference.coverage - 1), albedo,
           color_difference(lit, lit_reference), color_difference(shadowed, reference),
           of_cut.of_pixels / of_source.of_pixels, pop / of_source.of_blocks);
    fflush(stdout);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs("usage: bench_foliage FILE [SIDE [ERROR [SAMPLES [ELEVATION]]]]\n", stderr);
        return 2;
    }
    Bench bench = {.side = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 6,
                   .error_px = argc > 3 ? strtof(argv[3], NULL) : 1,
                   .samples = argc > 4 ? (uint32_t)strtoul(argv[4], NULL, 10) : 64,
                   .elevation = (argc > 5 ? strtod(argv[5], NULL) : 25) * PI / 180};
    check(scree_asset_open(argv[1], NULL, &bench.asset));
    check(scree_scene_create(&bench.scene));
    check(scree_device_create(&(ScreeDeviceDesc){0}, &bench.device));
    check(scree_renderer_create(&(ScreeRendererDesc){.device = bench.device, .scene = bench.scene}, &bench.renderer));
    plant_forest(&bench);
    puts("pixels triangles coverage albedo    lit shadowed shimmer    pop");
    static const double SIZES_PX[] = {128, 40, 12, 4};
    for (size_t i = 0; i < sizeof SIZES_PX / sizeof *SIZES_PX; i++)
        measure_at(&bench, SIZES_PX[i]);
    scree_renderer_destroy(bench.renderer);
    scree_device_destroy(bench.device);
    scree_scene_destroy(bench.scene);
    scree_asset_destroy(bench.asset);
    return 0;
}
