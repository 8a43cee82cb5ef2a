#include "rhi/table.h"

enum {
    ALL_ACCESS = SCREE_ACCESS_PRESENT * 2 - 1,
    DEPTH = SCREE_ACCESS_DEPTH_TARGET | SCREE_ACCESS_DEPTH_READ,
};

/* A texture is in one state at a time, and each state allows these. */
static const ScreeAccess texture_states[] = {
    ACCESS_SAMPLING | SCREE_ACCESS_DEPTH_READ,
    ACCESS_STORAGE,
    SCREE_ACCESS_COLOR_TARGET,
    SCREE_ACCESS_DEPTH_TARGET,
    SCREE_ACCESS_COPY_READ,
    SCREE_ACCESS_COPY_WRITE,
};

static ScreeResult check_texture_access(const Texture *texture, ScreeAccess access) {
    if (texture->of_swapchain)
        return access == SCREE_ACCESS_PRESENT || !(access & ~(ScreeAccess)SCREE_ACCESS_COLOR_TARGET)
                   ? SCREE_OK
                   : FAIL(SCREE_ERROR_ARGUMENT, "a swapchain's image can only be a colour target, or be presented");
    bool is_state = false;
    for (size_t i = 0; i < COUNT_OF(texture_states); i++)
        is_state |= !(access & ~texture_states[i]);
    if (!is_state || access & (texture->desc.format == SCREE_FORMAT_D32 ? SCREE_ACCESS_COLOR_TARGET : DEPTH))
        return FAIL(SCREE_ERROR_ARGUMENT, "texture '%s' cannot have the access 0x%x", texture->base.name, access);
    return texture_check_usage(texture, (access & ACCESS_SAMPLING ? SCREE_TEXTURE_SAMPLED : 0U) |
                                            (access & ACCESS_STORAGE ? SCREE_TEXTURE_STORAGE : 0U) |
                                            (access & (DEPTH | SCREE_ACCESS_COLOR_TARGET) ? SCREE_TEXTURE_TARGET : 0U));
}

static ScreeResult resolve(const ScreeDevice *device, const ScreeBarrier *given, Barrier *out) {
    *out = (Barrier){.range = given->range, .before = given->before, .after = given->after, .discard = given->discard};
    if (IS_SET(given->buffer) == IS_SET(given->texture))
        return FAIL(SCREE_ERROR_ARGUMENT, "a barrier needs either a buffer or a texture");
    if ((given->before | given->after) > ALL_ACCESS)
        return FAIL(SCREE_ERROR_ARGUMENT, "unknown access 0x%x", given->before | given->after);
    if (IS_SET(given->buffer) && (given->before | given->after) & SCREE_ACCESS_PRESENT)
        return FAIL(SCREE_ERROR_ARGUMENT, "a buffer cannot be presented");
    if (IS_SET(given->buffer))
        return FIND(device, OBJECT_BUFFER, given->buffer, out->buffer);
    TRY(FIND(device, OBJECT_TEXTURE, given->texture, out->texture));
    TRY(texture_resolve_range(out->texture, &out->range));
    if (!given->after)
        return FAIL(SCREE_ERROR_ARGUMENT, "the barrier of texture '%s' leads to no access", out->texture->base.name);
    if (!given->discard)
        TRY(check_texture_access(out->texture, given->before));
    return check_texture_access(out->texture, given->after);
}

static ScreeResult record_barriers(ScreeCommands *commands, const ScreeBarrier *barriers, uint32_t count) {
    for (uint32_t first = 0; first < count; first += BARRIER_BATCH) {
        TRY(commands_need_outside_pass(commands));
        Barrier batch[BARRIER_BATCH];
        uint32_t batch_count = MIN(count - first, BARRIER_BATCH);
        for (uint32_t i = 0; i < batch_count; i++)
            TRY(resolve(commands->device, &barriers[first + i], &batch[i]));
        commands->calls->barriers(commands->recorder, batch, batch_count);
        TRY(table_follow_barriers(commands, batch, batch_count));
    }
    return SCREE_OK;
}

void scree_cmd_barriers(ScreeCommands *commands, const ScreeBarrier *barriers, uint32_t count) {
    RECORD(commands, record_barriers(commands, barriers, count));
}
