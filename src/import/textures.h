/* The image files that OBJ and PLY materials name. Each is kept and warned about once, and joins the stage only when
 * a material uses it. */
#ifndef SCREE_IMPORT_TEXTURES_H
#define SCREE_IMPORT_TEXTURES_H

#include "import/names.h"
#include "import/reader.h"

typedef struct TextureFile {
    MappedFile file; /* empty if it is missing or cannot be decoded */
    Text name;       /* terminated, in the stage's arena */
    bool has_alpha;
    bool is_inspected, has_transparency, is_normal_map;
} TextureFile;

/* Set the first two and leave the rest zero. */
typedef struct Textures {
    Stage *stage;
    const ReadRequest *model;
    Names names;              /* where each file was found, or what it was called if it was not */
    Array(TextureFile) files; /* by name */
    Names recipes;            /* by image in the stage, which must have no others */
} Textures;

/* Gives the number of a file, or NO_INDEX after a warning. */
ScreeResult textures_open(Textures *textures, const char *beside, Text name, uint32_t *file);

/* These two look at the pixels. They say false for NO_INDEX. */
ScreeResult textures_has_transparency(Textures *textures, uint32_t file, bool *out);
ScreeResult textures_is_normal_map(Textures *textures, uint32_t file, bool *out);

/* Gives the stage's image whose red, green, blue and alpha come from these files; NO_INDEX stands for full intensity.
 * A file without transparency gives its grey as alpha. Four times the same file is that file as it came. */
ScreeResult textures_combine(Textures *textures, const uint32_t files[4], uint32_t *image);

ScreeResult textures_use(Textures *textures, uint32_t file, uint32_t *image);

void textures_free(Textures *textures);

#endif
