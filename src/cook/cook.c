#include "cook/cook.h"

#include "cook/group_bvh.h"
#include "cook/joins.h"
#include "cook/normals.h"
#include "cook/pages.h"
#include "cook/plain.h"
#include "cook/textures/textures.h"
#include "cook/twins.h"

#include <string.h>

typedef struct CookContext {
    Cook cook;
    Source *source;
    BodyList bodies;        /* per mesh of the asset */
    Hierarchy *hierarchies; /* per body */
    Layers layers;
    ScreeAsset *asset;
} CookContext;

static ScreeResult prepare_body(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    CookContext *context = user;
    const AssetMaterial *materials = context->source->description.materials.items;
    Body *body = &context->bodies.items[index];
    if (context->cook.desc.face_ids && body->mesh.source_triangle_count > FACE_MAX_TRIANGLES)
        return FAIL(SCREE_ERROR_LIMIT, "a mesh has %u triangles; with face ids, the limit is %d",
                    body->mesh.source_triangle_count, FACE_MAX_TRIANGLES);
    TRY(plain_set_aside(&context->cook, &body->mesh, materials, &context->asset->meshes.items[index].plain));
    if (body->mesh.triangle_count > BODY_MAX_TRIANGLES)
        return FAIL(SCREE_ERROR_LIMIT, "a mesh has %u triangles; the limit is %d", body->mesh.triangle_count,
                    BODY_MAX_TRIANGLES);
    uint32_t count = body->mesh.triangle_count;
    TRY(twins_pair(&context->cook, materials, body));
    return cook_advance(&context->cook, (uint64_t)WORK_PER_SOURCE_TRIANGLE * (count - body->mesh.triangle_count));
}

static ScreeResult encode_body(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    CookContext *context = user;
    Body *body = &context->bodies.items[index];
    if (!body->mesh.triangle_count)
        return SCREE_OK;
    TRY(normals_generate(context->cook.jobs, &body->mesh));
    return encoding_choose(&context->cook, body, context->source->description.materials.items,
                           &context->hierarchies[index].encoding);
}

static ScreeResult build_body(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    CookContext *context = user;
    Hierarchy *hierarchy = &context->hierarchies[index];
    const Contacts *contacts = context->layers.contacts;
    if (!hierarchy->encoding.body)
        return SCREE_OK;
    hierarchy->encoding.is_joined = index >= asset_source_mesh_count(context->asset);
    hierarchy->encoding.layers = &context->layers;
    hierarchy->encoding.contacts = contacts && contacts[index].list.count ? &contacts[index] : NULL;
    return hierarchy_build(&context->cook, &context->bodies.items[index], hierarchy);
}

static ScreeResult build_hierarchies(CookContext *context) {
    Cook *cook = &context->cook;
    const SceneDescription *description = &context->source->description;
    TRY(jobs_for(cook->jobs, (uint32_t)context->bodies.count, prepare_body, context));
    TRY(joins_make(cook, description, &context->bodies, context->asset));
    uint32_t count = (uint32_t)context->bodies.count;
    TRY(ALLOCATE(context->hierarchies, count));
    TRY(jobs_for(cook->jobs, count, encode_body, context));
    TRY(layers_find(cook, description, context->asset, context->bodies.items, &context->layers));
    TRY(jobs_for(cook->jobs, count, build_body, context));
    context->asset->has_normal_offsets = context->layers.has_normal_offsets;
    layers_free(&context->layers);
    for (uint32_t i = 0; i < count; i++)
        body_free_triangles(&context->bodies.items[i]);
    return SCREE_OK;
}

/* Moves a member's box onto the grid, with half a step of margin for the snapping of its vertices. */
static void finish_member(const Encoding *encoding, AssetMember *member) {
    Vec3 low = {member->low[0], member->low[1], member->low[2]},
         high = {member->high[0], member->high[1], member->high[2]};
    Box box = {dvec3_narrow(encoding_grid_position(encoding, low)),
               dvec3_narrow(encoding_grid_position(encoding, high))};
    box = box_grow(box, 0.5F);
    memcpy(member->low, &box.low, sizeof member->low);
    memcpy(member->high, &box.high, sizeof member->high);
}

static ScreeResult finish_mesh(const Hierarchy *hierarchy, ScreeAsset *asset, AssetMesh *mesh) {
    const Encoding *encoding = &hierarchy->encoding;
    mesh->first_level = (uint32_t)asset->levels.count;
    mesh->level_count = (uint32_t)hierarchy->levels.count;
    mesh->bounds = dbox_union(mesh->bounds, plain_mesh_bounds(&mesh->plain, 0, mesh->plain.triangle_count));
    if (!mesh->level_count)
        return SCREE_OK;
    mesh->grid_origin = encoding->grid_origin;
    mesh->grid_step = encoding->grid_step;
    DBox box = {dvec3_add(mesh->grid_origin, dvec3_scale(vec3_widen(encoding->box.low), mesh->grid_step)),
                dvec3_add(mesh->grid_origin, dvec3_scale(vec3_widen(encoding->box.high), mesh->grid_step))};
    mesh->bounds = dbox_union(mesh->bounds, box);
    for (uint32_t i = 0; i < mesh->level_count; i++)
        TRY(group_bvh_append(&hierarchy->levels.items[i], asset));
    return SCREE_OK;
}

static ScreeResult cook_meshes(CookContext *context) {
    Cook *cook = &context->cook;
    Source *source = context->source;
    if (!(cook->desc.position_step >= 0 && isfinite(cook->desc.position_step)))
        return FAIL(SCREE_ERROR_ARGUMENT, "the position step must be finite and not negative");
    TRY(source_spill(source, cook->workspace));
    for (size_t i = 0; i < source->meshes.count; i++)
        TRY(source_load_mesh(source, i));
    cook->jobs = cook->workspace->jobs;
    TRY(lock_create(&cook->lock));
    TRY(ALLOCATE(context->asset, 1));
    ScreeAsset *asset = context->asset;
    asset->spill = cook->workspace->results;
    cook->workspace->results = NULL;
    asset->has_face_ids = asset->has_corner_order = cook->desc.face_ids;
    for (size_t i = 0; i < source->meshes.count; i++)
        cook->work_expected += (uint64_t)WORK_PER_SOURCE_TRIANGLE * source->meshes.items[i].triangle_count;
    TRY(cook_advance(cook, 0));
    TRY(textures_cook(cook, source, asset));
    for (PlainMesh *mesh = source->meshes.items; asset->meshes.count < source->meshes.count; mesh++) {
        TRY(ARRAY_PUSH(
            asset->meshes,
            (AssetMesh){.grid_step = 1, .bounds = dbox_empty(), .source_triangle_count = mesh->source_triangle_count}));
        TRY(ARRAY_PUSH(context->bodies, (Body){.mesh = *mesh}));
        *mesh = (PlainMesh){0};
    }

    TRY(build_hierarchies(context));
    TRY(pages_build(cook, context->hierarchies, asset->meshes.count, asset));
    for (size_t i = 0; i < asset->meshes.count; i++)
        TRY(finish_mesh(&context->hierarchies[i], asset, &asset->meshes.items[i]));
    for (size_t i = 0; i < asset->members.count; i++)
        finish_member(&context->hierarchies[asset->members.items[i].joined].encoding, &asset->members.items[i]);
    asset->description = source->description;
    source->description = (SceneDescription){0};
    TRY(asset_summarize(asset));
    return cook_complete(cook);
}

ScreeResult cook_workspace_create(const ScreeCookDesc *desc, Workspace *out) {
    const char *folder = desc->temporary_folder ? desc->temporary_folder : desc->cache_folder;
    return workspace_create(&(WorkspaceDesc){desc->jobs, desc->threads, desc->memory_bytes, folder}, out);
}

ScreeResult cook_source(Source *source, const ScreeCookDesc *desc, ScreeAsset **out) {
    CookContext context = {.cook.desc = desc ? *desc : (ScreeCookDesc){0}, .source = source};
    Workspace own = {0};
    context.cook.workspace = source->workspace ? source->workspace : &own;
    ScreeResult result = source->workspace ? SCREE_OK : cook_workspace_create(&context.cook.desc, &own);
    if (result == SCREE_OK)
        result = cook_meshes(&context);
    layers_free(&context.layers);
    for (size_t i = 0; i < context.bodies.count; i++) {
        if (context.hierarchies)
            hierarchy_free(&context.hierarchies[i]);
        body_free(&context.bodies.items[i]);
    }
    free(context.bodies.items);
    free(context.hierarchies);
    lock_destroy(context.cook.lock);
    source_free(source);
    workspace_free(&own);
    if (result != SCREE_OK)
        scree_asset_destroy(context.asset);
    *out = result == SCREE_OK ? context.asset : NULL;
    return result;
}
