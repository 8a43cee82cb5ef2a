/* Makes SPIR-V fit WebGPU: finds what its layouts must say, and rewrites what wgpu's translator does not take. */
#ifndef SCREE_RHI_WEBGPU_SHADER_H
#define SCREE_RHI_WEBGPU_SHADER_H

#include "rhi/spirv.h"
#include "rhi/webgpu/gpu.h"

typedef struct SpirvId {
    const uint32_t *definition; /* of types, constants, variables and functions */
    uint32_t set, binding;
    uint32_t constant_id, value;
    bool is_resource, is_specialized, non_readable, non_writable;
    uint32_t uses;          /* what code does with it, or with what it leads to */
    uint32_t first_element; /* the id of the first variable that an array of resources has become */
} SpirvId;

typedef struct SpirvModule {
    const uint32_t *header, *code, *end;
    SpirvId *ids; /* for free() */
    uint32_t id_count;
} SpirvModule;

typedef Array(uint32_t) SpirvWords;

/* The id that a word names. Id 0 is never valid, so it stands in for every bad one. */
static inline SpirvId *spirv_id(const SpirvModule *module, const uint32_t *instruction, uint32_t index) {
    uint32_t id = spirv_word(instruction, index);
    return &module->ids[id < module->id_count ? id : 0];
}

static inline const uint32_t *spirv_definition(const SpirvModule *module, const uint32_t *instruction, uint32_t index) {
    return spirv_id(module, instruction, index)->definition;
}

/* The type that a variable holds. */
static inline const uint32_t *spirv_held_type(const SpirvModule *module, const uint32_t *variable) {
    return spirv_definition(module, spirv_definition(module, variable, 1), 3);
}

#define FOR_EACH_INSTRUCTION(at, module)                                                                               \
    for (const uint32_t *at = (module)->code; at < (module)->end; at += spirv_length(at))

/* The front end has checked the shader's structure. */
ScreeResult webgpu_spirv_read(ScreeShader shader, SpirvModule *module);
/* Adds one stage to `uses`, which start as zero. */
ScreeResult webgpu_spirv_find_uses(SpirvModule *module, WGPUShaderStage stage, BindingUse uses[][SCREE_MAX_BINDINGS]);
ScreeResult webgpu_spirv_rewrite(SpirvModule *module, const Pipeline *pipeline, const ScreeConstants *constants,
                                 SpirvWords *out);

#endif
