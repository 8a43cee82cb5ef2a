/* The image files that OBJ and PLY materials name. Each is opened and warned about once, and is added to the scene
 * description only when a material uses it. */
#ifndef SCREE_IMPORT_TEXTURES_H
#define SCREE_IMPORT_TEXTURES_H

#include "import/names.h"
#include "import/reader.h"

enum {
    TEXEL_RED,
    TEXEL_GREEN,
    TEXEL_BLUE,
    TEXEL_ALPHA,
};

typedef struct TextureChannel {
    uint32_t file; /* NO_INDEX stands for full intensity */
    uint32_t channel;
} TextureChannel;

/* A channel's classification as opacity. */
typedef enum Coverage {
    COVERAGE_FULL,
    COVERAGE_CUT_OUT,
    COVERAGE_TRANSLUCENT, /* most visible texels are only partly opaque */
    COVERAGE_NONE,
} Coverage;

typedef struct TextureFile {
    AssetImage image; /* its file is NULL if it is missing or cannot be decoded */
    Text name;        /* NUL-terminated, in the scene description's arena */
    bool has_alpha, is_inspected;
    bool is_height_map;
    Coverage coverages[4];
} TextureFile;

/* Set the first two and leave the rest zero. */
typedef struct Textures {
    SceneDescription *description;
    const ReadRequest *model;
    Names names;              /* where each file was found, or what it was called if it was not */
    Array(TextureFile) files; /* by name */
    Names channel_keys;       /* by image in the scene description, which must have no others */
} Textures;

/* Gives the number of a file, or NO_INDEX after a warning. */
ScreeResult textures_open(Textures *textures, const char *beside, Text name, uint32_t *file);

/* False for NO_INDEX, and once a file has failed to decode. */
bool textures_is_usable(const Textures *textures, uint32_t file);

/* These two read the pixels. An unusable file has full coverage, and is not a height map. */
ScreeResult textures_coverage(Textures *textures, TextureChannel channel, Coverage *out);
ScreeResult textures_is_height_map(Textures *textures, uint32_t file, bool *out);

/* Channel packing: gives the scene description's image with these as its red, green, blue and alpha. */
ScreeResult textures_combine(Textures *textures, const TextureChannel channels[4], uint32_t *image);

ScreeResult textures_use(Textures *textures, uint32_t file, uint32_t *image);

void textures_free(Textures *textures);

#endif
