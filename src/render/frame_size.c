/* How many cameras fit one frame. */
#include "render/frame.h"

#include "render/core/capacity.h"

enum {
    MAX_INSTANCE_VIEWS = 1 << 26, /* keeps instance-view ids and list counters within 32 bits */
    MEMORY_DIVISOR = 16,          /* transient resources get this fraction of device memory */
};

/* Larger frames would be no faster, and would keep other work off the GPU for longer. */
static const uint64_t MAX_TRANSIENT_BYTES = 1ULL << 30;

static uint64_t max_views(const ScreeRenderer *renderer, const FramePlan *plan) {
    bool has_uniform_views =
        !visibility_views_variant(&plan->visibility) || draw_list_has_candidates(&renderer->draw_list);
    uint64_t by_instances = MAX_INSTANCE_VIEWS / MAX(renderer->scene->instances.count, 1);
    return has_uniform_views ? MIN(by_instances, MAX_UNIFORM_VIEWS) : by_instances;
}

/* Estimated bytes per pixel: the visibility buffer plus the passes' textures. */
static uint64_t transient_pixel_bytes(const ScreeRenderer *renderer, const FramePlan *plan) {
    const uint64_t COLOR = 8, MEANS = 32, GBUFFER = 36, FRAGMENT_LISTS = 64;
    uint64_t images = plan->shades ? 1 + ((plan->lighting.variant & LIT_COVERAGE) != 0) : 0;
    return visibility_pixel_bytes(&plan->visibility) + (frame_has_lenses(plan) ? LENS_RAY_BYTES : 0) +
           images * (COLOR + (plan->desc.samples > 1 ? MEANS : 0)) +
           (draw_list_has_candidates(&renderer->draw_list) ? GBUFFER : 0) +
           (blending_is_used(&plan->visibility) ? FRAGMENT_LISTS : 0);
}

uint32_t frame_fit_cameras(const ScreeRenderer *renderer, const FramePlan *plan, const Lens *lenses,
                           const uint32_t *indices, uint32_t count) {
    if (plan->desc.passes.add) /* user passes handle one image */
        return 1;
    const ScreeLimits *limits = &scree_device_info(renderer->device)->limits;
    uint64_t max_binding = max_storage_bytes_32(limits);
    uint64_t pixels = view_pixel_count(plan->desc.width, plan->desc.height);
    uint64_t light_bytes = plan->lighting.constants.light_stride * sizeof(uvec4);
    uint64_t max_count = MIN(MIN(count, FRAME_MAX_CAMERAS), limits->max_texture_layers);
    if (frame_has_lenses(plan))
        max_count = MIN(max_count, MAX_LENS_VIEWS);
    max_count = MIN(max_count, max_views(renderer, plan) / (frame_has_shadows(plan) ? MAX_CASCADES : 1));
    max_count = MIN(max_count, max_binding / MAX(pixels * visibility_pixel_bytes(&plan->visibility), light_bytes));

    uint64_t max_bytes = MIN(limits->memory_bytes / MEMORY_DIVISOR, MAX_TRANSIENT_BYTES);
    uint64_t camera_bytes = pixels * transient_pixel_bytes(renderer, plan) + light_bytes, shadow_bytes = 0;
    CascadesDesc cascades = frame_cascades(renderer, plan);
    uint32_t fitting = 0;
    for (; fitting < max_count; fitting++) {
        if (frame_has_shadows(plan))
            shadow_bytes += cascades_max_texels(&cascades, &lenses[indices[fitting]]) * sizeof(float);
        if (shadow_bytes > max_binding || shadow_bytes + (fitting + 1) * camera_bytes > max_bytes)
            break;
    }
    return MAX(fitting, 1);
}
