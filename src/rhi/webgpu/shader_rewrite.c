/* Rewrites a module for naga, wgpu's translator. Specialization constants become plain ones, since it cannot compute
 * with them; an array of resources becomes one variable for each element; write-only buffers become readable. */
#include "rhi/webgpu/shader.h"

typedef struct Rewrite {
    SpirvModule *module;
    const Pipeline *pipeline;
    const ScreeConstants *constants;
    uint32_t next_id;
    SpirvWords *out;
} Rewrite;

static ScreeResult append(Rewrite *rewrite, const uint32_t *words, size_t count) {
    TRY(ARRAY_RESERVE(*rewrite->out, rewrite->out->count + count));
    memcpy(rewrite->out->items + rewrite->out->count, words, count * sizeof *words);
    rewrite->out->count += count;
    return SCREE_OK;
}

static ScreeResult emit(Rewrite *rewrite, SpvOp op, const uint32_t *operands, size_t count) {
    TRY(ARRAY_PUSH(*rewrite->out, (uint32_t)(count + 1) << SpvWordCountShift | op));
    return append(rewrite, operands, count);
}

#define EMIT(rewrite, op, ...)                                                                                         \
    emit((rewrite), (op), (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__})))

static ScreeResult keep(Rewrite *rewrite, const uint32_t *at) {
    return append(rewrite, at, spirv_length(at));
}

/* Adds an operand to the instruction that starts at `start`, which is the last. */
static ScreeResult extend(Rewrite *rewrite, size_t start, uint32_t operand) {
    rewrite->out->items[start] += 1U << SpvWordCountShift;
    return ARRAY_PUSH(*rewrite->out, operand);
}

/* ---- Constants ---- */

/* Whether `op` is known. */
static bool fold(SpvOp op, uint32_t a, uint32_t b, uint32_t c, uint32_t *out) {
    int64_t signed_a = (int32_t)a, signed_b = (int32_t)b;
    switch (op) { /* clang-format off */
    case SpvOpSNegate:              *out = 0 - a; break;
    case SpvOpNot:                  *out = ~a; break;
    case SpvOpLogicalNot:           *out = !a; break;
    case SpvOpIAdd:                 *out = a + b; break;
    case SpvOpISub:                 *out = a - b; break;
    case SpvOpIMul:                 *out = a * b; break;
    case SpvOpUDiv:                 *out = b ? a / b : 0; break;
    case SpvOpUMod:                 *out = b ? a % b : 0; break;
    case SpvOpSDiv:                 *out = b ? (uint32_t)(signed_a / signed_b) : 0; break;
    case SpvOpShiftLeftLogical:     *out = a << (b & 31); break;
    case SpvOpShiftRightLogical:    *out = a >> (b & 31); break;
    case SpvOpShiftRightArithmetic: *out = (uint32_t)((uint64_t)signed_a >> (b & 31)); break;
    case SpvOpBitwiseXor:           *out = a ^ b; break;
    case SpvOpBitwiseOr:
    case SpvOpLogicalOr:            *out = a | b; break;
    case SpvOpBitwiseAnd:
    case SpvOpLogicalAnd:           *out = a & b; break;
    case SpvOpIEqual:
    case SpvOpLogicalEqual:         *out = a == b; break;
    case SpvOpINotEqual:
    case SpvOpLogicalNotEqual:      *out = a != b; break;
    case SpvOpULessThan:            *out = a < b; break;
    case SpvOpULessThanEqual:       *out = a <= b; break;
    case SpvOpUGreaterThan:         *out = a > b; break;
    case SpvOpUGreaterThanEqual:    *out = a >= b; break;
    case SpvOpSLessThan:            *out = signed_a < signed_b; break;
    case SpvOpSLessThanEqual:       *out = signed_a <= signed_b; break;
    case SpvOpSGreaterThan:         *out = signed_a > signed_b; break;
    case SpvOpSGreaterThanEqual:    *out = signed_a >= signed_b; break;
    case SpvOpSelect:               *out = a ? b : c; break;
    default:                        return false;
    } /* clang-format on */
    return true;
}

static ScreeResult rewrite_constant(Rewrite *rewrite, const uint32_t *at) {
    const SpirvModule *module = rewrite->module;
    SpirvId *id = spirv_id(module, at, 2);
    SpvOp op = spirv_opcode(at), type = spirv_opcode(spirv_definition(module, at, 1));
    id->value = op == SpvOpConstantTrue || op == SpvOpSpecConstantTrue ? 1 : spirv_word(at, 3);
    if (op < SpvOpSpecConstantTrue)
        return keep(rewrite, at);
    if (id->is_specialized && id->constant_id < rewrite->constants->count)
        id->value = rewrite->constants->values[id->constant_id];
    if (op == SpvOpSpecConstantOp &&
        (type == SpvOpTypeVector || !fold((SpvOp)spirv_word(at, 3), spirv_id(module, at, 4)->value,
                                          spirv_id(module, at, 5)->value, spirv_id(module, at, 6)->value, &id->value)))
        return FAIL(SCREE_ERROR_UNSUPPORTED, "on WebGPU, operation %u cannot be applied to specialization constants",
                    spirv_word(at, 3));
    if (type != SpvOpTypeBool)
        return EMIT(rewrite, SpvOpConstant, spirv_word(at, 1), spirv_word(at, 2), id->value);
    id->value = id->value != 0;
    return EMIT(rewrite, id->value ? SpvOpConstantTrue : SpvOpConstantFalse, spirv_word(at, 1), spirv_word(at, 2));
}

/* ---- Arrays of resources ---- */

static uint32_t element_count(const Rewrite *rewrite, const SpirvId *variable) {
    return rewrite->pipeline->layouts[variable->set]->bindings[variable->binding].count;
}

static void number_elements(Rewrite *rewrite) {
    const SpirvModule *module = rewrite->module;
    for (SpirvId *id = module->ids; id < module->ids + module->id_count; id++) {
        if (id->is_resource && spirv_opcode(spirv_held_type(module, id->definition)) == SpvOpTypeArray) {
            id->first_element = rewrite->next_id;
            rewrite->next_id += element_count(rewrite, id);
        }
    }
}

/* naga looks only for inputs and outputs in the interface, so the elements need not join it. */
static ScreeResult rewrite_entry_point(Rewrite *rewrite, const uint32_t *at) {
    size_t start = rewrite->out->count;
    TRY(EMIT(rewrite, SpvOpEntryPoint, spirv_word(at, 1), spirv_word(at, 2)));
    bool in_name = true;
    for (uint32_t i = 3; i < spirv_length(at); i++) {
        if (in_name || !spirv_id(rewrite->module, at, i)->first_element)
            TRY(extend(rewrite, start, at[i]));
        in_name &= at[i] >> 24 != 0;
    }
    return SCREE_OK;
}

static ScreeResult rewrite_decoration(Rewrite *rewrite, const uint32_t *at) {
    const SpirvId *id = spirv_id(rewrite->module, at, 1);
    uint32_t decoration = spirv_word(at, 2);
    bool is_texture = id->is_resource && spirv_word(id->definition, 3) == SpvStorageClassUniformConstant;
    if (decoration == SpvDecorationSpecId || (decoration == SpvDecorationNonReadable && !is_texture))
        return SCREE_OK;
    if (!id->first_element)
        return keep(rewrite, at);
    for (uint32_t i = 0; i < element_count(rewrite, id); i++) {
        size_t start = rewrite->out->count;
        TRY(keep(rewrite, at));
        rewrite->out->items[start + 1] = id->first_element + i;
        if (decoration == SpvDecorationBinding && spirv_length(at) > 3)
            rewrite->out->items[start + 3] = webgpu_binding_number(rewrite->pipeline->layouts[id->set], id->binding, i);
    }
    return SCREE_OK;
}

static ScreeResult split_variable(Rewrite *rewrite, const uint32_t *at) {
    const SpirvId *id = spirv_id(rewrite->module, at, 2);
    uint32_t pointer = rewrite->next_id++, storage_class = spirv_word(at, 3);
    TRY(EMIT(rewrite, SpvOpTypePointer, pointer, storage_class, spirv_word(spirv_held_type(rewrite->module, at), 2)));
    for (uint32_t i = 0; i < element_count(rewrite, id); i++)
        TRY(EMIT(rewrite, SpvOpVariable, pointer, id->first_element + i, storage_class));
    return SCREE_OK;
}

static ScreeResult pick_element(Rewrite *rewrite, const uint32_t *at) {
    const SpirvId *array = spirv_id(rewrite->module, at, 3), *index = spirv_id(rewrite->module, at, 4);
    if (!index->definition || index->value >= element_count(rewrite, array))
        return FAIL(SCREE_ERROR_UNSUPPORTED, "on WebGPU, the array at set %u, binding %u takes only constant indices",
                    array->set, array->binding);
    size_t start = rewrite->out->count;
    TRY(EMIT(rewrite, SpvOpAccessChain, at[1], at[2], array->first_element + index->value));
    for (uint32_t i = 5; i < spirv_length(at); i++)
        TRY(extend(rewrite, start, at[i]));
    return SCREE_OK;
}

/* ---- The module ---- */

static ScreeResult rewrite_instruction(Rewrite *rewrite, const uint32_t *at) {
    switch (spirv_opcode(at)) {
    case SpvOpEntryPoint:
        return rewrite_entry_point(rewrite, at);
    case SpvOpDecorate:
        return rewrite_decoration(rewrite, at);
    case SpvOpMemberDecorate:
        return spirv_word(at, 3) == SpvDecorationNonReadable ? SCREE_OK : keep(rewrite, at);
    case SpvOpConstantTrue:
    case SpvOpConstant:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
    case SpvOpSpecConstant:
    case SpvOpSpecConstantOp:
        return rewrite_constant(rewrite, at);
    case SpvOpSpecConstantComposite:
        return emit(rewrite, SpvOpConstantComposite, at + 1, spirv_length(at) - 1);
    case SpvOpVariable:
        return spirv_id(rewrite->module, at, 2)->first_element ? split_variable(rewrite, at) : keep(rewrite, at);
    case SpvOpAccessChain:
        return spirv_id(rewrite->module, at, 3)->first_element ? pick_element(rewrite, at) : keep(rewrite, at);
    default:
        return keep(rewrite, at);
    }
}

ScreeResult webgpu_spirv_rewrite(SpirvModule *module, const Pipeline *pipeline, const ScreeConstants *constants,
                                 SpirvWords *out) {
    Rewrite rewrite = {module, pipeline, constants, module->id_count, out};
    number_elements(&rewrite);
    TRY(append(&rewrite, module->header, SPIRV_HEADER_WORDS));
    FOR_EACH_INSTRUCTION(at, module) {
        TRY(rewrite_instruction(&rewrite, at));
    }
    out->items[SPIRV_ID_COUNT_WORD] = rewrite.next_id;
    return SCREE_OK;
}
