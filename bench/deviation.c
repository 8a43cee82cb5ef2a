/* Cooks a source file, selects cuts as the GPU does, and prints how far they are from the source, in pixels of an
 * image 1080 high. It looks at the first mesh, unmoved: from the file's camera, or else from several distances.
 * Usage: bench_deviation FILE */
#include "cook/deviation.h"
#include "asset/cluster.h"
#include "asset/node_pages.h"
#include "cook/cook.h"
#include "cook/hash.h"
#include "cook/spatial.h"

#include <stdio.h>

enum {
    IMAGE_HEIGHT = 1080,
    DEFAULT_FOV_DEGREES = 60,
    SAMPLES = 200000, /* on each of the two surfaces */
    LEAF_TRIANGLES = 4,
};

typedef struct Triangle {
    Vec3 corners[3];
} Triangle;

/* Lengths are in grid steps. */
typedef struct Surface {
    Array(Triangle) triangles;
    SpatialPoint *order;
    Box *boxes; /* a binary heap from 1; node leaf_count + i has the i-th run of `order` */
    uint32_t leaf_count;
} Surface;

typedef struct View {
    Vec3 eye;
    float focal_px, error_px;
} View;

static void require(ScreeResult result) {
    if (result == SCREE_OK)
        return;
    fprintf(stderr, "%s\n", scree_error_message());
    exit(1);
}

static void surface_index(Surface *surface) {
    uint32_t count = (uint32_t)surface->triangles.count;
    surface->leaf_count = 1U << bit_width(count / LEAF_TRIANGLES);
    require(ALLOCATE(surface->order, count));
    require(ALLOCATE(surface->boxes, 2 * (size_t)surface->leaf_count));
    for (uint32_t t = 0; t < count; t++)
        surface->order[t] = (SpatialPoint){surface->triangles.items[t].corners[0], t};
    spatial_sort(surface->order, count);
    Box *leaves = surface->boxes + surface->leaf_count;
    for (uint32_t i = 0; i < surface->leaf_count; i++)
        leaves[i] = box_empty();
    for (size_t i = 0; i < 3 * (size_t)count; i++) {
        Box *leaf = &leaves[i / 3 / LEAF_TRIANGLES];
        *leaf = box_with_point(*leaf, surface->triangles.items[surface->order[i / 3].id].corners[i % 3]);
    }
    for (size_t node = surface->leaf_count - 1; node > 0; node--)
        surface->boxes[node] = box_union(surface->boxes[2 * node], surface->boxes[2 * node + 1]);
}

static void surface_free(Surface *surface) {
    free(surface->triangles.items);
    free(surface->order);
    free(surface->boxes);
}

/* Lowers `nearest` to the squared distance from the point to the triangles under a node. */
static float nearest_squared(const Surface *surface, size_t node, Vec3 point, float nearest) {
    if (node >= surface->leaf_count) {
        size_t first = (node - surface->leaf_count) * LEAF_TRIANGLES;
        for (size_t i = first; i < MIN(first + LEAF_TRIANGLES, surface->triangles.count); i++) {
            const Vec3 *c = surface->triangles.items[surface->order[i].id].corners;
            nearest = fminf(nearest, triangle_distance_squared(c[0], c[1], c[2], point));
        }
        return nearest;
    }
    float to_boxes[2] = {box_distance_squared(&surface->boxes[2 * node], point),
                         box_distance_squared(&surface->boxes[2 * node + 1], point)};
    for (uint32_t i = 0, side = to_boxes[1] < to_boxes[0]; i < 2; i++, side ^= 1)
        if (to_boxes[side] < nearest)
            nearest = nearest_squared(surface, 2 * node + side, point, nearest);
    return nearest;
}

/* Samples random triangles: every other one at a corner, where the largest distances are. */
static void sample(const Surface *from, const Surface *to, View view, float *distances_px) {
    for (uint64_t i = 0; i < SAMPLES && from->triangles.count; i++) {
        const Vec3 *c = from->triangles.items[(hash_mix(2 * i) >> 32) * from->triangles.count >> 32].corners;
        uint64_t bits = hash_mix(2 * i + 1);
        float reach = i % 2 ? 0 : sqrtf((float)(bits >> 48) * 0x1p-16F);
        float across = (float)(bits >> 32 & 0xFFFF) * 0x1p-16F;
        Vec3 far = vec3_add(vec3_scale(c[(i + 1) % 3], across), vec3_scale(c[(i + 2) % 3], 1 - across));
        Vec3 point = vec3_add(c[i % 3], vec3_scale(vec3_sub(far, c[i % 3]), reach));
        distances_px[i] =
            sqrtf(nearest_squared(to, 1, point, INFINITY)) * view.focal_px / vec3_length(vec3_sub(point, view.eye));
    }
}

/* As in shaders/clusters/cull.glsl. */
static bool is_too_coarse(View view, const float sphere[4], float error) {
    Vec3 center = vec3_sub((Vec3){sphere[0], sphere[1], sphere[2]}, view.eye);
    return error * view.focal_px / view.error_px + sphere[3] > vec3_length(center);
}

static void add_cluster(const UnpackedCluster *cluster, Surface *cut) {
    for (uint32_t t = 0; t < cluster->triangle_count; t++) {
        Triangle triangle;
        for (uint32_t i = 0; i < 3; i++)
            triangle.corners[i] = cluster_position(cluster, cluster->corners[t][i]);
        require(ARRAY_PUSH(cut->triangles, triangle));
    }
}

static void cut_level(const ScreeAsset *asset, const AssetLevel *level, View view, Surface *cut) {
    static uint32_t words[PAGE_WORDS];
    NodeArray groups;
    require(level_groups(asset, level, NULL, &groups));
    for (const Node *group = groups.items; group < groups.items + groups.count; group++) {
        if (!is_too_coarse(view, group->lod_sphere, group->error))
            continue;
        require(asset_page_load(asset, group->page, words));
        for (uint32_t i = group->first; i < group->first + group->count; i++) {
            UnpackedCluster cluster;
            cluster_unpack(words, i, &cluster);
            if (cluster.error == 0 || !is_too_coarse(view, cluster.lod_sphere, cluster.error))
                add_cluster(&cluster, cut);
        }
    }
    free(groups.items);
}

static Surface select_cut(const ScreeAsset *asset, View view) {
    Surface cut = {0};
    for (uint32_t i = 0; i < asset->meshes.items->level_count; i++)
        cut_level(asset, &asset->levels.items[i], view, &cut);
    surface_index(&cut);
    return cut;
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static void print_view(const ScreeAsset *asset, const Surface *source, const char *name, View view) {
    static float distances_px[2 * SAMPLES];
    static const float errors_px[] = {0.5F, 1, 2};
    for (size_t e = 0; e < COUNT_OF(errors_px); e++) {
        view.error_px = errors_px[e];
        Surface cut = select_cut(asset, view);
        sample(source, &cut, view, distances_px);
        sample(&cut, source, view, distances_px + SAMPLES);
        size_t count = COUNT_OF(distances_px);
        qsort(distances_px, count, sizeof *distances_px, compare_floats);
        double sum = 0;
        for (size_t i = 0; i < count; i++)
            sum += distances_px[i];
        printf("| %s | %g | %zu | %.2f | %.2f | %.2f |\n", name, view.error_px, cut.triangles.count,
               sum / (double)count, distances_px[count / 100 * 99], distances_px[count - 1]);
        surface_free(&cut);
    }
}

static Vec3 to_grid(const AssetMesh *mesh, DVec3 point) {
    DVec3 steps = dvec3_scale(dvec3_sub(point, mesh->grid_origin), 1 / mesh->grid_step);
    return (Vec3){(float)steps.x, (float)steps.y, (float)steps.z};
}

static float focal_px(double fov_degrees) {
    return (float)(IMAGE_HEIGHT / 2.0 / tan(fov_degrees * acos(-1) / 360));
}

static void print_views(const ScreeAsset *asset, const Surface *source) {
    printf("| View | Error | Triangles | Mean | 99th percentile | Maximum |\n|---|---|---|---|---|---|\n");
    if (asset->description.cameras.count) {
        const ScreeCamera *camera = &asset->description.cameras.items->camera;
        Vec3 eye = to_grid(asset->meshes.items, dvec3_load(camera->eye));
        print_view(asset, source, "its camera", (View){.eye = eye, .focal_px = focal_px(camera->fov_degrees)});
        return;
    }
    Box box = source->boxes[1];
    for (int across_px = 1024; across_px >= 16; across_px /= 4) {
        View view = {.eye = box_center(box), .focal_px = focal_px(DEFAULT_FOV_DEGREES)};
        view.eye.z += vec3_length(vec3_sub(box.high, box.low)) * view.focal_px / (float)across_px;
        char name[32];
        snprintf(name, sizeof name, "%d pixels across", across_px);
        print_view(asset, source, name, view);
    }
}

static Surface read_surface(const char *path, const AssetMesh *cooked) {
    Source source;
    require(source_read(path, NULL, &source));
    const PlainMesh *mesh = source.meshes.items;
    Surface surface = {0};
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        Triangle triangle;
        for (size_t i = 0; i < 3; i++)
            triangle.corners[i] =
                to_grid(cooked, dvec3_add(mesh->origin, vec3_widen(mesh->positions[mesh->indices[3 * t + i]])));
        require(ARRAY_PUSH(surface.triangles, triangle));
    }
    source_free(&source);
    surface_index(&surface);
    return surface;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: bench_deviation FILE\n");
        return 2;
    }
    ScreeAsset *asset = NULL;
    require(scree_asset_open(argv[1], NULL, &asset));
    if (!asset->meshes.items->level_count)
        require(FAIL(SCREE_ERROR_ARGUMENT, "the first mesh of %s has no clusters", argv[1]));
    Surface source = read_surface(argv[1], asset->meshes.items);
    print_views(asset, &source);
    surface_free(&source);
    scree_asset_destroy(asset);
    return 0;
}
