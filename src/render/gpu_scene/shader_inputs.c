#include "render/gpu_scene/shader_inputs.h"

#include "render/gpu_scene/gpu_instances.h"

#include <string.h>

enum {
    TEXELS_WITH_GRID = 4
};

void shader_inputs_free(ShaderInputs *inputs, ScreeDevice *device) {
    scree_texture_destroy(device, inputs->image.handle);
    scree_texture_destroy(device, inputs->no_pool.handle);
    scree_texture_destroy(device, inputs->no_feedback.handle);
    scree_sampler_destroy(device, inputs->sampler);
    free(inputs->texels.items);
    free(inputs->is_stale.items);
}

/* From the grid that the instance's Instance transforms, to its mesh's own space. */
static ScreeTransform grid_to_mesh(const AssetMesh *mesh) {
    MeshGrid grid = mesh_grid(mesh);
    ScreeTransform to_joined = {
        {{grid.step, 0, 0, grid.origin.x}, {0, grid.step, 0, grid.origin.y}, {0, 0, grid.step, grid.origin.z}}};
    return mesh->member ? transform_multiply(&mesh->member->from_joined, &to_joined) : to_joined;
}

/* An instance that has only moved uploads nothing. */
static void convert_instance(ShaderInputs *inputs, const ScreeScene *scene, uint32_t slot) {
    InputTexel texels[TEXELS_WITH_GRID] = {0};
    if (slot < scene->instance_data.count)
        memcpy(texels[0].floats, scene->instance_data.items[slot].values, sizeof texels[0].floats);
    if (inputs->instance_texels == TEXELS_WITH_GRID) {
        ScreeTransform transform = grid_to_mesh(scene_mesh(scene, scene_instance(scene, slot)->mesh)->shape);
        for (int i = 0; i < 12; i++)
            texels[1 + i / 4].floats[i % 4] = (float)transform.rows[i / 4][i % 4];
    }
    for (size_t i = 0, at = 1 + (size_t)slot * inputs->instance_texels; i < inputs->instance_texels; i++, at++) {
        inputs->is_stale.items[at / SHADER_INPUT_ROW] |=
            memcmp(inputs->texels.items[at].words, texels[i].words, sizeof texels[i].words) != 0;
        inputs->texels.items[at] = texels[i];
    }
}

ScreeResult shader_inputs_update(ShaderInputs *inputs, const MaterialShaders *shaders, const ScreeScene *scene) {
    if (!shaders->has_any)
        return SCREE_OK;
    uint32_t each = shaders->traits & SHADER_READS_MESH_POSITION   ? TEXELS_WITH_GRID
                    : shaders->traits & SHADER_READS_INSTANCE_DATA ? 1
                                                                   : 0;
    size_t rows = DIVIDE_UP(1 + (size_t)scene->instances.count * each, SHADER_INPUT_ROW);
    TRY(ARRAY_RESERVE(inputs->texels, rows * SHADER_INPUT_ROW));
    TRY(ARRAY_RESERVE(inputs->is_stale, rows));
    for (; inputs->is_stale.count < rows; inputs->texels.count += SHADER_INPUT_ROW) {
        memset(inputs->texels.items + inputs->texels.count, 0, SHADER_INPUT_ROW * sizeof(InputTexel));
        inputs->is_stale.items[inputs->is_stale.count++] = true;
    }
    Changes changes = slots_changes(&scene->instances, inputs->instances_seen);
    if (each != inputs->instance_texels) {
        changes = slots_all(&scene->instances);
        inputs->texels.items[0].words[1] = inputs->instance_texels = each;
        inputs->is_stale.items[0] = true;
    }
    for (uint32_t i = 0; each && i < changes.count; i++)
        if (slots_is_live(&scene->instances, changes_slot(&changes, i)))
            convert_instance(inputs, scene, changes_slot(&changes, i));
    inputs->instances_seen = scene->instances.changes.end;
    return SCREE_OK;
}

/* Creates the image if it does not exist. */
static ScreeResource import_image(TileImage *image, PassBuilder *builder, ScreeTextureDesc desc) {
    if (!image->handle.generation) {
        if (!pass_check(builder, scree_texture_create(builder->device, &desc, &image->handle)))
            return (ScreeResource){0};
        image->shape = (PoolShape){desc.width, desc.height, 1};
    }
    return scree_graph_import(builder->graph,
                              &(ScreeGraphImportDesc){.texture = image->handle, .state = &image->state});
}

ScreeResource shader_inputs_sync(ShaderInputs *inputs, PassBuilder *builder, Transfers *transfers, float time_seconds) {
    uint32_t rows = (uint32_t)inputs->is_stale.count;
    if (inputs->image.shape.height < rows) {
        scree_texture_destroy(builder->device, inputs->image.handle);
        inputs->image = (TileImage){0};
    }
    uint32_t max_rows = scree_device_info(builder->device)->limits.max_texture_size;
    ScreeResource image = import_image(&inputs->image, builder,
                                       (ScreeTextureDesc){.name = "shader inputs",
                                                          .width = SHADER_INPUT_ROW,
                                                          .height = MAX(rows, MIN(rows + rows / 2, max_rows)),
                                                          .format = SCREE_FORMAT_RGBA32_UINT});
    if (!image.id)
        return image;
    inputs->has_new_time |= inputs->texels.items[0].floats[0] != time_seconds;
    inputs->texels.items[0].floats[0] = time_seconds;
    if (inputs->image.state == SCREE_ACCESS_NONE)
        memset(inputs->is_stale.items, true, rows * sizeof(bool));
    if (inputs->has_new_time && !inputs->is_stale.items[0])
        transfers_upload_texels(transfers, &image, 0, (ScreeRect){0, 0, 1, 1}, inputs->texels.items);
    for (uint32_t top = 0, bottom = 0; top < rows; top = bottom + 1) {
        for (bottom = top; bottom < rows && inputs->is_stale.items[bottom];)
            bottom++;
        if (top < bottom)
            transfers_upload_texels(transfers, &image, 0, (ScreeRect){0, top, SHADER_INPUT_ROW, bottom - top},
                                    inputs->texels.items + (size_t)top * SHADER_INPUT_ROW);
    }
    return image;
}

void shader_inputs_submitted(ShaderInputs *inputs) {
    memset(inputs->is_stale.items, false, inputs->is_stale.count * sizeof(bool));
    inputs->has_new_time = false;
}

static ScreeResource import_texel(TileImage *image, PassBuilder *builder, Transfers *transfers, ScreeFormat format,
                                  ScreeTextureUsage usage) {
    static const uint32_t ZERO = 0;
    ScreeResource resource = import_image(
        image, builder,
        (ScreeTextureDesc){.name = "no textures", .width = 1, .height = 1, .format = format, .usage = usage});
    if (resource.id && image->state == SCREE_ACCESS_NONE)
        transfers_upload_texels(transfers, &resource, 0, (ScreeRect){0, 0, 1, 1}, &ZERO);
    return resource;
}

TextureResources shader_inputs_placeholders(ShaderInputs *inputs, PassBuilder *builder, Transfers *transfers,
                                            ScreeResource image) {
    if (!inputs->sampler.generation)
        pass_check(builder,
                   scree_sampler_create(builder->device, &(ScreeSamplerDesc){.name = "no textures"}, &inputs->sampler));
    return (TextureResources){
        .pool = import_texel(&inputs->no_pool, builder, transfers, SCREE_FORMAT_RGBA8,
                             SCREE_TEXTURE_SAMPLED | SCREE_TEXTURE_SRGB_VIEW),
        .page_table = image,
        .feedback =
            import_texel(&inputs->no_feedback, builder, transfers, SCREE_FORMAT_R32_UINT, SCREE_TEXTURE_STORAGE),
        .sampler = inputs->sampler,
    };
}
