/* The material shaders of a scene, and the compute programs that are built around each. */
#ifndef SCREE_RENDER_GPU_SCENE_MATERIAL_SHADERS_H
#define SCREE_RENDER_GPU_SCENE_MATERIAL_SHADERS_H

#include "render/core/pass.h"
#include "scene/scene.h"

/* In the order of cmake/Shaders.cmake. To add one, list its source there; shaders/shading/triangle_surface.glsl calls
 * the user's function. Each samples textures, and needs USES_SHADER_INPUTS and optional_maps_variant. */
typedef enum MaterialProgram {
    MATERIAL_PROGRAM_SHADE_BIN,
    MATERIAL_PROGRAM_SHADE_FRAGMENTS, /* only for users' shaders, from here on */
    MATERIAL_PROGRAM_RASTER_SMALL,    /* these two exist only for a shader that has `mask_count` materials */
    MATERIAL_PROGRAM_RASTER_LARGE,
} MaterialProgram;

enum {
    DRAW_LIST_BUILDS = 26 /* which come before the programs' */
};

typedef struct MaterialShader {
    const ScreeMaterialShader *source;
    uint32_t material_count; /* of the materials that have it now */
    uint32_t mask_count;     /* of those that are MATERIAL_SHADER_MASK */
    uint32_t blended_count;  /* of those that are MATERIAL_BLENDED */
    bool is_compiling;       /* the frame that is being built must do without its pipelines */
} MaterialShader;

/* Material.shader indexes it. A shader keeps its index for good, and the first is Scree's own. Shaders that need the
 * draw list are not in it. All zero is empty. */
typedef struct MaterialShaders {
    Array(MaterialShader) table;
    MaterialShaderTraits traits; /* of all that materials have now, on either path */
    bool has_any;                /* on either path */
    bool has_programs;           /* some material has an index above 0 */
    bool has_masks;              /* some material is MATERIAL_SHADER_MASK */
    bool has_blended;            /* some material with an index above 0 is MATERIAL_BLENDED */
} MaterialShaders;

extern const ScreeMaterialShader *const STANDARD_MATERIAL_SHADER;

void material_shaders_free(MaterialShaders *shaders);

/* Writes a material's shader index, parameters and mask into its GPU form. */
ScreeResult material_shaders_convert(MaterialShaders *shaders, const SceneMaterial *from, Material *to);

/* Counts again after materials have changed. `materials` are the GPU forms. */
void material_shaders_survey(MaterialShaders *shaders, const ScreeScene *scene, const Material *materials);

/* For PipelineKey.compute. */
const ScreeShader *material_program(const ScreeMaterialShader *shader, MaterialProgram program, Tier tier,
                                    bool has_lenses);

#endif
