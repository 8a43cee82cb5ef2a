#include "worm.h"

#include "asset/asset.h"
#include "support/posing.h"
#include "support/shapes.h"

#include <scree/animation.h>

static double joint_x(uint32_t joint) {
    return -2 + 4.0 * joint / (WORM_JOINTS - 1);
}

static void add_influences(PlainMesh *mesh, uint32_t vertex) {
    float sum = 0, *weights = mesh->weights[vertex];
    for (uint32_t joint = 0; joint < WORM_JOINTS; joint++) {
        double nearness = fmax(1 - fabs(mesh->origin.x + mesh->positions[vertex].x - joint_x(joint)) / 2.1, 0);
        mesh->joints[vertex][joint] = (uint16_t)joint;
        sum += weights[joint] = (float)(nearness * nearness);
    }
    for (uint32_t joint = 0; joint < WORM_JOINTS; joint++)
        weights[joint] /= sum;
}

static void add_displacements(PlainMesh *mesh, uint32_t vertex) {
    Vec3 at = dvec3_narrow(dvec3_add(mesh->origin, vec3_widen(mesh->positions[vertex])));
    mesh->morphs[0].positions[vertex] = (Vec3){0, 0.2F * sinf(2 * at.x), 0};
    float share = fmaxf(at.x - 1, 0);
    mesh->morphs[2].positions[vertex] = (Vec3){0, 0.3F * share * at.y, 0.5F * share * share};
    mesh->morphs[2].normals[vertex] = (Vec3){0.2F * share, -0.3F * share, 0};
    mesh->morphs[2].tangents[vertex] = (Vec3){0, 0.4F * share, -0.5F * share};
}

static void rig_mesh(PlainMesh *mesh) {
    size_t count = mesh->vertex_count;
    mesh->joints = memory_allocate(count, sizeof *mesh->joints);
    mesh->weights = memory_allocate(count, sizeof *mesh->weights);
    mesh->morph_count = WORM_MORPHS;
    mesh->morphs = memory_allocate(WORM_MORPHS, sizeof *mesh->morphs);
    mesh->morphs[0].positions = memory_allocate(count, sizeof *mesh->morphs[0].positions);
    mesh->morphs[2].positions = memory_allocate(count, sizeof *mesh->morphs[2].positions);
    mesh->morphs[2].normals = memory_allocate(count, sizeof *mesh->morphs[2].normals);
    mesh->morphs[2].tangents = memory_allocate(count, sizeof *mesh->morphs[2].tangents);
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        add_influences(mesh, vertex);
        add_displacements(mesh, vertex);
    }
}

static void add_nodes(SceneDescription *description) {
    static const uint32_t JOINTS[WORM_JOINTS] = {0, 1, 2, 3};
    static const float WEIGHTS[WORM_MORPHS] = {0};
    ScreeTransform *inverse_binds = arena_allocate(&description->arena, WORM_JOINTS, sizeof *inverse_binds);
    for (uint32_t i = 0; i < WORM_NODES; i++) {
        AssetSceneNode node = {NO_INDEX, .rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
        if (i < WORM_JOINTS)
            inverse_binds[i] = placed_at(-(node.translation[0] = joint_x(i)), 0, 0, 1);
        else
            node.weight_count = WORM_MORPHS, node.weights = WEIGHTS;
        assert_ok(ARRAY_PUSH(description->nodes, node));
    }
    assert_ok(ARRAY_PUSH(description->skins, (AssetSkin){WORM_JOINTS, JOINTS, inverse_binds}));
    description->instances.items->node = WORM_JOINTS;
    description->instances.items->skin = 0;
    assert_ok(ARRAY_PUSH(description->instances, (AssetInstance){placed_at(0, 0, 0, 1), 0, WORM_JOINTS + 1, NO_INDEX}));
}

Card worm_make(uint32_t cells) {
    Shape shape = shape_sphere(cells, 0.1F);
    Vec3 *normals = test_calloc(shape.vertex_count, sizeof *normals);
    float (*uvs)[2] = test_calloc(shape.vertex_count, sizeof *uvs);
    for (uint32_t i = 0; i < shape.vertex_count; i++) {
        normals[i] = vec3_normalize(shape.positions[i]);
        uvs[i][0] = shape.positions[i].x, uvs[i][1] = shape.positions[i].y;
        shape.positions[i].x *= 2;
    }
    ScreeMeshDesc desc = shape_desc(&shape);
    desc.normals = &normals->x;
    desc.uvs[0] = *uvs;
    Card card;
    assert_ok(source_from_mesh(&desc, NULL, NULL, &card.source));
    card.material = card.source.description.materials.items;
    card.mesh = card.source.meshes.items;
    card_set_tangent(&card, (const float[]){0.6F, 0.8F, 0, 1});
    rig_mesh(card.mesh);
    add_nodes(&card.source.description);
    test_free(normals);
    test_free(uvs);
    shape_free(&shape);
    return card;
}

WormPose worm_random_pose(Random *random, double wildness, bool is_mirrored) {
    WormPose pose;
    DVec3 away = random_point(random, 30 * wildness * wildness);
    for (uint32_t node = 0; node < WORM_NODES; node++) {
        DVec3 home = node < WORM_JOINTS ? (DVec3){joint_x(node), 0, 0} : (DVec3){0, -3, 0};
        DVec3 at = dvec3_add(home, dvec3_add(away, random_point(random, 6 * wildness * wildness)));
        dvec3_store(pose.translations[node], at);
        double half_angle = random_between(random, 0.5, 1) * (0.1 + wildness);
        dvec3_store(pose.rotations[node], dvec3_scale(dvec3_normalize(random_point(random, 1)), sin(half_angle)));
        pose.rotations[node][3] = cos(half_angle);
        for (int axis = 0; axis < 3; axis++)
            pose.scales[node][axis] = exp(random_between(random, -wildness, wildness));
        pose.scales[node][2] *= is_mirrored ? -1 : 1;
    }
    for (uint32_t i = 0; i < 2 * WORM_MORPHS; i++)
        pose.weights[i / WORM_MORPHS][i % WORM_MORPHS] =
            random_below(random, 4) ? (float)(random_between(random, -1, 1) * (0.7 + 5 * wildness)) : 0;
    return pose;
}

void worm_set_pose(ScreeScene *scene, ScreeModel model, const WormPose *pose) {
    ScreeJointEdit edits[WORM_NODES];
    for (uint32_t node = 0; node < WORM_NODES; node++)
        edits[node] = (ScreeJointEdit){.joint = node,
                                       .translation = pose->translations[node],
                                       .rotation = pose->rotations[node],
                                       .scale = pose->scales[node],
                                       .morph_weights = node < WORM_JOINTS ? NULL : pose->weights[node - WORM_JOINTS],
                                       .morph_count = node < WORM_JOINTS ? 0 : WORM_MORPHS};
    assert_ok(scree_model_set_joints(scene, model, edits, WORM_NODES));
}

Vec3 *worm_vertices(const ScreeAsset *asset, const WormPose *pose, uint32_t instance) {
    Posing posing;
    assert_ok(posing_create(&asset->description, NULL, 0, &posing));
    for (uint32_t node = 0; node < WORM_NODES; node++) {
        memcpy(posing.nodes[node].translation, pose->translations[node], sizeof pose->translations[node]);
        memcpy(posing.nodes[node].rotation, pose->rotations[node], sizeof pose->rotations[node]);
        memcpy(posing.nodes[node].scale, pose->scales[node], sizeof pose->scales[node]);
        for (uint32_t target = 0; node >= WORM_JOINTS && target < WORM_MORPHS; target++)
            posing.weights[node][target] = pose->weights[node - WORM_JOINTS][target];
    }
    posing_update(&posing);
    const PlainMesh *mesh = &asset->meshes.items->plain;
    Vec3 *vertices = test_calloc(mesh->vertex_count, sizeof *vertices);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        vertices[i] =
            dvec3_narrow(posing_vertex(&posing, &asset->description.instances.items[instance], mesh, i, NULL));
    posing_free(&posing);
    return vertices;
}
