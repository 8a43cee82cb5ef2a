/* Textures, and the views and samplers through which shaders see them. */
#include "rhi/device.h"

enum {
    MAX_ANISOTROPY = 16 /* what every API allows */
};

static const char *const usage_names[] = {"SAMPLED", "STORAGE", "TARGET", "SRGB_VIEW"};

static Texture with_defaults(const ScreeTextureDesc *desc) {
    Texture texture = {.base = object_named(desc->name), .desc = *desc};
    texture.desc.layers = MAX(desc->layers, 1);
    texture.desc.mips = MAX(desc->mips, 1);
    texture.desc.format = desc->format ? desc->format : SCREE_FORMAT_RGBA8;
    texture.desc.usage = desc->usage ? desc->usage : SCREE_TEXTURE_SAMPLED;
    return texture;
}

static ScreeResult check_desc(const ScreeDevice *device, const ScreeTextureDesc *desc) {
    TRY(CHECK_RESERVED(desc));
    const ScreeLimits *limits = &device->info.limits;
    uint32_t longest = MAX(desc->width, desc->height);
    if (!desc->width || !desc->height)
        return FAIL(SCREE_ERROR_ARGUMENT, "its size is %u x %u", desc->width, desc->height);
    if (longest > limits->max_texture_size)
        return FAIL(SCREE_ERROR_LIMIT, "its size is %u x %u; the device allows %u a side", desc->width, desc->height,
                    limits->max_texture_size);
    if (desc->layers > limits->max_texture_layers)
        return FAIL(SCREE_ERROR_LIMIT, "it has %u layers; the device allows %u", desc->layers,
                    limits->max_texture_layers);
    if (desc->mips > bit_width(longest))
        return FAIL(SCREE_ERROR_ARGUMENT, "it has %u mips; its size allows %u", desc->mips, bit_width(longest));
    if (desc->usage >> COUNT_OF(usage_names))
        return FAIL(SCREE_ERROR_ARGUMENT, "unknown usage 0x%x", desc->usage);
    ScreeTextureUsage refused = desc->usage & ~format_info(desc->format)->usage;
    if (refused)
        return FAIL(SCREE_ERROR_UNSUPPORTED, "format %s does not allow SCREE_TEXTURE_%s",
                    format_info(desc->format)->name, usage_names[bit_width(refused) - 1]);
    if (desc->usage & SCREE_TEXTURE_SRGB_VIEW && desc->usage != (SCREE_TEXTURE_SRGB_VIEW | SCREE_TEXTURE_SAMPLED))
        return FAIL(SCREE_ERROR_ARGUMENT,
                    "SCREE_TEXTURE_SRGB_VIEW goes with SCREE_TEXTURE_SAMPLED, and no other usage");
    return SCREE_OK;
}

static ScreeResult create_texture(ScreeDevice *device, Texture *texture) {
    TRY(check_desc(device, &texture->desc));
    if (IS_SET(texture->desc.placement.heap)) {
        ScreeMemoryNeeds needs;
        TRY(ON_GPU(device, device->backend->resources->texture_needs(device->gpu, texture, &needs)));
        TRY(heap_place(device, texture->desc.placement, &needs, &texture->heap));
    }
    TRY(ON_GPU(device, device->backend->resources->create_texture(device->gpu, texture)));
    return object_add(device, OBJECT_TEXTURE, &texture->base);
}

ScreeResult scree_texture_create(ScreeDevice *device, const ScreeTextureDesc *desc, ScreeTexture *out) {
    Texture texture = with_defaults(desc);
    ScreeResult result = create_texture(device, &texture);
    if (result != SCREE_OK)
        heap_release(device, texture.heap);
    *out = HANDLE_OF(ScreeTexture, &texture);
    return object_prefix_error(result, OBJECT_TEXTURE, &texture.base);
}

ScreeResult scree_texture_destroy(ScreeDevice *device, ScreeTexture texture) {
    const Texture *found = pool_find(&device->pools[OBJECT_TEXTURE], texture.slot, texture.generation);
    if (found && found->of_swapchain)
        return FAIL(SCREE_ERROR_ARGUMENT, "a swapchain's image belongs to the swapchain");
    return object_destroy(device, OBJECT_TEXTURE, texture.slot, texture.generation);
}

ScreeResult scree_texture_needs(ScreeDevice *device, const ScreeTextureDesc *desc, ScreeMemoryNeeds *out) {
    Texture texture = with_defaults(desc);
    *out = (ScreeMemoryNeeds){0};
    ScreeResult result = check_desc(device, &texture.desc);
    if (result == SCREE_OK)
        result = ON_GPU(device, device->backend->resources->texture_needs(device->gpu, &texture, out));
    return object_prefix_error(result, OBJECT_TEXTURE, &texture.base);
}

ScreeResult scree_texture_describe(ScreeDevice *device, ScreeTexture texture, ScreeTextureDesc *out) {
    const Texture *found;
    *out = (ScreeTextureDesc){0};
    TRY(FIND(device, OBJECT_TEXTURE, texture, found));
    *out = found->desc;
    out->name = found->base.name;
    return SCREE_OK;
}

ScreeResult texture_check_usage(const Texture *texture, ScreeTextureUsage usage) {
    ScreeTextureUsage missing = usage & ~texture->desc.usage;
    if (missing)
        return FAIL(SCREE_ERROR_ARGUMENT, "texture '%s' was created without SCREE_TEXTURE_%s", texture->base.name,
                    usage_names[bit_width(missing) - 1]);
    return SCREE_OK;
}

static ScreeResult resolve_count(const char *noun, uint32_t total, uint32_t first, uint32_t *count) {
    if (first >= total || *count > total - first)
        return FAIL(SCREE_ERROR_ARGUMENT, "it has no %s %" PRIu64, noun, (uint64_t)first + MAX(*count, 1) - 1);
    if (!*count)
        *count = total - first;
    return SCREE_OK;
}

ScreeResult texture_resolve_range(const Texture *texture, ScreeTextureRange *range) {
    ScreeResult result = resolve_count("mip", texture->desc.mips, range->first_mip, &range->mip_count);
    if (result == SCREE_OK)
        result = resolve_count("layer", texture->desc.layers, range->first_layer, &range->layer_count);
    return object_prefix_error(result, OBJECT_TEXTURE, &texture->base);
}

ScreeRect texture_mip_rect(const Texture *texture, uint32_t mip) {
    return (ScreeRect){.width = MAX(texture->desc.width >> mip, 1), .height = MAX(texture->desc.height >> mip, 1)};
}

uint32_t texture_mip_mask(ScreeTextureRange range) {
    return (uint32_t)(((UINT64_C(1) << range.mip_count) - 1) << range.first_mip);
}

static ScreeResult find_or_create_view(ScreeDevice *device, const ScreeTextureViewDesc *desc, ScreeTextureView *out) {
    TRY(CHECK_RESERVED(desc));
    Texture *texture;
    ScreeTextureRange range = desc->range;
    TRY(device_check_alive(device));
    TRY(FIND(device, OBJECT_TEXTURE, desc->texture, texture));
    TRY(texture_resolve_range(texture, &range));
    TRY(texture_check_usage(texture, desc->as_srgb ? SCREE_TEXTURE_SRGB_VIEW : 0));
    ScreeFormat format = desc->as_srgb ? SCREE_FORMAT_RGBA8_SRGB : texture->desc.format;
    bool array = desc->array || range.layer_count > 1;
    for (const View *known = texture->views; known; known = known->next)
        if (known->array == array && known->format == format && memcmp(&known->range, &range, sizeof range) == 0) {
            *out = HANDLE_OF(ScreeTextureView, known);
            return SCREE_OK;
        }
    View view = {object_named(texture->base.name), texture, range, array, format, texture->views};
    TRY(object_prefix_error(ON_GPU(device, device->backend->resources->create_view(device->gpu, &view)), OBJECT_VIEW,
                            &view.base));
    TRY(object_add_locked(device, OBJECT_VIEW, &view.base));
    *out = HANDLE_OF(ScreeTextureView, &view);
    return FIND(device, OBJECT_VIEW, *out, texture->views);
}

ScreeResult scree_texture_view(ScreeDevice *device, const ScreeTextureViewDesc *desc, ScreeTextureView *out) {
    *out = (ScreeTextureView){0};
    lock_acquire(device->lock);
    ScreeResult result = find_or_create_view(device, desc, out);
    lock_release(device->lock);
    return result;
}

static ScreeResult create_sampler(ScreeDevice *device, Sampler *sampler) {
    ScreeSamplerDesc *desc = &sampler->desc;
    TRY(CHECK_RESERVED(desc));
    if ((unsigned)(desc->min_filter | desc->mag_filter | desc->mip_filter) > SCREE_FILTER_NEAREST ||
        (unsigned)desc->wrap_u > SCREE_WRAP_MIRROR || (unsigned)desc->wrap_v > SCREE_WRAP_MIRROR ||
        (unsigned)desc->compare > SCREE_COMPARE_ALWAYS)
        return FAIL(SCREE_ERROR_ARGUMENT, "unknown filter, wrap or comparison");
    if (desc->first_mip_only)
        desc->mip_filter = SCREE_FILTER_NEAREST;
    bool is_linear = desc->min_filter == SCREE_FILTER_LINEAR && desc->mag_filter == SCREE_FILTER_LINEAR &&
                     desc->mip_filter == SCREE_FILTER_LINEAR;
    desc->anisotropy = is_linear ? CLAMP(desc->anisotropy, 1, MAX_ANISOTROPY) : 1;
    TRY(ON_GPU(device, device->backend->resources->create_sampler(device->gpu, sampler)));
    return object_add(device, OBJECT_SAMPLER, &sampler->base);
}

ScreeResult scree_sampler_create(ScreeDevice *device, const ScreeSamplerDesc *desc, ScreeSampler *out) {
    Sampler sampler = {.base = object_named(desc->name), .desc = *desc};
    ScreeResult result = create_sampler(device, &sampler);
    *out = HANDLE_OF(ScreeSampler, &sampler);
    return object_prefix_error(result, OBJECT_SAMPLER, &sampler.base);
}

ScreeResult scree_sampler_destroy(ScreeDevice *device, ScreeSampler sampler) {
    return object_destroy(device, OBJECT_SAMPLER, sampler.slot, sampler.generation);
}
