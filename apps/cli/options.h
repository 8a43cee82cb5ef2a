/* The command line's options: one table gives both their parsing and their help. */
#ifndef SCREE_CLI_OPTIONS_H
#define SCREE_CLI_OPTIONS_H

#include "console.h"

/* A command takes the options of some of these groups. */
typedef uint32_t OptionGroups;
enum {
    OPTIONS_FILE = 1 << 0, /* the FILE arguments */
    OPTIONS_COOK = 1 << 1,
    OPTIONS_IMAGE = 1 << 2,
    OPTIONS_BENCH = 1 << 3,
    OPTIONS_JSON = 1 << 4,
    OPTIONS_DRAW = 1 << 5, /* view, renderer and device */
    OPTIONS_WINDOW = 1 << 6,
    OPTIONS_POSES = 1 << 7,
    OPTIONS_BACKEND = 1 << 8,
    OPTIONS_INFO = 1 << 9,
    OPTIONS_SHADING = 1 << 10, /* no command's: marks the options that change only colours */
};

typedef struct OptionalVector {
    double xyz[3];
    bool given;
} OptionalVector;

typedef struct Background {
    OptionalVector color;
    bool is_none;
} Background;

typedef struct ShardOption {
    uint32_t index, count; /* zero unless given as numbers */
    bool is_auto;
} ShardOption;

typedef struct NumberList {
    double items[32];
    uint32_t count;
} NumberList;

typedef enum FileFormat {
    FORMAT_UNKNOWN,
    FORMAT_NPY,
    FORMAT_EXR,
    FORMAT_PNG,
    FORMAT_COUNT
} FileFormat;

enum {
    TIER_AUTO,
    TIER_FULL,
    TIER_PORTABLE
};

enum {
    LIGHTING_AUTO,
    LIGHTING_LIT,
    LIGHTING_UNLIT
};

#define ANY_DEVICE UINT32_MAX

typedef struct Options {
    char **program_arguments; /* main's argv */
    const char **files;       /* files and folders */
    size_t file_count;
    const char *file; /* the first, which stands for all in messages */
    const char *root, *temporary_folder;
    const char *output, *depth, *ids, *normals, *barycentrics, *stats, *graph;
    const char *shading_option;                        /* the name of one that was given, or NULL */
    const char *cache;                                 /* a folder, "off", or NULL for the user's own */
    double cache_limit_mib, memory_mib, position_step; /* zero unless given */
    bool help, json, parts, face_ids, validate;
    uint32_t threads, frames, samples;
    uint32_t device; /* ANY_DEVICE unless given */
    uint32_t size[2];
    bool size_given;
    double fog_density; /* negative unless given */
    OptionalVector eye, target, up, sun, sun_color;
    Background background;
    const char *camera_model;
    NumberList camera_params;
    double fov_degrees, ortho_height, near_distance, far_distance, exposure, depth_scale; /* zero unless given */
    double seconds, error_px;                                                             /* NAN unless given */
    double pool_mib, textures_mib;
    /* A choice holds the value that the table gives it, mostly one of the library's enums. */
    int path, raster, occlusion, shadows, bloom, sides, tonemap, show, backend, tier;
    int texture_quality, lighting, applied_transform, vsync, buffers, depth_format, depth_along;
    int normal_space; /* negative unless given */
    const char *cameras;
    ShardOption shard;
    uint32_t local_rank; /* chooses among the GPUs if no device is named; see --shard auto */
    bool skip_existing, ignore_distortion;
} Options;

/* `arguments` are those after the command's name, and end with NULL. Free `out->files`, also after a failure. */
Status options_parse(const char *command, OptionGroups groups, char **arguments, Options *out);

/* Whether FILE is the word that stands for the demo's scene. */
bool options_name_demo(const Options *options);

void options_print_help(OptionGroups groups);

#endif
