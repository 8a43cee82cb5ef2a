#include "cook/joins.h"

#include "cook/bounds.h"
#include "cook/seams.h"
#include "cook/spatial.h"

#include <float.h>
#include <string.h>

/* A tile is not joined if floats would round its vertices by more than this share of a short edge, and by more than
 * this many times their present rounding. */
#define MAX_ROUNDING_EDGES 0.03125
#define MAX_ROUNDING_GROWTH 8.0

/* Where a tile goes in its joined mesh. */
typedef struct MemberSlot {
    uint32_t next;   /* the next tile that seams connect it with, or NO_INDEX */
    uint32_t joined; /* or NO_INDEX */
    ScreeTransform to_joined, from_joined;
    DVec3 origin; /* its own mesh's */
    uint32_t first_piece;
    uint32_t member;
} MemberSlot;

typedef struct Joiner {
    Cook *cook;
    BodyList *bodies;
    ScreeAsset *asset;
    Arena arena;
    Array(Tile) tiles;
    MemberSlot *slots; /* per tile */
    Seams seams;
} Joiner;

/* Finds for each node the nearest animated one among itself and its ancestors, or NO_INDEX. */
static void find_animated_nodes(const SceneDescription *description, uint32_t *animated_nodes) {
    for (uint32_t node = 0; node < description->nodes.count; node++)
        animated_nodes[node] = NO_INDEX;
    for (size_t i = 0; i < description->animations.count; i++) {
        const AssetAnimation *animation = &description->animations.items[i];
        for (uint32_t c = 0; c < animation->channel_count; c++)
            animated_nodes[animation->channels[c].node] = animation->channels[c].node;
    }
    for (uint32_t node = 0; node < description->nodes.count; node++)
        if (animated_nodes[node] == NO_INDEX && description->nodes.items[node].parent != NO_INDEX)
            animated_nodes[node] = animated_nodes[description->nodes.items[node].parent];
}

static ScreeResult list_tiles(Joiner *joiner, const SceneDescription *description) {
    uint32_t *only = NULL, *uses = NULL,
             *animated_nodes = NULL; /* per mesh, an instance and their count; and per node */
    ScreeTransform *worlds = NULL;
    TRY(ARENA_ALLOCATE(&joiner->arena, only, joiner->bodies->count));
    TRY(ARENA_ALLOCATE(&joiner->arena, uses, joiner->bodies->count));
    TRY(ARENA_ALLOCATE(&joiner->arena, animated_nodes, description->nodes.count));
    TRY(ARENA_ALLOCATE(&joiner->arena, worlds, description->nodes.count));
    find_animated_nodes(description, animated_nodes);
    description_world_transforms(description->nodes.items, description->nodes.count, worlds);
    for (uint32_t i = 0; i < description->instances.count; i++) {
        only[description->instances.items[i].mesh] = i;
        uses[description->instances.items[i].mesh]++;
    }
    for (uint32_t mesh = 0; mesh < joiner->bodies->count; mesh++) {
        const Body *body = &joiner->bodies->items[mesh];
        if (uses[mesh] != 1 || !body->triangle_count || body->deformed)
            continue;
        const AssetInstance *instance = &description->instances.items[only[mesh]];
        Tile tile = {.body = body,
                     .mesh = mesh,
                     .to_world = description_instance_world(instance, worlds),
                     .animated_node = instance->node == NO_INDEX ? NO_INDEX : animated_nodes[instance->node]};
        if (transform_is_invertible(&tile.to_world))
            TRY(ARRAY_PUSH(joiner->tiles, tile));
    }
    return SCREE_OK;
}

/* From the coordinates of one tile to those of another. It is exact where their axes are the same. */
static ScreeTransform transform_between(const Tile *from, const Tile *to, bool *same_axes) {
    ScreeTransform inverse = transform_invert(&to->to_world), between = transform_multiply(&inverse, &from->to_world);
    *same_axes = true;
    for (int i = 0; i < 9; i++)
        *same_axes &= from->to_world.rows[i / 3][i % 3] == to->to_world.rows[i / 3][i % 3];
    double shift[3];
    dvec3_store(shift, transform_vector(&inverse, dvec3_sub(transform_column(&from->to_world, 3),
                                                            transform_column(&to->to_world, 3))));
    return *same_axes ? scree_transform_compose(shift, NULL, NULL) : between;
}

static double reach_from(DBox box, DVec3 origin) {
    return fmax(dvec3_length(dvec3_sub(box.min, origin)), dvec3_length(dvec3_sub(box.max, origin)));
}

static bool keeps_precision(const Tile *tile, const MemberSlot *slot, DVec3 origin) {
    double reach = reach_from(tile_bounds(tile), transform_point(&slot->from_joined, origin));
    return reach * FLT_EPSILON <= MAX_ROUNDING_EDGES * tile->body->survey.short_edge ||
           reach <= MAX_ROUNDING_GROWTH * reach_from(tile_bounds(tile), slot->origin);
}

/* Takes the origin of the median tile. If all tiles share one origin, their positions then lose no bits. */
static ScreeResult choose_origin(Joiner *joiner, uint32_t first, DVec3 *origin) {
    const MemberSlot *slots = joiner->slots;
    uint32_t count = 0;
    for (uint32_t i = first; i != NO_INDEX; i = slots[i].next)
        count++;
    SpatialPoint *origins = NULL;
    TRY(ARENA_ALLOCATE(&joiner->arena, origins, count));
    for (uint32_t i = first, at = 0; i != NO_INDEX; i = slots[i].next)
        origins[at++] = (SpatialPoint){
            dvec3_narrow(dvec3_sub(transform_point(&slots[i].to_joined, slots[i].origin), slots[first].origin)), i};
    spatial_divide(origins, count, count / 2);
    *origin = transform_point(&slots[origins[count / 2].id].to_joined, slots[origins[count / 2].id].origin);
    return SCREE_OK;
}

/* Gives slots to the connected tiles that can be joined, and counts their triangles. */
static ScreeResult choose_members(Joiner *joiner, uint32_t first, Body *joined, uint32_t *member_count) {
    const Tile *tiles = joiner->tiles.items;
    for (uint32_t i = first; i != NO_INDEX; i = joiner->slots[i].next) {
        MemberSlot *slot = &joiner->slots[i];
        bool same_axes = false;
        slot->to_joined = transform_between(&tiles[i], &tiles[first], &same_axes);
        slot->from_joined = transform_between(&tiles[first], &tiles[i], &same_axes);
        slot->origin = tiles[i].body->origin;
        /* The draw list can only shift and scale a plain part onto the grid. */
        bool fits = same_axes || (!joiner->asset->meshes.items[tiles[i].mesh].plain.triangle_count &&
                                  transform_is_invertible(&slot->from_joined));
        slot->joined = fits ? (uint32_t)joiner->bodies->count : NO_INDEX;
    }
    TRY(choose_origin(joiner, first, &joined->origin));
    for (uint32_t i = first; i != NO_INDEX; i = joiner->slots[i].next) {
        MemberSlot *slot = &joiner->slots[i];
        uint32_t count = tiles[i].body->triangle_count;
        if (slot->joined == NO_INDEX || !keeps_precision(&tiles[i], slot, joined->origin) ||
            count > BODY_MAX_TRIANGLES - joined->triangle_count) {
            slot->joined = NO_INDEX;
            continue;
        }
        joined->triangle_count += count;
        ++*member_count;
    }
    return SCREE_OK;
}

static Vec3 joined_position(const MemberSlot *slot, DVec3 origin, Vec3 position) {
    DVec3 shift = dvec3_sub(transform_point(&slot->to_joined, slot->origin), origin);
    return dvec3_narrow(dvec3_add(shift, transform_vector(&slot->to_joined, vec3_widen(position))));
}

/* Welds seams: a vertex on one takes the position of the lowest-numbered point that it matches. */
static ScreeResult move_positions(const Joiner *joiner, uint32_t tile, uint32_t piece, PlainMesh *mesh) {
    DVec3 origin = joiner->bodies->items[joiner->slots[tile].joined].origin;
    Welds welds = {0};
    ScreeResult result = seams_load_welds(&joiner->seams, tile, piece, &welds);
    for (Vec3 *position = mesh->positions; position < mesh->positions + mesh->vertex_count; position++) {
        const Weld *weld = welds_find(&welds, *position);
        *position =
            joined_position(&joiner->slots[weld ? weld->tile : tile], origin, weld ? weld->position : *position);
    }
    free(welds.items);
    mesh->origin = origin;
    return result;
}

static void turn_directions(const MemberSlot *slot, bool is_mirrored, PlainMesh *mesh) {
    for (uint32_t v = 0; mesh->normals && v < mesh->vertex_count; v++)
        mesh->normals[v] =
            dvec3_narrow(dvec3_normalize(transform_covector(&slot->from_joined, vec3_widen(mesh->normals[v]))));
    for (uint32_t v = 0; mesh->tangents && v < mesh->vertex_count; v++) {
        float *own = mesh->tangents[v];
        Vec3 tangent =
            dvec3_narrow(dvec3_normalize(transform_vector(&slot->to_joined, (DVec3){own[0], own[1], own[2]})));
        memcpy(own, (float[]){tangent.x, tangent.y, tangent.z, is_mirrored ? -own[3] : own[3]}, sizeof *mesh->tangents);
    }
}

/* Keeps the front faces of a mirrored tile in front. */
static ScreeResult reverse_triangles(bool has_face_ids, PlainMesh *mesh) {
    if (has_face_ids)
        TRY(check_corner_orders(mesh->source_triangle_count));
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        uint32_t first = mesh->indices[3 * t];
        mesh->indices[3 * t] = mesh->indices[3 * t + 2];
        mesh->indices[3 * t + 2] = first;
        if (has_face_ids)
            mesh->face_ids[t] = face_reversed(mesh->face_ids[t], 2);
        if (mesh->back_face_ids)
            mesh->back_face_ids[t] = face_reversed(mesh->back_face_ids[t], 2);
    }
    return SCREE_OK;
}

/* Gives a member's piece the vertex arrays that only other members have. */
static ScreeResult add_attributes(const BodySurvey *joined, PlainMesh *mesh) {
    if (joined->has_normals && !mesh->normals)
        TRY(ALLOCATE(mesh->normals, mesh->vertex_count));
    if (joined->has_tangents && !mesh->tangents)
        TRY(ALLOCATE(mesh->tangents, mesh->vertex_count));
    for (uint32_t set = 0; set < CLUSTER_UV_SETS; set++)
        if (joined->has_uvs[set] && !mesh->uvs[set])
            TRY(ALLOCATE(mesh->uvs[set], mesh->vertex_count));
    if (joined->has_colors && !mesh->colors) {
        TRY(ALLOCATE(mesh->colors, mesh->vertex_count));
        memset(mesh->colors, UINT8_MAX, mesh->vertex_count * sizeof *mesh->colors);
    }
    return SCREE_OK;
}

typedef struct Move {
    const Joiner *joiner;
    uint32_t tile;
} Move;

static ScreeResult move_piece(const Joiner *joiner, uint32_t tile, uint32_t piece, PlainMesh *mesh) {
    const MemberSlot *slot = &joiner->slots[tile];
    Spill *spill = joiner->cook->scratch;
    uint32_t member = joiner->tiles.items[tile].mesh;
    Body *from = &joiner->bodies->items[member], *to = &joiner->bodies->items[slot->joined];
    TRY(body_load_piece(spill, from, piece, mesh));
    spill_drop(spill, &from->pieces.items[piece].blob);
    TRY(move_positions(joiner, tile, piece, mesh));
    bool is_mirrored = transform_determinant(&slot->to_joined) < 0;
    turn_directions(slot, is_mirrored, mesh);
    if (is_mirrored)
        TRY(reverse_triangles(joiner->cook->desc.face_ids, mesh));
    TRY(add_attributes(&to->survey, mesh));
    for (MeshPart *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        FaceState face_state = face_state_of_key(from->face_states, part->material);
        face_state.member = member;
        part->material = key_of_face_state(to->face_states, face_state);
    }
    TRY(chunk_put(spill, mesh, &to->pieces.items[slot->first_piece + piece]));
    return cook_advance(joiner->cook, 0);
}

static ScreeResult move_piece_job(void *user, uint32_t piece, uint32_t lane) {
    (void)lane;
    const Move *move = user;
    PlainMesh mesh;
    ScreeResult result = move_piece(move->joiner, move->tile, piece, &mesh);
    plain_mesh_free(&mesh);
    return result;
}

static ScreeResult move_member(void *user, uint32_t tile, uint32_t lane) {
    (void)lane;
    const Joiner *joiner = user;
    const MemberSlot *slot = &joiner->slots[tile];
    if (slot->joined == NO_INDEX)
        return SCREE_OK;
    Body *from = &joiner->bodies->items[joiner->tiles.items[tile].mesh];
    TRY(jobs_for(joiner->cook->jobs, (uint32_t)from->pieces.count, move_piece_job, &(Move){joiner, tile}));
    Box box = box_empty();
    for (size_t i = 0; i < from->pieces.count; i++)
        box = box_union(box, chunk_box(&joiner->bodies->items[slot->joined].pieces.items[slot->first_piece + i]));
    AssetMember *member = &joiner->asset->members.items[slot->member];
    memcpy(member->low, &box.low, sizeof member->low);
    memcpy(member->high, &box.high, sizeof member->high);
    body_free(joiner->cook->scratch, from);
    return SCREE_OK;
}

static ScreeResult add_member(Joiner *joiner, uint32_t tile, Body *joined) {
    ScreeAsset *asset = joiner->asset;
    MemberSlot *slot = &joiner->slots[tile];
    uint32_t mesh = joiner->tiles.items[tile].mesh;
    const Body *member = &joiner->bodies->items[mesh];
    slot->member = (uint32_t)asset->members.count;
    slot->first_piece = (uint32_t)joined->pieces.count;
    asset->meshes.items[mesh].bounds = tile_bounds(&joiner->tiles.items[tile]);
    TRY(ARRAY_PUSH(asset->members,
                   (AssetMember){.mesh = mesh, .joined = slot->joined, .from_joined = slot->from_joined}));
    for (size_t i = 0; i < member->pieces.count; i++)
        TRY(ARRAY_PUSH(joined->pieces, (MeshChunk){0}));
    for (size_t i = 0; i < member->used.count; i++) {
        FaceState face_state = member->used.items[i];
        face_state.member = mesh;
        TRY(ARRAY_PUSH(joined->face_states, face_state));
    }
    joined->survey.has_normals |= member->survey.has_normals;
    joined->survey.has_tangents |= member->survey.has_tangents;
    joined->survey.has_colors |= member->survey.has_colors;
    for (uint32_t set = 0; set < CLUSTER_UV_SETS; set++)
        joined->survey.has_uvs[set] |= member->survey.has_uvs[set];
    return SCREE_OK;
}

/* Sets up a joined mesh with an empty chunk for each piece of its members. move_member fills them. */
static ScreeResult prepare_join(Joiner *joiner, uint32_t first) {
    Body joined = {0};
    uint32_t member_count = 0;
    TRY(choose_members(joiner, first, &joined, &member_count));
    if (member_count < 2) {
        for (uint32_t i = first; i != NO_INDEX; i = joiner->slots[i].next)
            joiner->slots[i].joined = NO_INDEX;
        return SCREE_OK;
    }
    TRY(ARRAY_PUSH(joiner->asset->meshes, (AssetMesh){.grid_step = 1, .bounds = dbox_empty()}));
    Body *body = &joiner->bodies->items[joiner->bodies->count++];
    *body = joined;
    for (uint32_t i = first; i != NO_INDEX; i = joiner->slots[i].next)
        if (joiner->slots[i].joined != NO_INDEX)
            TRY(add_member(joiner, i, body));
    face_states_sort(&body->face_states);
    for (size_t i = 0; i < body->face_states.count; i++)
        TRY(ARRAY_PUSH(body->used, body->face_states.items[i]));
    return SCREE_OK;
}

static ScreeResult join(Joiner *joiner, const SceneDescription *description) {
    TRY(ARRAY_RESERVE(*joiner->bodies, joiner->bodies->count + joiner->bodies->count / 2)); /* tiles point into it */
    TRY(list_tiles(joiner, description));
    uint32_t count = (uint32_t)joiner->tiles.count;
    if (count < 2)
        return SCREE_OK;
    TRY(seams_find(joiner->cook, joiner->tiles.items, count, &joiner->seams));
    TRY(ARENA_ALLOCATE(&joiner->arena, joiner->slots, count));
    MemberSlot *slots = joiner->slots;
    for (uint32_t i = 0; i < count; i++)
        slots[i] = (MemberSlot){.next = NO_INDEX, .joined = NO_INDEX};
    for (uint32_t i = count; i-- > 0;) {
        uint32_t lowest = joiner->tiles.items[i].lowest;
        if (lowest != i) {
            slots[i].next = slots[lowest].next;
            slots[lowest].next = i;
        }
    }
    for (uint32_t i = 0; i < count; i++)
        if (joiner->tiles.items[i].lowest == i && slots[i].next != NO_INDEX)
            TRY(prepare_join(joiner, i));
    return jobs_for(joiner->cook->jobs, count, move_member, joiner);
}

ScreeResult joins_make(Cook *cook, const SceneDescription *description, BodyList *bodies, ScreeAsset *asset) {
    Joiner joiner = {.cook = cook, .bodies = bodies, .asset = asset};
    ScreeResult result = join(&joiner, description);
    seams_free(&joiner.seams);
    free(joiner.tiles.items);
    arena_free(&joiner.arena);
    return result;
}
