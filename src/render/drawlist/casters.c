/* The draw list's shadow casters. The GPU fits the cascades, so the CPU lists the potential casters of each
 * conservatively, and the GPU culls those into indirect draws. */
#include "render/drawlist/record.h"

#include <float.h>
#include <string.h>

/* What cull_casters.comp reads and fills. */
typedef struct CasterArrays {
    Caster *casters;
    ScreeIndexedDraw *arguments;
    uint32_t caster_count;
} CasterArrays;

static Caster make_caster(const Candidates *candidates, DrawItem item, const CasterView *view, uint32_t draw) {
    uint32_t place = candidates->places.items[item.instance];
    double eye[3];
    float center[3], extent[3];
    dvec3_store(eye, view->eye);
    for (int axis = 0; axis < 3; axis++) {
        double low = candidates->corners[0][axis].items[place] - eye[axis],
               high = candidates->corners[1][axis].items[place] - eye[axis];
        center[axis] = (float)((low + high) / 2);
        extent[axis] = (float)((high - low) / 2 + 8 * FLT_EPSILON * MAX(fabs(low), fabs(high)));
    }
    Caster caster = {.center_x = center[0],
                     .center_y = center[1],
                     .center_z = center[2],
                     .view = view->view,
                     .extent_x = extent[0],
                     .extent_y = extent[1],
                     .extent_z = extent[2],
                     .draw = draw};
    memcpy(caster.item, &item, sizeof item);
    return caster;
}

static void list_casters(const DrawList *list, const CasterView *view, Range draws, CasterArrays *out) {
    for (uint32_t i = draws.first; i < draws.first + draws.count; i++) {
        const MergedDraw *draw = &list->casters.merged_draws.items[i];
        out->arguments[i] = (ScreeIndexedDraw){
            .index_count = draw->index_count, .first_index = draw->first_index, .first_instance = draw->first_row};
        for (uint32_t row = draw->first_row; row < draw->first_row + draw->item_count; row++)
            out->casters[out->caster_count++] =
                make_caster(&list->candidates, list->casters.rows.items[row].item, view, i);
    }
}

static ScreeResource upload(PassBuilder *builder, Transfers *transfers, GpuBuffer *buffer, const void *bytes,
                            uint64_t size_bytes) {
    if (!pass_check(builder, gpu_buffer_reserve(buffer, builder->device, size_bytes)))
        return (ScreeResource){0};
    ScreeResource resource = gpu_buffer_import(buffer, builder->graph);
    transfers_upload(transfers, &resource, 0, bytes, size_bytes);
    return resource;
}

/* Returns the indirect arguments. */
static ScreeResource add_culling(DrawList *list, PassBuilder *builder, Visibility *maps, const CasterView *views,
                                 const DrawSegment *segments, uint32_t count) {
    Draws *draws = &list->casters;
    CasterArrays arrays = {
        .casters = scree_graph_allocate(builder->graph, draws->rows.count * sizeof(Caster)),
        .arguments = scree_graph_allocate(builder->graph, draws->merged_draws.count * sizeof(ScreeIndexedDraw))};
    if (!arrays.casters || !arrays.arguments)
        return (ScreeResource){0};
    for (uint32_t i = 0; i < count; i++)
        list_casters(list, &views[i], segments[i].draws, &arrays);

    list->caster_boxes.name = "caster boxes";
    list->caster_boxes.usage = SCREE_BUFFER_STORAGE;
    list->caster_arguments.name = "caster draws";
    list->caster_arguments.usage = SCREE_BUFFER_STORAGE | SCREE_BUFFER_INDIRECT;
    Transfers *transfers = transfers_begin(builder, "upload casters");
    ScreeResource boxes =
        upload(builder, transfers, &list->caster_boxes, arrays.casters, arrays.caster_count * sizeof(Caster));
    ScreeResource arguments = upload(builder, transfers, &list->caster_arguments, arrays.arguments,
                                     draws->merged_draws.count * sizeof(ScreeIndexedDraw));
    draws_upload(draws, builder);
    pass_add(builder, &(ShaderPass){
                          .pipeline = draw_cull_casters_pipeline(),
                          .uses = {UNIFORM_VIEWS(maps->views), READS(BIND_INPUT, boxes), WRITES(BIND_OUTPUT, arguments),
                                   WRITES(BIND_DRAW_ROWS, draws->resource)},
                          .push = &arrays.caster_count,
                          .push_bytes = sizeof arrays.caster_count,
                          .groups = {MIN(DIVIDE_UP(arrays.caster_count, LINEAR_GROUP), MAX_GROUPS)},
                      });
    return arguments;
}

void draw_list_add_casters(DrawList *list, PassBuilder *builder, Visibility *maps, const CasterView *views,
                           uint32_t count) {
    DrawSegment *segments = scree_graph_allocate(builder->graph, count * sizeof *segments);
    if (!segments)
        return;
    DrawsRequest request = {.candidates = &list->candidates,
                            .geometry = &list->geometry,
                            .sides = list->settings.sides,
                            .is_orthographic = true,
                            .is_for_shadows = true,
                            .all_solid = true};
    uint32_t width = 0, height = 0;
    draws_clear(&list->casters);
    for (uint32_t i = 0; i < count; i++) {
        CameraDraws casters;
        request.frustum = draws_world_frustum(views[i].frustum, views[i].eye);
        request.eye = views[i].eye;
        request.forward = views[i].forward;
        if (!pass_check(builder, draws_add_view(&list->casters, &request, &casters)))
            return;
        segments[i] = (DrawSegment){casters.opaque, views[i].view, {0, 0, views[i].max_width, views[i].max_height}};
        width = MAX(width, views[i].max_width);
        height = MAX(height, views[i].max_height);
    }
    if (!list->casters.merged_draws.count || !draw_list_check_pipelines(list, builder, &list->casters))
        return;
    ScreeResource arguments = add_culling(list, builder, maps, views, segments, count);
    draw_pass_add(list, builder,
                  &(DrawPass){DRAW_PASS_CASTERS, &list->casters, segments, count, width, height,
                              .uses = {USES_DRAWS(&list->casters, maps), WRITES(BIND_PIXELS, maps->pixels)},
                              .arguments = arguments});
}
