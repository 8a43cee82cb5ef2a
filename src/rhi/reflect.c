/* One pass suffices: SPIR-V puts names and decorations before types, and types before their uses. The numbers are
 * those of the SPIR-V specification, section 3. */
#include "rhi/reflect.h"

#include "base/maths.h"
#include "base/memory.h"

#include <stdio.h>
#include <string.h>

enum {
    SPIRV_MAGIC = 0x07230203,
    HEADER_WORDS = 5,
    MAX_IDS = 0x3FFFFF,
    MAX_OPERANDS_READ = 8,
    MODE_LOCAL_SIZE = 17,
    DIMENSION_2D = 1,
    IMAGE_IS_STORAGE = 2,
};

enum {
    OP_NAME = 5,
    OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16,
    OP_CAPABILITY = 17,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_VECTOR = 23,
    OP_TYPE_MATRIX = 24,
    OP_TYPE_IMAGE = 25,
    OP_TYPE_SAMPLER = 26,
    OP_TYPE_ARRAY = 28,
    OP_TYPE_RUNTIME_ARRAY = 29,
    OP_TYPE_STRUCT = 30,
    OP_TYPE_POINTER = 32,
    OP_CONSTANT = 43,
    OP_FUNCTION = 54,
    OP_FUNCTION_END = 56,
    OP_VARIABLE = 59,
    OP_LOAD = 61,
    OP_ACCESS_CHAIN = 65,
    OP_DECORATE = 71,
    OP_MEMBER_DECORATE = 72,
};

enum {
    DECORATION_BUFFER_BLOCK = 3,
    DECORATION_ARRAY_STRIDE = 6,
    DECORATION_NON_WRITABLE = 24,
    DECORATION_LOCATION = 30,
    DECORATION_BINDING = 33,
    DECORATION_SET = 34,
    DECORATION_OFFSET = 35,
};

enum {
    CLASS_UNIFORM_CONSTANT = 0,
    CLASS_INPUT = 1,
    CLASS_UNIFORM = 2,
    CLASS_PUSH_CONSTANT = 9,
    CLASS_STORAGE_BUFFER = 12,
};

enum {
    CAPABILITY_INT64 = 11,
    CAPABILITY_INT64_ATOMICS = 12,
    CAPABILITY_FIRST_SUBGROUP = 61,
    CAPABILITY_LAST_SUBGROUP = 68,
};

/* What is known of one id. Arrays, pointers and variables inherit `shape` from the type that they hold. */
typedef struct Id {
    const char *name;
    BindingShape shape;
    uint32_t size_bytes, value, stride_bytes;
    uint32_t set, binding, location;
    uint32_t last_member, last_offset_bytes, read_only_members;
    bool has_location, is_push_block, non_writable, buffer_block;
} Id;

typedef struct Instruction {
    uint32_t opcode, count;
    const uint32_t *all;
    uint32_t operands[MAX_OPERANDS_READ]; /* zero past `count` */
} Instruction;

typedef struct Parser {
    Id *ids;
    uint32_t id_count;
    bool malformed;
    ShaderStage stage;
    uint32_t entry;
    bool entry_defined;
    Reflection *out;
} Parser;

/* Id 0 is never valid, so it stands in for every bad one. */
static Id *id_at(Parser *parser, uint32_t id) {
    bool valid = id && id < parser->id_count;
    parser->malformed |= !valid;
    return &parser->ids[valid ? id : 0];
}

static const char *string_at(Parser *parser, const Instruction *instruction, uint32_t operand) {
    bool valid = operand < instruction->count &&
                 memchr(instruction->all + operand, 0, (instruction->count - operand) * sizeof(uint32_t));
    parser->malformed |= !valid;
    return valid ? (const char *)(instruction->all + operand) : "";
}

static void read_capability(Reflection *out, uint32_t capability) {
    if (capability == CAPABILITY_INT64 || capability == CAPABILITY_INT64_ATOMICS)
        out->capabilities |= SCREE_CAN_ATOMICS_64;
    if (capability >= CAPABILITY_FIRST_SUBGROUP && capability <= CAPABILITY_LAST_SUBGROUP)
        out->capabilities |= SCREE_CAN_SUBGROUPS;
}

static void decorate(Id *id, uint32_t decoration, uint32_t value) {
    id->buffer_block |= decoration == DECORATION_BUFFER_BLOCK;
    id->non_writable |= decoration == DECORATION_NON_WRITABLE;
    id->has_location |= decoration == DECORATION_LOCATION;
    if (decoration == DECORATION_ARRAY_STRIDE)
        id->stride_bytes = value;
    else if (decoration == DECORATION_LOCATION)
        id->location = value;
    else if (decoration == DECORATION_BINDING)
        id->binding = value;
    else if (decoration == DECORATION_SET)
        id->set = value;
}

static void decorate_member(Id *id, uint32_t member, uint32_t decoration, uint32_t value) {
    id->read_only_members += decoration == DECORATION_NON_WRITABLE;
    if (decoration == DECORATION_OFFSET && value >= id->last_offset_bytes) {
        id->last_member = member;
        id->last_offset_bytes = value;
    }
}

static void read_struct(Parser *parser, const Instruction *instruction, Id *type) {
    uint32_t members = instruction->count ? instruction->count - 1 : 0;
    if (type->last_member < members)
        type->size_bytes = type->last_offset_bytes + id_at(parser, instruction->all[1 + type->last_member])->size_bytes;
    type->shape = (BindingShape){.kind = type->buffer_block ? BINDING_STORAGE_BUFFER : BINDING_UNIFORM_BUFFER,
                                 .count = 1,
                                 .read_only = type->read_only_members == members};
}

static BindingShape image_shape(const uint32_t *operands) {
    bool is_plain_2d = operands[2] == DIMENSION_2D && !operands[5];
    BindingKind kind = operands[6] == IMAGE_IS_STORAGE ? BINDING_STORAGE_TEXTURE : BINDING_SAMPLED_TEXTURE;
    return (BindingShape){.kind = (uint8_t)(is_plain_2d ? kind : BINDING_NONE), .count = 1, .layered = operands[4]};
}

static void inherit(Id *id, const Id *from) {
    id->shape = from->shape;
    id->size_bytes = from->size_bytes;
    if (!id->name || !id->name[0])
        id->name = from->name;
}

static void read_array(Id *type, const Id *element, uint32_t length) {
    inherit(type, element);
    type->size_bytes = type->stride_bytes * length;
    type->shape.count = (uint8_t)MIN((uint64_t)length * element->shape.count, UINT8_MAX);
}

static void read_type(Parser *parser, const Instruction *instruction) {
    const uint32_t *operands = instruction->operands;
    Id *type = id_at(parser, operands[0]);
    switch (instruction->opcode) {
    case OP_TYPE_INT:
    case OP_TYPE_FLOAT:
        type->size_bytes = operands[1] / 8;
        break;
    case OP_TYPE_VECTOR:
    case OP_TYPE_MATRIX: /* without the padding of three-row columns, so a lower bound */
        type->size_bytes = id_at(parser, operands[1])->size_bytes * operands[2];
        break;
    case OP_TYPE_IMAGE:
        type->shape = image_shape(operands);
        break;
    case OP_TYPE_SAMPLER:
        type->shape = (BindingShape){.kind = BINDING_SAMPLER, .count = 1};
        break;
    case OP_TYPE_ARRAY:
        read_array(type, id_at(parser, operands[1]), id_at(parser, operands[2])->value);
        break;
    case OP_TYPE_RUNTIME_ARRAY:
        read_array(type, id_at(parser, operands[1]), 0);
        break;
    case OP_TYPE_STRUCT:
        read_struct(parser, instruction, type);
        break;
    case OP_TYPE_POINTER:
        inherit(type, id_at(parser, operands[2]));
        break;
    default:
        break;
    }
}

static ScreeResult add_binding(Parser *parser, const Id *variable, BindingShape shape) {
    const char *name = variable->name ? variable->name : "";
    if (variable->set == TABLE_SET && variable->binding < TABLE_BINDING_COUNT &&
        table_bindings[variable->binding].kind == shape.kind) {
        parser->out->uses_table = true;
        parser->out->capabilities |= table_bindings[variable->binding].needs;
        return SCREE_OK;
    }
    if (variable->set >= SCREE_MAX_SETS || variable->binding >= SCREE_MAX_BINDINGS)
        return FAIL(SCREE_ERROR_LIMIT, "'%s' is at set %u, binding %u; there are %d sets of %d bindings", name,
                    variable->set, variable->binding, SCREE_MAX_SETS, SCREE_MAX_BINDINGS);
    if (shape.kind == BINDING_NONE)
        return FAIL(SCREE_ERROR_UNSUPPORTED, "'%s' is not a buffer, a 2D texture or a separate sampler", name);
    if (!shape.count)
        return FAIL(SCREE_ERROR_UNSUPPORTED, "the array '%s' has no fixed length", name);
    if (parser->stage == SHADER_FRAGMENT && !shape.read_only)
        parser->out->capabilities |= SCREE_CAN_FRAGMENT_STORES;

    BindingShape *known = &parser->out->bindings[variable->set][variable->binding];
    char *known_name = parser->out->names[variable->set][variable->binding];
    if (known->kind == BINDING_NONE) {
        *known = shape;
        snprintf(known_name, BINDING_NAME_BYTES, "%s", name);
    }
    if (known->kind != shape.kind || known->count != shape.count || known->layered != shape.layered)
        return FAIL(SCREE_ERROR_ARGUMENT, "'%s' and '%s' differ in type but share set %u, binding %u", known_name, name,
                    variable->set, variable->binding);
    known->read_only &= shape.read_only;
    return SCREE_OK;
}

static ScreeResult read_variable(Parser *parser, Id *variable, const Id *pointer, uint32_t storage_class) {
    inherit(variable, pointer);
    variable->is_push_block = storage_class == CLASS_PUSH_CONSTANT;
    parser->out->fragment_has_push |= variable->is_push_block && parser->stage == SHADER_FRAGMENT;
    if (storage_class == CLASS_INPUT && parser->stage == SHADER_VERTEX && variable->has_location)
        parser->out->attribute_mask |= 1U << MIN(variable->location, SCREE_MAX_VERTEX_ATTRIBUTES);
    if (storage_class != CLASS_UNIFORM_CONSTANT && storage_class != CLASS_UNIFORM &&
        storage_class != CLASS_STORAGE_BUFFER)
        return SCREE_OK;
    BindingShape shape = variable->shape;
    if (storage_class == CLASS_STORAGE_BUFFER)
        shape.kind = BINDING_STORAGE_BUFFER;
    bool is_storage = shape.kind == BINDING_STORAGE_BUFFER || shape.kind == BINDING_STORAGE_TEXTURE;
    shape.read_only |= variable->non_writable || !is_storage;
    return parser->malformed ? SCREE_OK : add_binding(parser, variable, shape);
}

static ScreeResult read_instruction(Parser *parser, const Instruction *instruction) {
    const uint32_t *operands = instruction->operands;
    switch (instruction->opcode) {
    case OP_CAPABILITY:
        read_capability(parser->out, operands[0]);
        break;
    case OP_ENTRY_POINT:
        if (operands[0] == parser->stage && strcmp(string_at(parser, instruction, 2), "main") == 0)
            parser->entry = operands[1];
        break;
    case OP_EXECUTION_MODE:
        if (operands[0] == parser->entry && operands[1] == MODE_LOCAL_SIZE)
            parser->out->group_threads = (uint64_t)operands[2] * operands[3] * operands[4];
        break;
    case OP_NAME:
        id_at(parser, operands[0])->name = string_at(parser, instruction, 1);
        break;
    case OP_DECORATE:
        decorate(id_at(parser, operands[0]), operands[1], operands[2]);
        break;
    case OP_MEMBER_DECORATE:
        decorate_member(id_at(parser, operands[0]), operands[1], operands[2], operands[3]);
        break;
    case OP_CONSTANT:
        id_at(parser, operands[1])->value = operands[2];
        break;
    case OP_VARIABLE:
        return read_variable(parser, id_at(parser, operands[1]), id_at(parser, operands[0]), operands[2]);
    case OP_FUNCTION:
        parser->entry_defined |= operands[1] == parser->entry;
        break;
    case OP_LOAD:
    case OP_ACCESS_CHAIN: /* a push block counts only if it is read */
        if (id_at(parser, operands[2])->is_push_block)
            parser->out->push_bytes = MAX(parser->out->push_bytes, parser->ids[operands[2]].size_bytes);
        break;
    default:
        if (instruction->opcode >= OP_TYPE_INT && instruction->opcode <= OP_TYPE_POINTER)
            read_type(parser, instruction);
    }
    return SCREE_OK;
}

static ScreeResult read_module(Parser *parser, const uint32_t *words, size_t word_count) {
    uint32_t last_opcode = 0;
    for (size_t at = HEADER_WORDS; at < word_count;) {
        uint32_t length = words[at] >> 16;
        if (!length || length > word_count - at)
            return FAIL(SCREE_ERROR_FORMAT, "the SPIR-V is malformed at word %zu", at);
        Instruction instruction = {.opcode = words[at] & 0xFFFF, .count = length - 1, .all = words + at + 1};
        memcpy(instruction.operands, instruction.all, MIN(instruction.count, MAX_OPERANDS_READ) * sizeof *words);
        TRY(read_instruction(parser, &instruction));
        if (parser->malformed)
            return FAIL(SCREE_ERROR_FORMAT, "the SPIR-V is malformed at word %zu", at);
        last_opcode = instruction.opcode;
        at += length;
    }
    if (last_opcode != OP_FUNCTION_END)
        return FAIL(SCREE_ERROR_FORMAT, "the SPIR-V is cut short");
    if (!parser->entry || !parser->entry_defined)
        return FAIL(SCREE_ERROR_ARGUMENT, "the SPIR-V has no `main` for this stage");
    return SCREE_OK;
}

ScreeResult reflect_shader(ScreeShader shader, ShaderStage stage, Reflection *reflection) {
    size_t word_count = shader.spirv_bytes / sizeof(uint32_t);
    if (!shader.spirv)
        return FAIL(SCREE_ERROR_ARGUMENT, "none was given");
    if (shader.spirv_bytes % sizeof(uint32_t) || word_count < HEADER_WORDS || shader.spirv[0] != SPIRV_MAGIC ||
        shader.spirv[3] > MAX_IDS)
        return FAIL(SCREE_ERROR_FORMAT, "it is not SPIR-V");
    Parser parser = {.id_count = shader.spirv[3], .stage = stage, .out = reflection};
    TRY(ALLOCATE(parser.ids, parser.id_count));
    ScreeResult result = read_module(&parser, shader.spirv, word_count);
    free(parser.ids);
    return result;
}
