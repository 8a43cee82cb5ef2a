/* The numbers that programs give their material shaders. */
#include "scene/edit.h"

#include <string.h>

static ScreeResult check_finite(const float *values, uint32_t count, const char *noun) {
    for (uint32_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return FAIL(SCREE_ERROR_ARGUMENT, "%s %u is not finite", noun, i);
    return SCREE_OK;
}

ScreeResult scree_material_set_parameters(ScreeScene *scene, ScreeMaterial material, const float *values,
                                          uint32_t count) {
    TRY(CHECK_HANDLE(scene->materials, material));
    if (count > SCREE_MAX_MATERIAL_PARAMETERS)
        return FAIL(SCREE_ERROR_LIMIT, "%u parameters are too many: a material has %u", count,
                    SCREE_MAX_MATERIAL_PARAMETERS);
    if (count && !values)
        return FAIL(SCREE_ERROR_ARGUMENT, "the %u parameters have no values", count);
    TRY(check_finite(values, count, "parameter"));
    for (uint32_t i = 0; i < SCREE_MAX_MATERIAL_PARAMETERS; i++)
        scene_material(scene, material.slot)->parameters[i] = i < count ? values[i] : 0;
    slots_touch(&scene->materials, material.slot);
    return SCREE_OK;
}

ScreeResult scree_instance_set_data(ScreeScene *scene, ScreeInstance instance, const float data[4]) {
    TRY(CHECK_HANDLE(scene->instances, instance));
    TRY(check_finite(data, data ? 4 : 0, "the instance's number"));
    while (scene->instance_data.count <= instance.slot)
        TRY(ARRAY_PUSH(scene->instance_data, (InstanceData){0}));
    InstanceData *kept = &scene->instance_data.items[instance.slot];
    *kept = (InstanceData){0};
    if (data)
        memcpy(kept->values, data, sizeof kept->values);
    slots_touch(&scene->instances, instance.slot);
    return SCREE_OK;
}
