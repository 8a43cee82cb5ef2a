#include "render/drawlist/draws.h"

#include "render/core/view_set.h"
#include "render/gpu_scene/gpu_instances.h"
#include "render/lighting/layout.h"

#include <float.h>
#include <string.h>

/* Far more would keep a GPU busy until the system resets it. */
static const uint64_t MAX_TRIANGLES = 4000000000;

typedef struct Gathering {
    Draws *draws;
    const DrawsRequest *request;
    const ScreeScene *scene;
    CameraDraws *result; /* NULL to find permutations only */
} Gathering;

/* What the parts of one instance share. */
typedef struct DrawnInstance {
    const SceneInstance *instance;
    const SceneMesh *mesh;
    uint32_t slot, candidate, variant, deformation;
    bool is_mirrored, crosses_eye_plane;
} DrawnInstance;

ScreeFrustum draws_world_frustum(ScreeFrustum frustum, DVec3 eye) {
    for (int i = 0; i < 6; i++) {
        float *plane = frustum.planes[i];
        double slack = 8 * FLT_EPSILON * dvec3_length(vec4_load(plane)) * dvec3_length(eye);
        plane[3] = (float)(plane[3] - dvec3_dot(vec4_load(plane), eye) + slack);
    }
    return frustum;
}

static ScreeResult cull(Draws *draws, const DrawsRequest *request) {
    ScreeBoxes boxes = candidates_boxes(request->candidates);
    TRY(ARRAY_RESERVE(draws->visible, boxes.count));
    draws->visible.count = scree_frustum_cull(&request->frustum, &boxes, draws->visible.items);
    return SCREE_OK;
}

/* Appends an instance's morph weights and joint matrices. The instance's transform carries the pose's drift and scale.
 */
static ScreeResult add_deformation(Draws *draws, const Deformation *deformation) {
    size_t joint_rows = 3 * (size_t)deformation->joint_count;
    TRY(ARRAY_RESERVE(draws->rows, draws->rows.count + 1 + deformation->weight_count + joint_rows));
    DrawRow *first = draws->rows.items + draws->rows.count, *row = first + 1;
    for (uint32_t target = 0; deformation->weights && target < deformation->weight_count; target++)
        if (deformation->weights[target] != 0)
            *row++ = (DrawRow){.floats = {(float)target, deformation->weights[target]}};
    *first = (DrawRow){.floats = {(float)(row - first - 1)}};
    if (deformation->joints)
        memcpy(row, deformation->joints, joint_rows * sizeof *row);
    draws->rows.count += (size_t)(row - first) + joint_rows;
    return SCREE_OK;
}

static ScreeResult find_deformation(Draws *draws, DrawnInstance *drawn) {
    TRY(ARRAY_RESERVE(draws->deformation_rows, drawn->candidate + 1));
    while (draws->deformation_rows.count <= drawn->candidate)
        draws->deformation_rows.items[draws->deformation_rows.count++] = NO_INDEX;
    uint32_t *row = &draws->deformation_rows.items[drawn->candidate];
    if (*row == NO_INDEX) {
        *row = (uint32_t)draws->rows.count;
        TRY(add_deformation(draws, drawn->instance->deformation));
    }
    drawn->deformation = *row;
    return SCREE_OK;
}

static Permutation choose_permutation(const DrawsRequest *request, const DrawnInstance *drawn,
                                      const SceneMaterial *material, DrawnFaces faces) {
    ScreeAlphaMode mode = shaded_alpha_mode(material->description.factors.alpha_mode, material->shader);
    bool is_two_sided = request->sides == SCREE_SIDES_AUTO ? material->description.factors.two_sided
                                                           : request->sides == SCREE_SIDES_TWO;
    bool follows_material = faces == FACES_OF_MATERIAL || (faces == FACES_OF_SHEET && mode == SCREE_ALPHA_BLEND);
    ScreeCull hidden = drawn->is_mirrored != (faces == FACES_BACK) ? SCREE_CULL_FRONT : SCREE_CULL_BACK;
    return (Permutation){
        .variant = drawn->variant | (mode == SCREE_ALPHA_MASK ? DRAW_MASKED : 0) |
                   (mode == SCREE_ALPHA_BLEND ? DRAW_BLENDED : 0),
        .cull = is_two_sided && follows_material ? SCREE_CULL_NONE : hidden,
        .shader = material->shader,
        .blends = mode == SCREE_ALPHA_BLEND && !request->all_solid,
    };
}

/* Gives the first of its pair. */
static ScreeResult find_permutation(Draws *draws, Permutation permutation, uint32_t *index) {
    for (*index = 0; *index < draws->permutations.count; *index += 2) {
        const Permutation *known = &draws->permutations.items[*index];
        if (known->variant == permutation.variant && known->cull == permutation.cull &&
            known->shader == permutation.shader)
            return SCREE_OK;
    }
    TRY(ARRAY_RESERVE(draws->permutations, *index + 2));
    draws->permutations.items[draws->permutations.count++] = permutation;
    permutation.variant |= DRAW_INSTANCED;
    draws->permutations.items[draws->permutations.count++] = permutation;
    return SCREE_OK;
}

/* The state part of a sort key: pipeline, then block, then a hash of the part. A collision only prevents a merge. */
static uint32_t state_bits(const MergedDraw *merged) {
    const uint32_t GOLDEN_RATIO = 0x9E3779B9U;
    return merged->permutation / 2 << 26 | (merged->block & 63) << 20 | merged->first_index * GOLDEN_RATIO >> 12;
}

static float part_distance(const Gathering *gathering, const SceneInstance *instance, const PiecePart *part) {
    const Deformation *deformation = instance->deformation;
    DVec3 center = part->center;
    if (deformation && deformation->joints)
        center = dvec3_scale(dvec3_add(deformation->bounds.min, deformation->bounds.max), 0.5);
    DVec3 offset = dvec3_sub(transform_point(&instance->transform, center), gathering->request->eye);
    return (float)(gathering->request->has_lens ? dvec3_length(offset)
                                                : dvec3_dot(offset, gathering->request->forward));
}

/* Distance along the view axis to the nearest or farthest corner of a candidate's box. */
static double corner_distance(const DrawsRequest *request, uint32_t candidate, bool farthest) {
    double forward[3], corner[3];
    dvec3_store(forward, request->forward);
    for (int axis = 0; axis < 3; axis++)
        corner[axis] = request->candidates->corners[(forward[axis] < 0) != farthest][axis].items[candidate];
    return dvec3_dot(dvec3_sub(dvec3_load(corner), request->eye), request->forward);
}

static void include_blended(const Gathering *gathering, uint32_t candidate) {
    const double MAX_DISTANCE_RATIO = 16; /* limits the cascades that a box around the eye needs */
    const DrawsRequest *request = gathering->request;
    CameraDraws *result = gathering->result;
    double corners[2][3];
    for (int corner = 0; corner < 2; corner++)
        for (int axis = 0; axis < 3; axis++)
            corners[corner][axis] = request->candidates->corners[corner][axis].items[candidate];
    DBox box = {dvec3_load(corners[0]), dvec3_load(corners[1])};
    result->blended_bounds = dbox_union(result->blended_bounds, box);
    Interval distances = request->has_lens ? dbox_distances(box, request->eye)
                                           : (Interval){corner_distance(request, candidate, false),
                                                        corner_distance(request, candidate, true)};
    double far = distances.max, near = MAX(distances.min, far / MAX_DISTANCE_RATIO);
    result->blended_near = far > 0 ? MIN(result->blended_near, near) : result->blended_near;
    result->blended_far = MAX(result->blended_far, far);
}

static ScreeResult add_part(const Gathering *gathering, const DrawnInstance *drawn, const Piece *piece,
                            const PiecePart *part) {
    Draws *draws = gathering->draws;
    uint32_t material = scene_mesh_material(gathering->scene, drawn->mesh, part->material);
    Permutation permutation =
        choose_permutation(gathering->request, drawn, scene_material(gathering->scene, material), part->faces);
    uint32_t flags = (drawn->is_mirrored ? ITEM_MIRRORED : 0) | (drawn->crosses_eye_plane ? ITEM_CROSSES_EYE_PLANE : 0);
    UnsortedDraw draw = {
        .merged = {.block = piece->place.block, .first_index = part->first_index, .index_count = part->index_count},
        .item = {drawn->slot, material | flags, piece->place.words.first, drawn->deformation},
    };
    TRY(find_permutation(draws, permutation, &draw.merged.permutation));
    if (!gathering->result)
        return SCREE_OK;
    if (permutation.blends)
        include_blended(gathering, drawn->candidate);
    float distance = part_distance(gathering, drawn->instance, part);
    uint64_t key = permutation.blends ? scree_sort_key_blended(distance, drawn->slot)
                                      : scree_sort_key_opaque(distance, state_bits(&draw.merged));
    gathering->result->triangles += part->index_count / 3;
    TRY(ARRAY_PUSH(draws->order, (ScreeSortItem){key, draws->unsorted.count}));
    return ARRAY_PUSH(draws->unsorted, draw);
}

static ScreeResult add_instance(const Gathering *gathering, uint32_t candidate) {
    uint32_t slot = gathering->request->candidates->instances.items[candidate];
    const SceneInstance *instance = scene_instance(gathering->scene, slot);
    const Deformation *deformation = instance->deformation;
    DrawnInstance drawn = {instance,
                           scene_mesh(gathering->scene, instance->mesh),
                           slot,
                           candidate,
                           .is_mirrored =
                               instance_is_mirrored(instance, scene_mesh(gathering->scene, instance->mesh)->shape),
                           .crosses_eye_plane = !gathering->request->is_orthographic &&
                                                corner_distance(gathering->request, candidate, false) <= 0};
    if (deformation) {
        drawn.variant = (deformation->joints ? DRAW_SKINNED : 0) | (deformation->weights ? DRAW_MORPHED : 0);
        drawn.is_mirrored ^= deformation->is_mirrored;
        if (gathering->result)
            TRY(find_deformation(gathering->draws, &drawn));
    }
    const MeshGeometry *geometry = &gathering->request->geometry->meshes.items[drawn.mesh->shape_slot];
    bool with_leaves = candidates_draw_leaves(gathering->request->candidates, drawn.mesh);
    if (gathering->result)
        gathering->result->instances +=
            with_leaves || !drawn.mesh->shape->level_count || asset_mesh_repeats_plain(drawn.mesh->shape);
    for (uint32_t i = 0; i < (with_leaves ? geometry->piece_count : 1); i++, drawn.variant = 0)
        for (size_t part = 0; part < geometry->pieces[i].parts.count; part++)
            TRY(add_part(gathering, &drawn, &geometry->pieces[i], &geometry->pieces[i].parts.items[part]));
    return SCREE_OK;
}

static bool can_merge(const MergedDraw *a, const MergedDraw *b) {
    return a->permutation == b->permutation && a->block == b->block && a->first_index == b->first_index;
}

/* Gives draws of several items their instanced permutation. Among opaque neighbours that had one permutation, those go
 * after the single draws, so that the pipeline changes once. Casters are always instanced, as the GPU picks their
 * items. So is a long list, where a push for each draw would nearly double the time of recording. */
static void choose_instancing(Draws *draws, size_t first, bool is_for_shadows) {
    const size_t MAX_PUSHED_DRAWS = 1024;
    bool are_all_instanced = is_for_shadows || draws->merged_draws.count - first > MAX_PUSHED_DRAWS;
    MergedDraw *merged = draws->merged_draws.items;
    UnsortedDraw *postponed = draws->unsorted.items; /* which has served its purpose */
    for (size_t end = first; first < draws->merged_draws.count; first = end) {
        uint32_t single = merged[first].permutation;
        Permutation *pair = &draws->permutations.items[single];
        size_t kept = first, postponed_count = 0;
        for (; end < draws->merged_draws.count && merged[end].permutation == single; end++) {
            MergedDraw draw = merged[end];
            bool is_instanced = draw.item_count > 1 || are_all_instanced;
            draw.permutation += is_instanced;
            pair[is_instanced].is_used = true;
            *(is_instanced && !pair->blends ? &postponed[postponed_count++].merged : &merged[kept++]) = draw;
        }
        for (size_t i = 0; i < postponed_count; i++)
            merged[kept++] = postponed[i].merged;
    }
}

static ScreeResult sort_and_merge(Draws *draws, CameraDraws *out) {
    size_t count = draws->unsorted.count;
    out->opaque.first = out->blended.first = (uint32_t)draws->merged_draws.count;
    if (!count)
        return SCREE_OK;
    TRY(ARRAY_RESERVE(draws->order, 2 * count));
    TRY(ARRAY_RESERVE(draws->rows, draws->rows.count + count));
    TRY(ARRAY_RESERVE(draws->merged_draws, draws->merged_draws.count + count));
    scree_sort_items(draws->order.items, draws->order.items + count, (uint32_t)count);
    MergedDraw *merged = NULL;
    for (size_t i = 0; i < count; i++) {
        const UnsortedDraw *draw = &draws->unsorted.items[draws->order.items[i].value];
        if (!merged || !can_merge(merged, &draw->merged)) {
            merged = &draws->merged_draws.items[draws->merged_draws.count++];
            *merged = draw->merged;
            merged->first_row = (uint32_t)draws->rows.count;
            (draws->permutations.items[merged->permutation].blends ? &out->blended : &out->opaque)->count++;
        }
        merged->item_count++;
        draws->rows.items[draws->rows.count++].item = draw->item;
    }
    out->blended.first = out->opaque.first + out->opaque.count;
    return SCREE_OK;
}

void draws_clear(Draws *draws) {
    draws->permutations.count = draws->merged_draws.count = draws->rows.count = 0;
    draws->deformation_rows.count = draws->triangles = 0;
}

ScreeResult draws_list_permutations(Draws *draws, const DrawsRequest *request) {
    Gathering gathering = {draws, request, request->geometry->scene, NULL};
    for (uint32_t candidate = 0; candidate < request->candidates->instances.count; candidate++)
        TRY(add_instance(&gathering, candidate));
    return SCREE_OK;
}

ScreeResult draws_add_view(Draws *draws, const DrawsRequest *request, CameraDraws *out) {
    *out = (CameraDraws){.blended_bounds = dbox_empty(), .blended_near = HUGE_VAL};
    Gathering gathering = {draws, request, request->geometry->scene, out};
    TRY(cull(draws, request));
    draws->unsorted.count = draws->order.count = 0;
    for (size_t i = 0; i < draws->visible.count; i++)
        TRY(add_instance(&gathering, draws->visible.items[i]));
    draws->triangles += out->triangles;
    if (draws->triangles > (request->is_for_shadows ? MAX_CASCADES : 1) * MAX_TRIANGLES)
        return FAIL(SCREE_ERROR_LIMIT,
                    "the view has %.1f billion triangles for the draw list, which has no levels of detail and draws at "
                    "most %.0f billion",
                    (double)draws->triangles / 1e9, (double)MAX_TRIANGLES / 1e9);
    TRY(sort_and_merge(draws, out));
    choose_instancing(draws, out->opaque.first, request->is_for_shadows);
    return SCREE_OK;
}

void draws_upload(Draws *draws, PassBuilder *builder) {
    uint64_t size_bytes = draws->rows.count * sizeof(DrawRow);
    draws->buffer.name = "draw items";
    draws->buffer.usage = SCREE_BUFFER_STORAGE;
    if (!pass_check(builder, gpu_buffer_reserve(&draws->buffer, builder->device, size_bytes)))
        return;
    draws->resource = gpu_buffer_import(&draws->buffer, builder->graph);
    transfers_upload(transfers_begin(builder, "upload draws"), &draws->resource, 0, draws->rows.items, size_bytes);
}

void draws_free(Draws *draws, ScreeDevice *device) {
    gpu_buffer_free(&draws->buffer, device);
    free(draws->permutations.items);
    free(draws->merged_draws.items);
    free(draws->rows.items);
    free(draws->deformation_rows.items);
    free(draws->visible.items);
    free(draws->unsorted.items);
    free(draws->order.items);
}
