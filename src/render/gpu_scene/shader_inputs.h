/* The texture that gives material shaders the time and their instances' data; see SHADER_INPUT_ROW. It is no buffer,
 * as the portable tier's passes have none to spare. It has only what some shader of the scene reads. */
#ifndef SCREE_RENDER_GPU_SCENE_SHADER_INPUTS_H
#define SCREE_RENDER_GPU_SCENE_SHADER_INPUTS_H

#include "render/gpu_scene/material_shaders.h"
#include "render/textures/tile_images.h"

typedef union InputTexel {
    float floats[4];
    uint32_t words[4];
} InputTexel;

/* All zero is empty. */
typedef struct ShaderInputs {
    Array(InputTexel) texels;
    Array(bool) is_stale; /* for each row */
    uint32_t instance_texels;
    uint64_t instances_seen; /* position in the scene's change log */
    bool has_new_time;
    TileImage image;
    TileImage no_pool, no_feedback; /* with the sampler, the placeholders of a scene without textures */
    ScreeSampler sampler;
} ShaderInputs;

void shader_inputs_free(ShaderInputs *inputs, ScreeDevice *device);

/* Applies the scene's changes on the CPU. */
ScreeResult shader_inputs_update(ShaderInputs *inputs, const MaterialShaders *shaders, const ScreeScene *scene);

/* Imports the texture, and uploads what has changed since shader_inputs_submitted. */
ScreeResource shader_inputs_sync(ShaderInputs *inputs, PassBuilder *builder, Transfers *transfers, float time_seconds);
void shader_inputs_submitted(ShaderInputs *inputs);

/* What a shader with VARIANT_NO_MAPS binds. `image` is the result of shader_inputs_sync. */
TextureResources shader_inputs_placeholders(ShaderInputs *inputs, PassBuilder *builder, Transfers *transfers,
                                            ScreeResource image);

#endif
