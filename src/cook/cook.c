#include "cook/cook.h"

#include "cook/baking/texels.h"
#include "cook/deformation/mesh_borders.h"
#include "cook/deformation/poses.h"
#include "cook/foliage/detect.h"
#include "cook/group_bvh.h"
#include "cook/joins.h"
#include "cook/pages.h"
#include "cook/pieces.h"
#include "cook/plain.h"
#include "cook/resources.h"
#include "cook/textures/textures.h"

#include <string.h>

typedef struct CookContext {
    Cook cook;
    Source *source;
    BodyList bodies;        /* per mesh of the asset */
    Hierarchy *hierarchies; /* per body */
    MeshBorders mesh_borders;
    Layers layers;
    CookResources resources;
    BakeContext baking;
    ScreeAsset *asset;
} CookContext;

static const AssetMaterial *materials_of(const CookContext *context) {
    return context->source->description.materials.items;
}

static ScreeResult prepare_body(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    CookContext *context = user;
    Body *body = &context->bodies.items[index];
    if (context->cook.desc.face_ids && body->source_triangle_count > FACE_MAX_TRIANGLES)
        return FAIL(SCREE_ERROR_LIMIT, "a mesh has %u triangles; with face ids, the limit is %d",
                    body->source_triangle_count, FACE_MAX_TRIANGLES);
    if (body->triangle_count > BODY_MAX_TRIANGLES)
        return FAIL(SCREE_ERROR_LIMIT, "a mesh has %u triangles; the limit is %d", body->triangle_count,
                    BODY_MAX_TRIANGLES);
    return body->triangle_count ? pieces_from_source(&context->cook, materials_of(context), body) : SCREE_OK;
}

/* The body of a skinned or morphed mesh comes from its plain part, so that both have the same normals. */
static ScreeResult finish_plain_part(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    CookContext *context = user;
    AssetMesh *mesh = &context->asset->meshes.items[index];
    TRY(plain_finish(&context->cook, &mesh->plain));
    if (mesh->plain.triangle_count)
        mesh->plain.source_triangle_count = mesh->source_triangle_count;
    if (!asset_mesh_is_deformed(mesh))
        return SCREE_OK;
    Body *body = &context->bodies.items[index];
    TRY(deformed_create(&context->cook, &mesh->plain, body));
    return body->triangle_count ? pieces_from_source(&context->cook, materials_of(context), body) : SCREE_OK;
}

static ScreeResult encode_body(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    CookContext *context = user;
    Body *body = &context->bodies.items[index];
    if (!body->triangle_count)
        return SCREE_OK;
    bool is_joined = index >= asset_source_mesh_count(context->asset);
    if (is_joined)
        TRY(pieces_from_members(&context->cook, materials_of(context), body));
    Encoding *encoding = &context->hierarchies[index].encoding;
    *encoding = encoding_choose(&context->cook.desc, body, materials_of(context));
    encoding->is_joined = is_joined;
    encoding->layers = &context->layers;
    if (body->deformed)
        body->deformed->grid_origin = encoding->grid_origin;
    TRY(foliage_detect(context->cook.scratch, body));
    encoding->foliage = body->is_foliage ? &context->hierarchies[index].foliage : NULL;
    return SCREE_OK;
}

/* Marks the materials of foliage, and finds which way is up for each such mesh that has an instance. */
static ScreeResult note_foliage(CookContext *context) {
    SceneDescription *description = &context->source->description;
    bool has_foliage = false;
    for (size_t i = 0; i < context->bodies.count; i++) {
        const Body *body = &context->bodies.items[i];
        has_foliage |= body->is_foliage;
        context->hierarchies[i].foliage = (FoliageMesh){.up = {0, 1, 0}, .source_triangles = body->triangle_count};
        if (body->is_foliage)
            context->hierarchies[i].foliage.leaf_width =
                (float)(body->leaf_width / context->hierarchies[i].encoding.grid_step);
        for (size_t m = 0; m < body->leaf_materials.count; m++)
            description->materials.items[body->leaf_materials.items[m]].is_foliage = true;
    }
    if (!has_foliage)
        return SCREE_OK;
    ScreeTransform *worlds = NULL;
    TRY(ALLOCATE(worlds, description->nodes.count));
    description_world_transforms(description->nodes.items, description->nodes.count, worlds);
    for (size_t i = 0; i < description->instances.count; i++) {
        const AssetInstance *instance = &description->instances.items[i];
        ScreeTransform world = description_instance_world(instance, worlds);
        context->hierarchies[instance->mesh].foliage.up =
            dvec3_narrow(dvec3_normalize(transform_covector(&world, (DVec3){0, 1, 0})));
    }
    free(worlds);
    return SCREE_OK;
}

static ScreeResult build_body(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    CookContext *context = user;
    Hierarchy *hierarchy = &context->hierarchies[index];
    const Contacts *contacts = context->layers.contacts;
    if (!context->bodies.items[index].triangle_count)
        return SCREE_OK;
    hierarchy->encoding.baking = &context->baking;
    hierarchy->encoding.contacts = contacts && contacts[index].sets.count ? &contacts[index] : NULL;
    return hierarchy_build(&context->cook, &context->bodies.items[index], hierarchy);
}

static ScreeResult build_hierarchies(CookContext *context) {
    Cook *cook = &context->cook;
    const SceneDescription *description = &context->source->description;
    uint32_t count = (uint32_t)context->bodies.count;
    TRY(jobs_for(cook->jobs, count, prepare_body, context));
    TRY(resources_add_plain_parts(cook, context->asset, &context->resources));
    TRY(jobs_for(cook->jobs, count, finish_plain_part, context));
    TRY(joins_make(cook, description, &context->bodies, context->asset));
    count = (uint32_t)context->bodies.count;
    TRY(ALLOCATE(context->hierarchies, count));
    TRY(jobs_for(cook->jobs, count, encode_body, context));
    TRY(note_foliage(context));
    TRY(poses_sample(description, context->bodies.items, count));
    TRY(mesh_borders_find(context->bodies.items, count, &context->mesh_borders));
    TRY(layers_find(cook, context->resources.probe_cache_bytes, description, context->asset, context->bodies.items,
                    &context->layers));
    TRY(bake_context_create(context->asset, context->resources.texel_cache_bytes, &context->baking));
    TRY(jobs_for(cook->jobs, count, build_body, context));
    context->asset->has_baked_colors = context->baking.has_baked_colors;
    bake_context_free(&context->baking);
    context->asset->has_normal_offsets = context->layers.has_normal_offsets;
    layers_free(&context->layers);
    for (uint32_t i = 0; i < count; i++)
        body_free_triangles(cook->scratch, &context->bodies.items[i]);
    return SCREE_OK;
}

/* Each static mesh becomes a body. Skinned and morphed ones are plain parts as they are. */
static ScreeResult take_meshes(CookContext *context) {
    Source *source = context->source;
    ScreeAsset *asset = context->asset;
    for (size_t i = 0; i < source->meshes.count; i++) {
        PlainMesh *mesh = &source->meshes.items[i];
        TRY(ARRAY_PUSH(
            asset->meshes,
            (AssetMesh){.grid_step = 1, .bounds = dbox_empty(), .source_triangle_count = mesh->source_triangle_count}));
        TRY(ARRAY_PUSH(context->bodies,
                       (Body){.origin = mesh->origin, .source_triangle_count = mesh->source_triangle_count}));
        Body *body = &context->bodies.items[i];
        if (source->chunks.items[i].count) {
            body->triangle_count = mesh->triangle_count;
            body->pieces = source->chunks.items[i];
            source->chunks.items[i] = (ChunkList){0};
        } else if (mesh->triangle_count) {
            asset->meshes.items[i].plain = *mesh;
            *mesh = (PlainMesh){0};
        }
    }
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
    mesh->max_unbaked_error = hierarchy_max_unbaked_error(hierarchy);
    mesh->leaf_width = hierarchy->foliage.leaf_width;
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
    cook->scratch = cook->workspace->scratch;
    cook->jobs = cook->workspace->jobs;
    TRY(lock_create(&cook->lock));
    TRY(ALLOCATE(context->asset, 1));
    ScreeAsset *asset = context->asset;
    asset->spill = cook->workspace->results;
    cook->workspace->results = NULL;
    asset->has_face_ids = asset->has_corner_order = cook->desc.face_ids;
    TRY(resources_plan(cook, source, &context->resources));

    TRY(cook_advance(cook, 0));
    TRY(textures_cook(cook, source, asset));
    TRY(take_meshes(context));
    TRY(resources_limit_threads(cook, &context->resources));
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
    bake_context_free(&context.baking);
    layers_free(&context.layers);
    arena_free(&context.mesh_borders.arena);
    for (size_t i = 0; i < context.bodies.count; i++) {
        if (context.hierarchies)
            hierarchy_free(context.cook.scratch, &context.hierarchies[i]);
        body_free(context.cook.scratch, &context.bodies.items[i]);
    }
    jobs_destroy(context.resources.own_jobs);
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
