/* What a ScreeMaterialShader holds. cmake/Shaders.cmake writes the struct, and cmake/ShaderAnalysis.cmake its traits.
 */
#ifndef SCREE_SCENE_MATERIAL_SHADER_H
#define SCREE_SCENE_MATERIAL_SHADER_H

#include <scree/scene.h>

/* What the user's code may do. */
typedef uint32_t MaterialShaderTraits;
enum {
    SHADER_NEEDS_DRAW_LIST = 1, /* it cannot run in a compute shader */
    SHADER_READS_UVS = 2,       /* or tangents */
    SHADER_SETS_ALPHA = 4,
    SHADER_DISCARDS = 8,
    SHADER_READS_INSTANCE_DATA = 16,
    SHADER_READS_MESH_POSITION = 32,
    SHADER_SETS_UNLIT = 64,
};

typedef struct MaterialShaderStages {
    MaterialShaderTraits traits;
    const struct ScreeShader *builds[]; /* the draw list's, and then those of each MaterialProgram */
} MaterialShaderStages;

/* `shader` may be NULL. */
static inline bool shader_has(const ScreeMaterialShader *shader, MaterialShaderTraits traits) {
    return shader && ((const MaterialShaderStages *)shader->stages)->traits & traits;
}

static inline const struct ScreeShader *shader_build(const ScreeMaterialShader *shader, uint32_t index) {
    return ((const MaterialShaderStages *)shader->stages)->builds[index];
}

/* A shader that discards makes a mask of an opaque material, though that still ignores the alpha. */
static inline ScreeAlphaMode shaded_alpha_mode(ScreeAlphaMode mode, const ScreeMaterialShader *shader) {
    return mode == SCREE_ALPHA_OPAQUE && shader_has(shader, SHADER_DISCARDS) ? SCREE_ALPHA_MASK : mode;
}

#endif
