#include "render/gpu_scene/material_shaders.h"

#include "standard_material.shader.h"

#include <string.h>

_Static_assert(COUNT_OF(standard_material_stages.builds) ==
                   DRAW_LIST_BUILDS + MATERIAL_PROGRAM_SHADE_FRAGMENTS * 2 * TIER_COUNT,
               "the builds of cmake/Shaders.cmake");
_Static_assert(sizeof((Material *)0)->parameters == sizeof((SceneMaterial *)0)->parameters, "they are copied");

const ScreeMaterialShader *const STANDARD_MATERIAL_SHADER = &standard_material;

void material_shaders_free(MaterialShaders *shaders) {
    free(shaders->table.items);
}

static ScreeResult find_index(MaterialShaders *shaders, const ScreeMaterialShader *source, uint32_t *index) {
    if (!shaders->table.count)
        TRY(ARRAY_PUSH(shaders->table, (MaterialShader){.source = &standard_material}));
    for (*index = 1; *index < shaders->table.count; ++*index)
        if (shaders->table.items[*index].source == source)
            return SCREE_OK;
    return ARRAY_PUSH(shaders->table, (MaterialShader){.source = source});
}

ScreeResult material_shaders_convert(MaterialShaders *shaders, const SceneMaterial *from, Material *to) {
    if (!from->shader)
        return SCREE_OK;
    shaders->has_any = true;
    memcpy(to->parameters, from->parameters, sizeof to->parameters);
    ScreeAlphaMode mode = from->description.factors.alpha_mode;
    if (shaded_alpha_mode(mode, from->shader) != mode) {
        to->flags |= MATERIAL_MASKED;
        to->alpha_cutoff = -1e38F; /* only what is discarded lies below it */
    }
    if (shader_has(from->shader, SHADER_NEEDS_DRAW_LIST))
        return SCREE_OK;
    if (to->flags & MATERIAL_MASKED && shader_has(from->shader, SHADER_SETS_ALPHA | SHADER_DISCARDS))
        to->flags |= MATERIAL_SHADER_MASK;
    return find_index(shaders, from->shader, &to->shader);
}

void material_shaders_survey(MaterialShaders *shaders, const ScreeScene *scene, const Material *materials) {
    if (!shaders->has_any)
        return;
    *shaders = (MaterialShaders){.table = shaders->table};
    for (size_t i = 0; i < shaders->table.count; i++)
        shaders->table.items[i] = (MaterialShader){.source = shaders->table.items[i].source};
    for (uint32_t slot = 0; slot < scene->materials.count; slot++) {
        const ScreeMaterialShader *source =
            slots_is_live(&scene->materials, slot) ? scene_material(scene, slot)->shader : NULL;
        if (!source)
            continue;
        shaders->has_any = true;
        shaders->traits |= ((const MaterialShaderStages *)source->stages)->traits;
        if (!materials[slot].shader)
            continue;
        MaterialShader *shader = &shaders->table.items[materials[slot].shader];
        shader->material_count++;
        shader->mask_count += (materials[slot].flags & MATERIAL_SHADER_MASK) != 0;
        shader->blended_count += (materials[slot].flags & MATERIAL_BLENDED) != 0;
        shaders->has_blended |= shader->blended_count > 0;
        shaders->has_programs = true;
        shaders->has_masks |= shader->mask_count > 0;
    }
}

const ScreeShader *material_program(const ScreeMaterialShader *shader, MaterialProgram program, Tier tier,
                                    bool has_lenses) {
    return shader_build(shader, DRAW_LIST_BUILDS + (2 * program + has_lenses) * TIER_COUNT + tier);
}
