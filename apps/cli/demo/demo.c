#include "demo.h"

#include "land.h"
#include "noise.h"
#include "rock.h"
#include "tree.h"

enum {
    BOULDER_KINDS = 2, /* the first rocks: weathered, and detailed enough to stand close to */
    ROCK_KINDS = 8,
    GROUND = ROCK_KINDS,
    LAKE,
    MOUNTAIN,
    FIRST_TREE,
    SPRUCE = FIRST_TREE + TREE_SPRUCE,
    BIRCH = FIRST_TREE + TREE_BIRCH,
};

static const RockDesc rocks[ROCK_KINDS] = {
    {11, 360, {0.45, 0.43, 0.4}, 1},    {23, 280, {0.43, 0.39, 0.33}, 0.9}, {31, 112, {0.36, 0.34, 0.31}, 0.7},
    {47, 112, {0.45, 0.41, 0.35}, 0.2}, {59, 112, {0.22, 0.22, 0.23}, 0.5}, {61, 112, {0.37, 0.3, 0.23}, 0},
    {73, 112, {0.31, 0.29, 0.27}, 0},   {89, 112, {0.52, 0.49, 0.44}, 0},
};

static const Surface *const landforms[DEMO_ASSETS] = {
    [GROUND] = &land_ground, [LAKE] = &land_lake, [MOUNTAIN] = &land_mountain};

typedef struct Landmark {
    int kind;
    double x, z, radius, turn_degrees;
} Landmark;

static const Landmark mountains[] = {
    {MOUNTAIN, 1050, -3600, 2200, 62},  {MOUNTAIN, 2500, -2500, 1600, 140}, {MOUNTAIN, -700, -2900, 1500, 250},
    {MOUNTAIN, 3400, -5200, 2700, 300}, {MOUNTAIN, 2200, -900, 1300, 75},   {MOUNTAIN, -900, -5200, 2800, 190},
    {MOUNTAIN, 2300, 1000, 1600, 220},  {MOUNTAIN, 300, 3000, 2000, 100},   {MOUNTAIN, -1500, 300, 1500, 330},
};

static const Landmark boulders[] = {{0, -0.4, -8, 1.3, 75}, {1, 5.6, -10, 1, 200}, {1, -3, -27, 2.3, 110}};

static const Landmark near_trees[] = {
    {SPRUCE, 27, -21, 17, 0}, {BIRCH, -7, -36, 11, 40}, {SPRUCE, -15, -58, 15, 100}, {BIRCH, 44, -44, 13, 200}};

typedef struct Builder {
    Demo *demo;
    ScreeScene *scene;
    ScreeMesh meshes[DEMO_ASSETS];
    uint64_t triangles[DEMO_ASSETS];
    uint64_t random;
} Builder;

static Status cook_kind(Builder *builder, int kind, const ScreeCookDesc *cook) {
    ScreeAsset **asset = &builder->demo->assets[kind];
    if (kind >= FIRST_TREE)
        TRY(tree_cook((TreeSpecies)(kind - FIRST_TREE), cook, asset));
    else
        TRY(kind < ROCK_KINDS ? rock_cook(&rocks[kind], cook, asset) : surface_cook(landforms[kind], cook, asset));
    builder->triangles[kind] = scree_asset_info(*asset).triangles;
    ScreeModel model;
    TRY(check(scree_model_add(builder->scene, &(ScreeModelDesc){.asset = *asset, .meshes_only = true}, &model),
              DEMO_NAME));
    return check(scree_model_mesh(builder->scene, model, 0, &builder->meshes[kind]), DEMO_NAME);
}

/* Adds an instance: scales by `size`, rotates about y, then tilts so that y points along `up`. */
static Status place(Builder *builder, int kind, Vector at, Vector size, double turn_degrees, Vector up) {
    double turn = turn_degrees * RADIANS_PER_DEGREE;
    Vector y = vector_normalize(up);
    Vector z = vector_normalize(vector_cross((Vector){cos(turn), 0, -sin(turn)}, y));
    Vector x = vector_cross(y, z);
    ScreeTransform transform = {{
        {x.x * size.x, y.x * size.y, z.x * size.z, at.x},
        {x.y * size.x, y.y * size.y, z.y * size.z, at.y},
        {x.z * size.x, y.z * size.y, z.z * size.z, at.z},
    }};
    builder->demo->instances++;
    builder->demo->triangles += builder->triangles[kind];
    ScreeInstanceDesc instance = {.mesh = builder->meshes[kind], .transform = &transform};
    return check(scree_instance_add(builder->scene, &instance, NULL), DEMO_NAME);
}

static Status place_upright(Builder *builder, const Landmark *landmark, double height) {
    Vector size = {landmark->radius, landmark->radius, landmark->radius};
    return place(builder, landmark->kind, (Vector){landmark->x, height, landmark->z}, size, landmark->turn_degrees,
                 (Vector){0, 1, 0});
}

static double uniform(Builder *builder, double low, double high) {
    return random_between(&builder->random, low, high);
}

/* Birches grow in groves on low ground, and spruces everywhere else. */
static Status plant(Builder *builder, double x, double z, double height, double size) {
    double groves = noise_fbm((Vector){x / 130, 5.5, z / 130}, 2) - (height - LAND_LAKE_LEVEL) / 260;
    bool is_birch = groves + uniform(builder, -0.4, 0.4) > 0.15;
    Landmark tree = {is_birch ? BIRCH : SPRUCE, x, z, is_birch ? 0.8 * size : size, uniform(builder, 0, 360)};
    return place_upright(builder, &tree, height - 0.03 * size);
}

/* The woods between the slope and the lake, and stragglers among the rocks. */
static Status place_woods(Builder *builder) {
    for (int i = 0; i < 9000; i++) {
        double x = uniform(builder, 0, 700);
        double z = uniform(builder, -1100, 100);
        double height = land_height(x, z);
        double chance = 0.012 * smoothstep(40, 120, hypot(x, z)) + smoothstep(0.9, 0.1, land_scree(x, z));
        if (height > LAND_LAKE_LEVEL + 1.5 && uniform(builder, 0, 1) < chance)
            TRY(plant(builder, x, z, height, uniform(builder, 10, 22)));
    }
    return STATUS_DONE;
}

static Status place_mountain(Builder *builder, const Landmark *mountain) {
    const double foot = LAND_LAKE_LEVEL - 30;
    double cosine = cos(mountain->turn_degrees * RADIANS_PER_DEGREE);
    double sine = sin(mountain->turn_degrees * RADIANS_PER_DEGREE);
    for (int i = 0; i < 40000; i++) {
        double u = uniform(builder, -1, 1);
        double v = uniform(builder, -1, 1);
        double x = mountain->x + mountain->radius * (u * cosine + v * sine);
        double z = mountain->z + mountain->radius * (v * cosine - u * sine);
        double height = fmax(foot + mountain->radius * land_mountain.position(NULL, u, v).y, land_height(x, z));
        double tree_line = 110 + 170 * noise_fbm((Vector){x / 260, 1.5, z / 260}, 3) + uniform(builder, -70, 70);
        if (height > LAND_LAKE_LEVEL + 3 && height < tree_line && land_scree(x, z) == 0)
            TRY(plant(builder, x, z, height, uniform(builder, 11, 24)));
    }
    return place_upright(builder, mountain, foot);
}

static Status place_landmarks(Builder *builder) {
    TRY(place_upright(builder, &(Landmark){.kind = GROUND, .radius = 1}, 0));
    TRY(place_upright(builder, &(Landmark){.kind = LAKE, .radius = 1}, 0));
    for (size_t i = 0; i < COUNT_OF(mountains); i++)
        TRY(place_mountain(builder, &mountains[i]));
    for (const Landmark *boulder = boulders; boulder < boulders + COUNT_OF(boulders); boulder++)
        TRY(place_upright(builder, boulder, land_height(boulder->x, boulder->z) + 0.5 * boulder->radius));
    for (const Landmark *tree = near_trees; tree < near_trees + COUNT_OF(near_trees); tree++)
        TRY(place_upright(builder, tree, land_height(tree->x, tree->z) - 0.2));
    return STATUS_DONE;
}

static Status drop_rock(Builder *builder, double x, double z, double radius) {
    int kind =
        (int)(radius > 0.5 ? uniform(builder, 0, BOULDER_KINDS + 3) : uniform(builder, BOULDER_KINDS, ROCK_KINDS));
    Vector size = {radius, radius, radius};
    size.x *= uniform(builder, 1, 1.35);
    size.y *= uniform(builder, 0.55, 1);
    Vector up = vector_add((Vector){0.3, 1, 0}, vector_scale(random_direction(&builder->random), 0.55));
    /* Small stones come to rest on top of the bed of pebbles. */
    Vector at = {x, land_height(x, z) + 0.35 * size.y + uniform(builder, 0, 0.06), z};
    return place(builder, kind, at, size, uniform(builder, 0, 360), up);
}

/* Scatters rocks of one size on a jittered grid, out to the distance where they cover a few pixels. Doubling the size
 * quarters the number in an area, as in real scree. */
static Status scatter(Builder *builder, double radius) {
    const int reach = 150; /* cells */
    double cell = 2.7 * radius;
    for (int row = -reach; row < reach; row++) {
        for (int column = -reach; column < reach; column++) {
            double x = cell * (column + uniform(builder, 0, 1));
            double z = cell * (row - 0.6 * reach + uniform(builder, 0, 1));
            /* Falling rock sorts itself into streaks of coarse and fine. */
            double coarseness = noise_fbm((Vector){x / 70, 2.5, z / 16}, 2);
            double largest = (0.42 + 0.009 * hypot(x, z)) * exp(1.5 * coarseness);
            double chance = smoothstep(2.5, 0.4, radius / fmin(largest, 2.2)) * smoothstep(9, 30, hypot(x, z) / radius);
            chance *= smoothstep(reach, 0.75 * reach, hypot(row, column));
            if (chance > 0 && uniform(builder, 0, 1) < chance * (0.004 + land_scree(x, z)))
                TRY(drop_rock(builder, x, z, radius * uniform(builder, 0.7, 1.4)));
        }
    }
    return STATUS_DONE;
}

/* The broken cliff that the rocks fell from. */
static Status place_crags(Builder *builder) {
    for (int i = 0; i < 2600; i++) {
        double x = uniform(builder, -420, 20);
        double z = uniform(builder, -900, 300);
        double height = land_height(x, z);
        double radius =
            uniform(builder, 6, 20) * smoothstep(55, 130, height + 45 * noise((Vector){x / 150, 7.7, z / 70}));
        Vector up = vector_add((Vector){-0.15, 1, 0}, vector_scale(random_direction(&builder->random), 0.12));
        Vector size = {radius, radius * uniform(builder, 1.6, 2.8), 1.2 * radius};
        if (radius > 3)
            TRY(place(builder, i % BOULDER_KINDS, (Vector){x, height, z}, size, uniform(builder, 0, 360), up));
    }
    return STATUS_DONE;
}

Status demo_build(ScreeScene *scene, const ScreeCookDesc *cook, Demo *demo) {
    Builder builder = {.demo = demo, .scene = scene};
    ScreeCookDesc each = {.face_ids = cook->face_ids, .jobs = cook->jobs};
    for (int kind = 0; kind < DEMO_ASSETS; kind++) {
        if (!cook->progress.report(cook->progress.user, (double)kind / DEMO_ASSETS))
            return STATUS_FAILED;
        TRY(cook_kind(&builder, kind, &each));
    }
    TRY(place_landmarks(&builder));
    TRY(place_crags(&builder));
    TRY(place_woods(&builder));
    for (int size = 0; size < 8; size++)
        TRY(scatter(&builder, ldexp(0.03, size)));
    demo->camera =
        (ScreeCamera){.eye = {0, 2.8, 0}, .target = {7.5, 2.4, -20}, .fov_degrees = 50, .near_distance = 0.05};
    vector_store(demo->to_sun, (Vector){0.85, 0.42, 0.33});
    demo->fog_density = 6e-5F;
    return STATUS_DONE;
}

void demo_destroy(Demo *demo) {
    for (int kind = 0; kind < DEMO_ASSETS; kind++)
        scree_asset_destroy(demo->assets[kind]);
}
