#include "options.h"

#include "demo/demo.h"
#include "values.h"

#include <scree/poses.h>
#include <scree/renderer.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Option {
    const char *name;
    const char *value_name; /* NULL for a flag or a choice */
    OptionGroups groups;
    const ValueType *type;
    size_t offset;
    const char *help;
} Option;

#define FIELD(name) offsetof(Options, name)
#define OPTIONS_COLOR (OPTIONS_DRAW | OPTIONS_SHADING)
#define CHOICE(...) (&(const ValueType){.choices = (const Choice[]){__VA_ARGS__, {0}}})

/* clang-format off */
static const Option table[] = {
    {"-o", "OUT.scree", OPTIONS_COOK, &value_path, FIELD(output), "the cooked file"},
    {"--face-ids", NULL, OPTIONS_COOK | OPTIONS_WINDOW, &value_flag, FIELD(face_ids),
     "keep each source triangle's number, for --ids, --barycentrics and picking"},
    {"--step", "DISTANCE", OPTIONS_COOK, &value_positive, FIELD(position_step),
     "largest grid step for positions; default: from each mesh"},
    {"--texture-quality", NULL, OPTIONS_COOK,
     CHOICE({"auto", SCREE_TEXTURE_QUALITY_AUTO}, {"lossless", SCREE_TEXTURE_QUALITY_LOSSLESS},
            {"compact", SCREE_TEXTURE_QUALITY_COMPACT}),
     FIELD(texture_quality), "auto: lossy only where the image is, as a JPEG is"},

    {"--root", "FOLDER", OPTIONS_FILE, &value_path, FIELD(root),
     "models may name only files inside it; default: the model's folder, or the one given"},
    {"--memory", "MIB", OPTIONS_FILE, &value_positive, FIELD(memory_mib),
     "peak memory for reading and cooking, 64 or more; default: from the machine"},
    {"--temp", "FOLDER", OPTIONS_FILE, &value_path, FIELD(temporary_folder),
     "for what does not fit in that; default: beside a cooked file, else in the cache"},

    {"-o", "OUT.png", OPTIONS_IMAGE, &value_path, FIELD(output), "the image"},
    {"--depth", "OUT.npy", OPTIONS_IMAGE, &value_path, FIELD(depth), "each pixel's depth; also .exr, or a 16-bit .png"},
    {"--depth-format", NULL, OPTIONS_IMAGE, CHOICE({"npy", FORMAT_NPY}, {"exr", FORMAT_EXR}, {"png", FORMAT_PNG}),
     FIELD(depth_format), "for a folder, or a name without an extension"},
    {"--depth-scale", "N", OPTIONS_IMAGE, &value_scale, FIELD(depth_scale),
     "a PNG's steps in a scene unit; default 1000"},
    {"--depth-along", NULL, OPTIONS_IMAGE,
     CHOICE({"auto", SCREE_DEPTH_AUTO}, {"axis", SCREE_DEPTH_AXIS}, {"ray", SCREE_DEPTH_RAY}),
     FIELD(depth_along), "auto: the ray for fisheyes and panoramas, else the view axis"},
    {"--ids", "OUT.npy", OPTIONS_IMAGE, &value_path, FIELD(ids), "each pixel's instance and source triangle"},
    {"--normals", "OUT.npy", OPTIONS_IMAGE, &value_path, FIELD(normals), "each pixel's unit normal"},
    {"--normal-space", NULL, OPTIONS_IMAGE, CHOICE({"world", SCREE_NORMALS_WORLD}, {"camera", SCREE_NORMALS_CAMERA}),
     FIELD(normal_space), "camera: x right, y down, z ahead"},
    {"--barycentrics", "OUT.npy", OPTIONS_IMAGE, &value_path, FIELD(barycentrics),
     "each pixel's weights of its source triangle's corners"},
    {"--samples", "N", OPTIONS_IMAGE | OPTIONS_WINDOW | OPTIONS_BENCH | OPTIONS_SHADING, &value_count, FIELD(samples),
     "jittered frames to average; default 1, or 16 in a window at rest"},
    {"--stats", "OUT.json", OPTIONS_IMAGE, &value_path, FIELD(stats), "the last frame's counts and times"},
    {"--graph", "OUT.dot", OPTIONS_IMAGE, &value_path, FIELD(graph), "the frame graph, for Graphviz"},

    {"--cameras", "POSES", OPTIONS_POSES, &value_path, FIELD(cameras),
     "a COLMAP model or a transforms.json; the outputs then name folders"},
    {"--shard", "I/N|auto", OPTIONS_POSES, &value_shard, FIELD(shard),
     "only part I of N of the poses, from 0 up; auto asks Slurm and torchrun"},
    {"--skip-existing", NULL, OPTIONS_POSES, &value_flag, FIELD(skip_existing), "leave out poses that have their files"},
    {"--ignore-distortion", NULL, OPTIONS_POSES, &value_flag, FIELD(ignore_distortion), "treat any lens as a pinhole"},
    {"--applied-transform", NULL, OPTIONS_POSES,
     CHOICE({"keep", SCREE_APPLIED_KEEP}, {"undo", SCREE_APPLIED_UNDO}),
     FIELD(applied_transform), "the model is in the poses' frame, or in that before nerfstudio turned them"},

    {"--vsync", NULL, OPTIONS_WINDOW, CHOICE({"on", true}, {"off", false}), FIELD(vsync), "wait for the display"},
    {"--buffers", NULL, OPTIONS_WINDOW, CHOICE({"3", 3}, {"2", 2}), FIELD(buffers), "triple or double buffering"},

    {"--frames", "N", OPTIONS_BENCH, &value_count, FIELD(frames), "how many to time; default 200"},
    {"--parts", NULL, OPTIONS_INFO, &value_flag, FIELD(parts), "list the named parts instead of the counts"},
    {"--json", NULL, OPTIONS_JSON, &value_flag, FIELD(json), "print JSON instead of a table"},

    {"--size", "WxH", OPTIONS_DRAW, &value_size, FIELD(size), "default 1920x1080"},
    {"--eye", "X,Y,Z", OPTIONS_DRAW, &value_point, FIELD(eye), "default: the file's camera, else a view of it all"},
    {"--target", "X,Y,Z", OPTIONS_DRAW, &value_point, FIELD(target), "default with --eye: the scene's centre"},
    {"--up", "X,Y,Z", OPTIONS_DRAW, &value_direction, FIELD(up), "default 0,1,0"},
    {"--fov", "DEGREES", OPTIONS_DRAW, &value_angle, FIELD(fov_degrees), "vertical; default: the file's, else 60"},
    {"--ortho", "HEIGHT", OPTIONS_DRAW, &value_positive, FIELD(ortho_height),
     "an orthographic camera that sees this many units from bottom to top"},
    {"--camera-model", "NAME", OPTIONS_IMAGE | OPTIONS_BENCH, &value_name, FIELD(camera_model),
     "one of COLMAP's, such as OPENCV_FISHEYE or EQUIRECTANGULAR"},
    {"--camera-params", "P1,P2,...", OPTIONS_IMAGE | OPTIONS_BENCH, &value_numbers, FIELD(camera_params),
     "its parameters in COLMAP's order, for an image of --size"},
    {"--near", "DISTANCE", OPTIONS_DRAW, &value_positive, FIELD(near_distance), "default: too close to cut anything"},
    {"--far", "DISTANCE", OPTIONS_DRAW, &value_positive, FIELD(far_distance), "default: the file camera's, else none"},
    {"--time", "SECONDS", OPTIONS_DRAW, &value_amount, FIELD(seconds), "in the first animation; default: as stored"},

    {"--error", "PIXELS", OPTIONS_DRAW, &value_amount, FIELD(error_px),
     "0 draws the source triangles; default 1, or 0 with --ids or --barycentrics"},
    {"--path", NULL, OPTIONS_DRAW, CHOICE({"gpu", SCREE_PATH_GPU}, {"cpu", SCREE_PATH_CPU}), FIELD(path),
     "GPU-driven clusters, or the CPU's sorted draw list"},
    {"--raster", NULL, OPTIONS_DRAW,
     CHOICE({"auto", SCREE_RASTER_AUTO}, {"compute", SCREE_RASTER_COMPUTE}, {"hardware", SCREE_RASTER_HARDWARE},
            {"mesh", SCREE_RASTER_MESH}),
     FIELD(raster), "how clusters are rasterized"},
    {"--occlusion", NULL, OPTIONS_DRAW, CHOICE({"on", true}, {"off", false}), FIELD(occlusion), "skip what is hidden"},
    {"--sides", NULL, OPTIONS_DRAW,
     CHOICE({"auto", SCREE_SIDES_AUTO}, {"one", SCREE_SIDES_ONE}, {"two", SCREE_SIDES_TWO}),
     FIELD(sides), "auto: glTF as its materials say, other formats two"},
    {"--pool", "MIB", OPTIONS_DRAW, &value_positive, FIELD(pool_mib), "GPU memory for geometry; default: by device"},
    {"--textures", "MIB", OPTIONS_DRAW, &value_positive, FIELD(textures_mib), "the same for textures; default: 512, or as the view needs"},
    {"--lighting", NULL, OPTIONS_COLOR,
     CHOICE({"auto", LIGHTING_AUTO}, {"lit", LIGHTING_LIT}, {"unlit", LIGHTING_UNLIT}),
     FIELD(lighting), "auto: with --cameras, a scan's own colours show unlit"},
    {"--shadows", NULL, OPTIONS_COLOR, CHOICE({"on", true}, {"off", false}), FIELD(shadows), "the sun's"},
    {"--sun", "X,Y,Z", OPTIONS_COLOR, &value_direction, FIELD(sun), "the direction towards it"},
    {"--sun-color", "R,G,B", OPTIONS_COLOR, &value_color, FIELD(sun_color), "linear; 3,3,3 lights white to about 1"},
    {"--exposure", "FACTOR", OPTIONS_COLOR, &value_positive, FIELD(exposure), "of the file's lights; default: to fit"},
    {"--fog", "DENSITY", OPTIONS_COLOR, &value_amount, FIELD(fog_density), "per unit of distance; default 0"},
    {"--bloom", NULL, OPTIONS_COLOR, CHOICE({"on", true}, {"off", false}), FIELD(bloom), "a glow around highlights"},
    {"--tonemap", NULL, OPTIONS_COLOR, CHOICE({"neutral", SCREE_TONEMAP_NEUTRAL}, {"none", SCREE_TONEMAP_NONE}),
     FIELD(tonemap), "Khronos PBR Neutral, or clamping"},
    {"--background", "R,G,B|none", OPTIONS_COLOR, &value_background, FIELD(background),
     "linear, not tone-mapped; none writes alpha; default: the sky, or black for data"},
    {"--show", NULL, OPTIONS_COLOR,
     CHOICE({"shaded", SCREE_SHOW_SHADED}, {"albedo", SCREE_SHOW_ALBEDO}, {"normals", SCREE_SHOW_NORMALS},
            {"clusters", SCREE_SHOW_CLUSTERS}, {"triangles", SCREE_SHOW_TRIANGLES}, {"lod", SCREE_SHOW_LOD},
            {"overdraw", SCREE_SHOW_OVERDRAW}),
     FIELD(show), "what the image shows"},

    {"--threads", "N", OPTIONS_COOK | OPTIONS_DRAW, &value_count, FIELD(threads),
     "the most that the program runs; default: one per core"},
    {"--cache", "FOLDER|off", OPTIONS_DRAW, &value_path, FIELD(cache), "default: $SCREE_CACHE, else ~/.cache/scree"},
    {"--cache-limit", "MIB", OPTIONS_DRAW, &value_positive, FIELD(cache_limit_mib),
     "default: $SCREE_CACHE_LIMIT, else 10240"},

    {"--backend", NULL, OPTIONS_DRAW | OPTIONS_BACKEND,
     CHOICE({"vulkan", SCREE_BACKEND_VULKAN}, {"webgpu", SCREE_BACKEND_WEBGPU}, {"d3d12", SCREE_BACKEND_D3D12}),
     FIELD(backend), "the graphics API"},
    {"--tier", NULL, OPTIONS_DRAW, CHOICE({"auto", TIER_AUTO}, {"full", TIER_FULL}, {"portable", TIER_PORTABLE}),
     FIELD(tier), "the renderer's shaders; auto is full where the device can run those"},
    {"--device", "N", OPTIONS_DRAW, &value_index, FIELD(device),
     "as 'scree devices' numbers them; default: the first suitable"},
    {"--validate", NULL, OPTIONS_DRAW, &value_flag, FIELD(validate), "fail on any message of the API's validation"},
};
/* clang-format on */

static const uint32_t default_size[2] = {1920, 1080};
static const Options defaults = {.frames = 200,
                                 .seconds = NAN,
                                 .error_px = NAN,
                                 .device = ANY_DEVICE,
                                 .fog_density = -1,
                                 .normal_space = -1,
                                 .occlusion = true,
                                 .shadows = true,
                                 .bloom = true,
                                 .vsync = true,
                                 .buffers = 3};

static const Option *find_option(OptionGroups groups, const char *name, size_t length) {
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if ((table[i].groups & groups) && strlen(table[i].name) == length && strncmp(table[i].name, name, length) == 0)
            return &table[i];
    return NULL;
}

/* Leaves `cursor` at the last argument that it used. */
static Status parse_option(const char *command, OptionGroups groups, char ***cursor, Options *out) {
    const char *argument = **cursor;
    size_t length = strcspn(argument, "=");
    const Option *option = find_option(groups, argument, length);
    if (!option)
        return WRONG_USAGE("%s has no option %.*s; see 'scree %s --help'", command, (int)length, argument, command);
    const char *text = argument[length] ? argument + length + 1 : NULL;
    if (!text && option->type != &value_flag) {
        text = *++*cursor;
        if (!text || strncmp(text, "--", 2) == 0)
            return WRONG_USAGE("%s needs %s", option->name, value_describe(option->type).text);
    }
    if (!value_parse(option->type, text, (char *)out + option->offset))
        return WRONG_USAGE("%s needs %s, not '%s'", option->name, value_describe(option->type).text, text);
    if (option->groups & OPTIONS_SHADING)
        out->shading_option = option->name;
    return STATUS_DONE;
}

/* Reads the option `name` from an environment variable, unless that is empty. */
static Status parse_variable(const char *variable, OptionGroups groups, const char *name, Options *out) {
    const Option *option = find_option(groups, name, strlen(name));
    const char *text = getenv(variable);
    if (option && text && *text && !value_parse(option->type, text, (char *)out + option->offset))
        return WRONG_USAGE("%s needs %s, not '%s'", variable, value_describe(option->type).text, text);
    return STATUS_DONE;
}

Status options_parse(const char *command, OptionGroups groups, char **arguments, Options *out) {
    *out = defaults;
    TRY(parse_variable("SCREE_CACHE", groups, "--cache", out));
    TRY(parse_variable("SCREE_CACHE_LIMIT", groups, "--cache-limit", out));
    size_t argument_count = 0;
    while (arguments[argument_count])
        argument_count++;
    out->files = (const char **)calloc(argument_count + 1, sizeof *out->files);
    if (!out->files)
        return FAIL("out of memory for the arguments");
    bool options_ended = false;
    for (char **cursor = arguments; *cursor && !out->help; cursor++) {
        const char *argument = *cursor;
        if (options_ended || argument[0] != '-') {
            if (!(groups & OPTIONS_FILE))
                return WRONG_USAGE("unexpected argument '%s'; see 'scree %s --help'", argument, command);
            out->files[out->file_count++] = argument;
        } else if (strcmp(argument, "--") == 0) {
            options_ended = true;
        } else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            out->help = true;
        } else {
            TRY(parse_option(command, groups, &cursor, out));
        }
    }
    out->file = out->files[0];
    out->size_given = out->size[0] != 0;
    if (!out->size_given)
        memcpy(out->size, default_size, sizeof default_size);
    if ((groups & OPTIONS_FILE) && !out->file && !out->help)
        return WRONG_USAGE("%s needs a FILE; see 'scree %s --help'", command, command);
    return STATUS_DONE;
}

bool options_name_demo(const Options *options) {
    return options->file_count == 1 && strcmp(options->file, DEMO_NAME) == 0;
}

static void print_option(const Option *option) {
    const int column = 28;
    int width = printf("  %s", option->name);
    if (option->type->choices)
        width += printf(" %s", value_describe(option->type).text);
    else if (option->value_name)
        width += printf(" %s", option->value_name);
    if (width >= column) {
        putchar('\n');
        width = 0;
    }
    printf("%*s%s\n", column - width, "", option->help);
}

void options_print_help(OptionGroups groups) {
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (table[i].groups & groups)
            print_option(&table[i]);
}
