/* Cuts of skinned and morphed meshes are posed from the words of their clusters, and compared with the posed source. */
#include "asset/face_id.h"
#include "cook/cooked.h"
#include "cook/scan.h"
#include "import/cleanup.h"
#include "support/posing.h"

#include <stdio.h>

enum {
    WORM_JOINTS = 6,
    SAMPLES = 150,
};

/* ---- Sources ---- */

static Source source_of(const Shape *shape) {
    ScreeMeshDesc desc = shape_desc(shape);
    Source source;
    assert_ok(source_from_mesh(&desc, NULL, NULL, &source));
    return source;
}

/* Node i is joint i, at y = i * spacing. The last node has the instance. */
static void add_rig(Source *source, uint32_t joint_count, double spacing, uint32_t target_count) {
    SceneDescription *description = &source->description;
    PlainMesh *mesh = source->meshes.items;
    uint32_t *joints = NULL;
    ScreeTransform *inverse_binds = NULL;
    float *weights = NULL;
    assert_ok(ARENA_ALLOCATE(&description->arena, joints, joint_count));
    assert_ok(ARENA_ALLOCATE(&description->arena, inverse_binds, joint_count));
    assert_ok(ARENA_ALLOCATE(&description->arena, weights, target_count));
    AssetSceneNode node = {.parent = NO_INDEX, .rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}}, joint = node;
    for (uint32_t i = 0; i < joint_count; i++) {
        assert_ok(ARRAY_PUSH(description->nodes, joint));
        joint.parent = joints[i] = i;
        joint.translation[1] = spacing;
        inverse_binds[i] = scree_transform_compose((double[]){0, -spacing * i, 0}, NULL, NULL);
    }
    node.weight_count = mesh->morph_count = target_count;
    node.weights = weights;
    assert_ok(ARRAY_PUSH(description->nodes, node));
    description->instances.items->node = joint_count;
    if (joint_count) {
        assert_ok(ARRAY_PUSH(description->skins, (AssetSkin){joint_count, joints, inverse_binds}));
        description->instances.items->skin = 0;
        assert_ok(ALLOCATE(mesh->joints, mesh->vertex_count));
        assert_ok(ALLOCATE(mesh->weights, mesh->vertex_count));
    }
    assert_ok(ALLOCATE(mesh->morphs, target_count));
    for (uint32_t i = 0; i < target_count; i++)
        assert_ok(ALLOCATE(mesh->morphs[i].positions, mesh->vertex_count));
}

static Vec3 rest_position(const PlainMesh *mesh, uint32_t vertex) {
    return dvec3_narrow(dvec3_add(mesh->origin, vec3_widen(mesh->positions[vertex])));
}

/* A long box, which would simplify to 12 triangles at rest, with a bump for a morph target. It has no shared vertices,
 * and their copies differ in the order of their influences and by rounding. */
static Source make_worm(uint32_t cells) {
    Shape shape = shape_cube(cells);
    for (uint32_t v = 0; v < shape.vertex_count; v++)
        shape.positions[v].y = (shape.positions[v].y + 1) * WORM_JOINTS;
    shape_unweld(&shape);
    Source source = source_of(&shape);
    shape_free(&shape);
    add_rig(&source, WORM_JOINTS, 2, 1);
    PlainMesh *mesh = source.meshes.items;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        Vec3 rest = rest_position(mesh, v);
        float along = CLAMP(rest.y / 2 - 0.5F, 0, WORM_JOINTS - 1.001F), noise = (float)(v % 3) * 1e-5F;
        float share = along - floorf(along) + noise;
        mesh->joints[v][v % 4] = (uint16_t)along;
        mesh->weights[v][v % 4] = MAX(1 - share, 0);
        mesh->joints[v][(v + 1) % 4] = (uint16_t)(along + 1);
        mesh->weights[v][(v + 1) % 4] = MIN(share, 1);
        mesh->morphs->positions[v].x = rest.x * expf(-(rest.y - 9) * (rest.y - 9)) + noise;
    }
    return source;
}

/* Two boxes that share the vertices of a side, and part by a joint or by a morph target. */
static Source make_jaws(bool is_skinned) {
    Shape jaw = shape_cube(8), both = {.vertex_count = 2 * jaw.vertex_count, .triangle_count = 2 * jaw.triangle_count};
    assert_ok(ALLOCATE(both.positions, both.vertex_count));
    assert_ok(ALLOCATE(both.indices, 3 * (size_t)both.triangle_count));
    for (uint32_t v = 0; v < both.vertex_count; v++)
        both.positions[v] = vec3_add(jaw.positions[v % jaw.vertex_count], (Vec3){0, v < jaw.vertex_count ? 0 : 2, 0});
    for (uint32_t i = 0, half = 3 * jaw.triangle_count; i < 2 * half; i++)
        both.indices[i] = jaw.indices[i % half] + (i < half ? 0 : jaw.vertex_count);
    Source source = source_of(&both);
    add_rig(&source, is_skinned ? 2 : 0, 1, !is_skinned);
    PlainMesh *mesh = source.meshes.items;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        if (is_skinned) {
            mesh->joints[v][0] = v >= jaw.vertex_count;
            mesh->weights[v][0] = 1;
        } else {
            mesh->morphs->positions[v].y = v >= jaw.vertex_count ? 3 : 0;
        }
    }
    shape_free(&jaw);
    shape_free(&both);
    return source;
}

/* A point at rest, which its morph target blows up to a ball. */
static Source make_balloon(void) {
    Shape shape = shape_sphere(8, 0.1F);
    Source source = source_of(&shape);
    add_rig(&source, 0, 0, 1);
    PlainMesh *mesh = source.meshes.items;
    memcpy(mesh->morphs->positions, mesh->positions, mesh->vertex_count * sizeof(Vec3));
    memset(mesh->positions, 0, mesh->vertex_count * sizeof(Vec3));
    assert_ok(cleanup_source(&source, &(Defects){0}, NULL));
    shape_free(&shape);
    return source;
}

static Cooked cook(Source source, const ScreeCookDesc *desc) {
    ScreeAsset *asset = NULL;
    assert_ok(cook_source(&source, desc, &asset));
    return cooked_load(asset);
}

/* ---- Posing ---- */

static const AssetInstance *instance_of(const Cooked *cooked) {
    return cooked->asset->description.instances.items;
}

static const AssetMesh *mesh_of(const Cooked *cooked) {
    return &cooked->asset->meshes.items[instance_of(cooked)->mesh];
}

/* Even numbers play a clip, if there is one. Others turn every joint by up to 90 degrees, and set random weights. */
static Posing make_pose(const Cooked *cooked, uint32_t number) {
    const SceneDescription *description = &cooked->asset->description;
    bool plays = description->animations.count && number % 2 == 0;
    Posing posing;
    assert_ok(posing_create(description,
                            plays ? &description->animations.items[number / 2 % description->animations.count] : NULL,
                            0.07 + 0.13 * number, &posing));
    Random random = {number + 1};
    const AssetSkin *skin =
        instance_of(cooked)->skin == NO_INDEX ? NULL : &description->skins.items[instance_of(cooked)->skin];
    for (uint32_t i = 0; !plays && skin && i < skin->joint_count; i++) {
        AssetSceneNode *node = &posing.nodes[skin->joints[i]];
        DVec3 axis = {random_between(&random, -1, 1), random_between(&random, -1, 1), random_between(&random, -1, 1)};
        double half = random_between(&random, 0, PI / 4);
        axis = dvec3_scale(dvec3_normalize(axis), sin(half));
        ScreeTransform turn = scree_transform_compose(NULL, (double[]){axis.x, axis.y, axis.z, cos(half)}, NULL);
        if (!node->has_matrix)
            node->matrix = scree_transform_compose(node->translation, node->rotation, node->scale);
        node->matrix = transform_multiply(&node->matrix, &turn);
        node->has_matrix = true;
    }
    for (uint32_t i = 0; !plays && i < mesh_of(cooked)->plain.morph_count; i++)
        posing.weights[instance_of(cooked)->node][i] = random_between(&random, 0.5, 1);
    posing_update(&posing);
    return posing;
}

static DVec3 pose_cluster_vertex(const Cooked *cooked, const Posing *posing, const LoadedCluster *loaded, uint32_t v) {
    const AssetMesh *mesh = mesh_of(cooked);
    const UnpackedCluster *cluster = &loaded->unpacked;
    DVec3 point = dvec3_add(mesh->grid_origin, dvec3_scale(vec3_widen(loaded_position(loaded, v)), mesh->grid_step));
    if (cluster->is_morphed)
        point = dvec3_add(point,
                          posing_displacement(posing, instance_of(cooked), &mesh->plain, cluster->morph_vertices[v]));
    float weights[MESH_MAX_INFLUENCES];
    for (int i = 0; cluster->is_skinned && i < MESH_MAX_INFLUENCES; i++)
        weights[i] = (float)cluster->skins[v].weights[i] / SKIN_WEIGHT_ONE;
    ScreeTransform transform =
        posing_transform(posing, instance_of(cooked), cluster->is_skinned ? cluster->skins[v].joints : NULL, weights);
    return transform_point(&transform, point);
}

/* With its own vertex for each corner. */
static Shape allocate_shape(uint32_t max_triangles) {
    Shape shape = {0};
    assert_ok(ALLOCATE(shape.positions, 3 * (size_t)max_triangles));
    assert_ok(ALLOCATE(shape.indices, 3 * (size_t)max_triangles));
    return shape;
}

static void add_corner(Shape *shape, DVec3 point) {
    shape->indices[shape->vertex_count] = shape->vertex_count;
    shape->positions[shape->vertex_count++] = vec3_add(dvec3_narrow(point), (Vec3){0});
    shape->triangle_count = shape->vertex_count / 3;
}

static Shape pose_cut(const Cooked *cooked, const Posing *posing, CutRule rule) {
    Shape cut = allocate_shape(mesh_of(cooked)->plain.triangle_count);
    for (const LoadedCluster *c = cooked->clusters.items; c < cooked->clusters.items + cooked->clusters.count; c++)
        if (c->mesh == instance_of(cooked)->mesh && cut_has(cooked, c, rule))
            for (uint32_t corner = 0; corner < 3 * c->unpacked.triangle_count; corner++)
                add_corner(&cut, pose_cluster_vertex(cooked, posing, c, c->unpacked.corners[corner / 3][corner % 3]));
    return cut;
}

static Shape pose_plain(const Cooked *cooked, const Posing *posing) {
    const PlainMesh *plain = &mesh_of(cooked)->plain;
    Shape shape = allocate_shape(plain->triangle_count);
    for (uint32_t corner = 0; corner < 3 * plain->triangle_count; corner++)
        add_corner(&shape, posing_vertex(posing, instance_of(cooked), plain, plain->indices[corner], NULL));
    return shape;
}

/* The samples scale their joints evenly. */
static double pose_scale(const Cooked *cooked, const Posing *posing) {
    ScreeTransform first = posing_transform(posing, instance_of(cooked), (uint16_t[4]){0}, (float[4]){1});
    return dvec3_length(transform_column(&first, 0));
}

static double size_of(const Cooked *cooked) {
    const AssetMesh *mesh = mesh_of(cooked);
    double size = dvec3_length(dvec3_sub(mesh->bounds.max, mesh->bounds.min));
    return fmax(size, cooked->clusters.items->unpacked.morph_reach * mesh->grid_step);
}

/* ---- Checks ---- */

/* In every pose, cuts stay within twice their error of the source, and closed if level 0 is. Returns whether it is. */
static bool check_cuts(const Cooked *cooked, uint32_t pose_count) {
    bool is_watertight = true;
    for (uint32_t number = 0; number < pose_count; number++) {
        Posing posing = make_pose(cooked, number);
        Shape source = pose_plain(cooked, &posing), finest = pose_cut(cooked, &posing, (CutRule){0});
        is_watertight &= is_closed(&finest);
        for (uint32_t step = 0; step < 5; step++) {
            double error = size_of(cooked) * (0.001 + 0.0005 * number) * pow(3, step);
            Shape cut = pose_cut(cooked, &posing, (CutRule){.error = error});
            double distance = fmax(largest_distance(&source, &cut, SAMPLES), largest_distance(&cut, &source, SAMPLES));
            assert_true(distance <= 2 * error * pose_scale(cooked, &posing));
            Shape mixed =
                pose_cut(cooked, &posing, (CutRule){0, 2 * error / size_of(cooked), mesh_of(cooked)->bounds.min});
            assert_true(!is_watertight || (is_closed(&cut) && is_closed(&mixed)));
            shape_free(&cut);
            shape_free(&mixed);
        }
        shape_free(&source);
        shape_free(&finest);
        posing_free(&posing);
    }
    return is_watertight;
}

/* Each triangle of level 0 is, corner by corner, the posed source triangle that its face id names, with its normals. */
static void check_leaves(const Cooked *cooked) {
    const PlainMesh *plain = &mesh_of(cooked)->plain;
    assert_null(plain->face_ids);
    Posing posing = make_pose(cooked, 1);
    uint32_t count = 0;
    for (const LoadedCluster *c = cooked->clusters.items; c < cooked->clusters.items + cooked->clusters.count; c++) {
        for (uint32_t corner = 0; c->level == 0 && corner < 3 * c->unpacked.triangle_count; corner++, count++) {
            uint32_t id = c->unpacked.face_ids[corner / 3], v = c->unpacked.corners[corner / 3][corner % 3];
            uint32_t vertex = plain->indices[3 * face_number(id) + face_source_corner(id, corner % 3)];
            DVec3 offset = dvec3_sub(pose_cluster_vertex(cooked, &posing, c, v),
                                     posing_vertex(&posing, instance_of(cooked), plain, vertex, NULL));
            assert_true(dvec3_length(offset) < 2e-5 * size_of(cooked) * pose_scale(cooked, &posing));
            Vec3 normal = octahedral_decode(c->unpacked.normals[v], c->unpacked.normal_bits);
            assert_true(vec3_dot(normal, plain->normals[vertex]) > 0.9999F);
        }
    }
    assert_int_equal(count, 3 * plain->triangle_count);
    posing_free(&posing);
}

static bool check_model(Source source, uint32_t pose_count) {
    Cooked cooked = cook(source, &(ScreeCookDesc){.face_ids = true});
    assert_true(asset_mesh_repeats_plain(mesh_of(&cooked)));
    check_leaves(&cooked);
    bool is_watertight = check_cuts(&cooked, pose_count);
    assert_true(scree_asset_info(cooked.asset).root_triangles <= 16);
    cooked_free(&cooked);
    return is_watertight;
}

/* ---- Cases ---- */

static void errors_of_a_box_hold_when_it_bends_and_bulges(void **state) {
    assert_true(check_model(make_worm(20), 2));
}

static void surfaces_that_touch_at_rest_stay_apart(void **state) {
    assert_true(check_model(make_jaws(true), 2));
    assert_true(check_model(make_jaws(false), 2));
}

/* The jaws' shared side is two faces back to back, which are twins only if the jaws move as one. */
static void only_faces_that_stay_together_are_twins(void **state) {
    for (int is_shut = 0; is_shut < 2; is_shut++) {
        Source source = make_jaws(true);
        if (is_shut)
            memset(source.meshes.items->joints, 0, source.meshes.items->vertex_count * sizeof(uint16_t[4]));
        Cooked cooked = cook(source, NULL);
        assert_int_equal(cooked.asset->levels.items->triangle_count,
                         mesh_of(&cooked)->plain.triangle_count - (is_shut ? 2 * 8 * 8 : 0));
        cooked_free(&cooked);
    }
}

static void a_mesh_may_be_a_point_at_rest(void **state) {
    assert_true(check_model(make_balloon(), 2));
}

/* The target moves nothing, so without its normals the box would be 12 triangles at any error. */
static void wrinkles_that_only_turn_normals_keep_their_triangles(void **state) {
    uint32_t counts[2];
    for (uint32_t has_wrinkles = 0; has_wrinkles < 2; has_wrinkles++) {
        Shape shape = shape_cube(20);
        Source source = source_of(&shape);
        shape_free(&shape);
        add_rig(&source, 0, 0, 1);
        PlainMesh *mesh = source.meshes.items;
        assert_ok(ALLOCATE(mesh->morphs->normals, mesh->vertex_count));
        for (uint32_t v = 0; has_wrinkles && v < mesh->vertex_count; v++)
            mesh->morphs->normals[v].y = sinf(9 * rest_position(mesh, v).y);
        Cooked cooked = cook(source, NULL);
        Posing posing = make_pose(&cooked, 1);
        Shape cut = pose_cut(&cooked, &posing, (CutRule){.error = 0.004});
        counts[has_wrinkles] = cut.triangle_count;
        shape_free(&cut);
        posing_free(&posing);
        cooked_free(&cooked);
    }
    assert_uint_in_range(counts[1], 4 * counts[0], 12 * 20 * 20);
}

static void a_bending_scan_gets_baked_colours(void **state) {
    Source source = scan_make((ScanDesc){.charts = 12, .chart_cells = 3, .chart_texels = 16, .atlases = 2});
    add_rig(&source, 2, 0, 0);
    PlainMesh *mesh = source.meshes.items;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        mesh->joints[v][1] = 1;
        mesh->weights[v][1] = CLAMP(rest_position(mesh, v).y + 0.5F, 0, 1);
        mesh->weights[v][0] = 1 - mesh->weights[v][1];
    }
    Cooked cooked = cook(source, NULL);
    assert_true(cooked.asset->has_baked_colors && asset_mesh_repeats_plain(mesh_of(&cooked)));
    check_cuts(&cooked, 1);
    cooked_free(&cooked);
}

/* A bumpy ball as two morphed meshes: the triangles whose centres are above y = 0.2, and the rest. */
static Source make_head_and_body(void) {
    Shape ball = shape_sphere(10, 0.1F);
    Source halves[2];
    for (int half = 0; half < 2; half++) {
        Shape part = allocate_shape(ball.triangle_count);
        for (const uint32_t *c = ball.indices; c < ball.indices + 3 * (size_t)ball.triangle_count; c += 3)
            if ((ball.positions[c[0]].y + ball.positions[c[1]].y + ball.positions[c[2]].y > 0.6F) == half)
                for (int corner = 0; corner < 3; corner++)
                    add_corner(&part, vec3_widen(ball.positions[c[corner]]));
        halves[half] = source_of(&part);
        add_rig(&halves[half], 0, 0, 1);
        shape_free(&part);
    }
    shape_free(&ball);
    AssetInstance second = halves->description.instances.items[0];
    second.mesh = 1;
    assert_ok(ARRAY_PUSH(halves->description.instances, second));
    assert_ok(ARRAY_PUSH(halves->meshes, halves[1].meshes.items[0]));
    halves[1].meshes.count = 0;
    source_free(&halves[1]);
    return halves[0];
}

/* The first corner so far within rounding of the point, or else the point. */
static DVec3 welded(const Shape *shape, DVec3 point) {
    for (uint32_t v = 0; v < shape->vertex_count; v++)
        if (dvec3_length(dvec3_sub(vec3_widen(shape->positions[v]), point)) < 1e-5)
            return vec3_widen(shape->positions[v]);
    return point;
}

static void meshes_that_share_a_border_meet_at_any_two_errors(void **state) {
    Cooked cooked = cook(make_head_and_body(), NULL);
    static const double ERRORS[][2] = {{0, 0.1}, {0.03, 0.01}, {10, 0.05}, {10, 10}};
    for (size_t i = 0; i < COUNT_OF(ERRORS); i++) {
        Shape cut = allocate_shape(1200);
        for (const LoadedCluster *c = cooked.clusters.items; c < cooked.clusters.items + cooked.clusters.count; c++) {
            const AssetMesh *mesh = &cooked.asset->meshes.items[c->mesh];
            bool is_drawn = cut_has(&cooked, c, (CutRule){.error = ERRORS[i][c->mesh]});
            for (uint32_t corner = 0; is_drawn && corner < 3 * c->unpacked.triangle_count; corner++) {
                Vec3 steps = loaded_position(c, c->unpacked.corners[corner / 3][corner % 3]);
                add_corner(&cut,
                           welded(&cut, dvec3_add(mesh->grid_origin, dvec3_scale(vec3_widen(steps), mesh->grid_step))));
            }
        }
        assert_true(is_closed(&cut));
        assert_true(cut.triangle_count < (i + 1 < COUNT_OF(ERRORS) ? 1200 : 200));
        shape_free(&cut);
    }
    cooked_free(&cooked);
}

static void clusters_bound_their_displacements(void **state) {
    Cooked cooked = cook(make_worm(12), NULL);
    const AssetMesh *mesh = mesh_of(&cooked);
    for (const LoadedCluster *c = cooked.clusters.items; c < cooked.clusters.items + cooked.clusters.count; c++) {
        double longest = 0;
        for (uint32_t v = 0; v < c->unpacked.vertex_count; v++)
            longest = fmax(longest, vec3_length(mesh->plain.morphs->positions[c->unpacked.morph_vertices[v]]));
        double reach = c->unpacked.morph_reach * mesh->grid_step;
        assert_true(reach >= longest && reach <= 1.001 * longest);
        assert_int_equal(c->header.cone, 127U << 24);
    }
    cooked_free(&cooked);
}

static void thread_count_changes_nothing(void **state) {
    Cooked one = cook(make_worm(24), &(ScreeCookDesc){.threads = 1});
    Cooked many = cook(make_worm(24), &(ScreeCookDesc){.threads = 5});
    assert_int_equal(one.asset->pages.count, many.asset->pages.count);
    for (size_t i = 0; i < one.asset->pages.count; i++)
        assert_int_equal(one.asset->pages.items[i].checksum, many.asset->pages.items[i].checksum);
    cooked_free(&one);
    cooked_free(&many);
}

static void errors_of_the_samples_hold_in_their_clips(void **state) {
    static const char *const names[] = {
        "CesiumMan/glTF-Binary/CesiumMan.glb",       "Fox/glTF-Binary/Fox.glb",
        "RiggedFigure/glTF-Binary/RiggedFigure.glb", "AnimatedMorphCube/glTF-Binary/AnimatedMorphCube.glb",
        "SimpleSkin/glTF/SimpleSkin.gltf",           "SimpleMorph/glTF/SimpleMorph.gltf",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char name[128];
        Source source;
        snprintf(name, sizeof name, "corpus/gltf/%s", names[i]);
        assert_ok(source_read(shared_path(name).text, NULL, &source));
        assert_int_equal(check_model(source, 4), i < 4); /* the last two are flat */
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_of_a_box_hold_when_it_bends_and_bulges),
        cmocka_unit_test(surfaces_that_touch_at_rest_stay_apart),
        cmocka_unit_test(only_faces_that_stay_together_are_twins),
        cmocka_unit_test(a_mesh_may_be_a_point_at_rest),
        cmocka_unit_test(wrinkles_that_only_turn_normals_keep_their_triangles),
        cmocka_unit_test(a_bending_scan_gets_baked_colours),
        cmocka_unit_test(meshes_that_share_a_border_meet_at_any_two_errors),
        cmocka_unit_test(clusters_bound_their_displacements),
        cmocka_unit_test(thread_count_changes_nothing),
        cmocka_unit_test(errors_of_the_samples_hold_in_their_clips),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
