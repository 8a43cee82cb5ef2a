#include "asset/check.h"

#include "asset/face_id.h"

static bool is_index_or_none(uint32_t index, size_t count) {
    return index == NO_INDEX || index < count;
}

static ScreeResult check_channel(const SceneDescription *description, const AssetChannel *channel, size_t animation) {
    REQUIRE(channel->node < description->nodes.count, "animation %zu moves a node that does not exist", animation);
    const uint32_t widths[] = {
        [CHANNEL_TRANSLATION] = 3,
        [CHANNEL_ROTATION] = 4,
        [CHANNEL_SCALE] = 3,
        [CHANNEL_WEIGHTS] = description->nodes.items[channel->node].weight_count,
    };
    REQUIRE(channel->width == widths[channel->path], "animation %zu has values of the wrong width", animation);
    REQUIRE(channel->key_count > 0, "animation %zu has a channel without keys", animation);
    for (uint32_t key = 1; key < channel->key_count; key++)
        REQUIRE(channel->times[key - 1] <= channel->times[key], "animation %zu goes back in time", animation);
    return SCREE_OK;
}

static ScreeResult check_users_of_nodes(const SceneDescription *description) {
    size_t count = description->nodes.count;
    for (size_t i = 0; i < count; i++)
        REQUIRE(is_index_or_none(description->nodes.items[i].parent, i), "node %zu does not come after its parent", i);
    for (size_t i = 0; i < description->skins.count; i++)
        for (uint32_t joint = 0; joint < description->skins.items[i].joint_count; joint++)
            REQUIRE(description->skins.items[i].joints[joint] < count, "skin %zu has a joint that does not exist", i);
    for (size_t i = 0; i < description->animations.count; i++)
        for (uint32_t channel = 0; channel < description->animations.items[i].channel_count; channel++)
            TRY(check_channel(description, &description->animations.items[i].channels[channel], i));
    for (size_t i = 0; i < description->cameras.count; i++)
        REQUIRE(is_index_or_none(description->cameras.items[i].node, count),
                "camera %zu has a node that does not exist", i);
    for (size_t i = 0; i < description->lights.count; i++)
        REQUIRE(is_index_or_none(description->lights.items[i].node, count), "light %zu has a node that does not exist",
                i);
    return SCREE_OK;
}

static ScreeResult check_plain(const PlainMesh *mesh, size_t material_count, size_t index) {
    if (!mesh->triangle_count)
        return SCREE_OK;
    REQUIRE(mesh->positions && mesh->normals, "mesh %zu lacks positions or normals", index);
    REQUIRE(!mesh->joints == !mesh->weights, "mesh %zu has joints or weights without the other", index);
    for (size_t corner = 0; corner < (size_t)mesh->triangle_count * 3; corner++)
        REQUIRE(mesh->indices[corner] < mesh->vertex_count, "mesh %zu uses a vertex that does not exist", index);
    uint64_t covered = 0;
    for (uint32_t i = 0; i < mesh->part_count; i++) {
        REQUIRE(mesh->parts[i].material < material_count, "mesh %zu has a material that does not exist", index);
        REQUIRE(mesh->parts[i].first_triangle == covered, "the parts of mesh %zu are out of order", index);
        covered += mesh->parts[i].triangle_count;
    }
    REQUIRE(covered == mesh->triangle_count, "the parts of mesh %zu do not cover its triangles", index);
    return SCREE_OK;
}

static ScreeResult check_mesh(const AssetMesh *mesh, size_t material_count, size_t index) {
    int exponent = 0;
    REQUIRE(!mesh->level_count || frexp(mesh->grid_step, &exponent) == 0.5,
            "the grid step of mesh %zu is no power of two", index);
    DBox box = mesh->bounds;
    bool has_bounds = box.min.x <= box.max.x && box.min.y <= box.max.y && box.min.z <= box.max.z;
    REQUIRE(has_bounds || (!mesh->level_count && !mesh->plain.triangle_count), "mesh %zu has empty bounds", index);
    return check_plain(&mesh->plain, material_count, index);
}

/* Runs before the members are linked, so none has levels yet. */
static ScreeResult check_members(const ScreeAsset *asset) {
    uint32_t source_count = asset_source_mesh_count(asset), joined = source_count;
    for (size_t i = 0; i < asset->members.count; i++) {
        const AssetMember *member = &asset->members.items[i];
        bool follows = member->joined == joined ? i == 0 || member[-1].mesh < member->mesh : member->joined == ++joined;
        REQUIRE(follows && joined < asset->meshes.count && member->mesh < source_count &&
                    asset->meshes.items[joined].level_count && !asset->meshes.items[member->mesh].level_count,
                "member %zu is out of order, or its meshes are not those of a member", i);
        REQUIRE(!asset_mesh_is_deformed(&asset->meshes.items[member->mesh]) &&
                    !asset_mesh_is_deformed(&asset->meshes.items[joined]),
                "member %zu is skinned or morphed", i);
        DBox bounds = asset->meshes.items[member->mesh].bounds;
        REQUIRE(bounds.min.x <= bounds.max.x && transform_is_invertible(&member->from_joined),
                "member %zu has impossible bounds or axes", i);
    }
    return SCREE_OK;
}

static ScreeResult check_instances(const ScreeAsset *asset, const uint32_t *joint_counts) {
    const SceneDescription *description = &asset->description;
    for (size_t i = 0; i < description->instances.count; i++) {
        const AssetInstance *instance = &description->instances.items[i];
        REQUIRE(instance->mesh < asset_source_mesh_count(asset) &&
                    is_index_or_none(instance->node, description->nodes.count) &&
                    is_index_or_none(instance->skin, description->skins.count),
                "instance %zu has a mesh, node or skin that does not exist", i);
        REQUIRE(instance->skin == NO_INDEX ||
                    description->skins.items[instance->skin].joint_count >= joint_counts[instance->mesh],
                "the skin of instance %zu has too few joints for its mesh", i);
        uint32_t morph_count = asset->meshes.items[instance->mesh].plain.morph_count;
        REQUIRE(!morph_count || instance->node == NO_INDEX ||
                    description->nodes.items[instance->node].weight_count == morph_count,
                "the node of instance %zu lacks a weight for each morph target", i);
    }
    return SCREE_OK;
}

ScreeResult asset_check(const ScreeAsset *asset) {
    TRY(check_users_of_nodes(&asset->description));
    for (size_t i = 0; i < asset->meshes.count; i++) {
        TRY(check_mesh(&asset->meshes.items[i], asset->description.materials.count, i));
        REQUIRE(!asset->has_face_ids || asset->meshes.items[i].source_triangle_count <= FACE_MAX_TRIANGLES,
                "mesh %zu has more triangles than face ids can number", i);
    }
    TRY(check_members(asset));
    TRY(asset_check_hierarchy(asset));

    uint32_t *joint_counts = NULL;
    TRY(ALLOCATE(joint_counts, asset->meshes.count));
    for (size_t i = 0; i < asset->meshes.count; i++)
        joint_counts[i] = plain_mesh_joint_count(&asset->meshes.items[i].plain);
    ScreeResult result = check_instances(asset, joint_counts);
    free(joint_counts);
    return result;
}
