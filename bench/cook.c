/* Cooks a source file, and prints the time, the sizes and the levels of its deepest mesh.
 * Usage: bench_cook FILE [THREADS] */
#include "cook/cook.h"
#include "asset/node_pages.h"
#include "base/thread.h"

#include <stdio.h>
#include <time.h>

static int fail(void) {
    fprintf(stderr, "%s\n", scree_error_message());
    return 1;
}

static void print_level(const ScreeAsset *asset, const AssetMesh *mesh, uint32_t number) {
    const AssetLevel *level = &asset->levels.items[mesh->first_level + number];
    NodeArray groups;
    if (level_groups(asset, level, NULL, &groups) != SCREE_OK)
        exit(fail());
    double errors = 0;
    for (size_t i = 0; i < groups.count; i++)
        errors += groups.items[i].error < ROOT_ERROR ? groups.items[i].error : 0;
    free(groups.items);
    printf("%5u %10u %9u %7zu %6.1f %12.4g\n", number, level->triangle_count, level->cluster_count, groups.count,
           (double)level->triangle_count / level->cluster_count, errors / (double)groups.count * mesh->grid_step);
}

static void print_asset(const ScreeAsset *asset) {
    const AssetMesh *deepest = asset->meshes.items;
    for (size_t i = 0; i < asset->meshes.count; i++)
        deepest = asset->meshes.items[i].level_count > deepest->level_count ? &asset->meshes.items[i] : deepest;
    printf("level  triangles  clusters  groups   fill  group error\n");
    for (uint32_t i = 0; i < deepest->level_count; i++)
        print_level(asset, deepest, i);

    ScreeAssetInfo info = scree_asset_info(asset);
    double stored_bytes = 0;
    for (size_t i = 0; i < asset->pages.count; i++)
        stored_bytes += asset->pages.items[i].stored_bytes;
    printf("grid step %g; largest root %u triangles; %u pages, %.0f%% full\n", deepest->grid_step, info.root_triangles,
           info.pages,
           100 * (double)(info.geometry_bytes - asset->nodes.count * sizeof(Node)) / (4.0 * PAGE_WORDS * info.pages));
    printf("bytes per source triangle: %.2f in stored pages, %.2f in GPU memory\n",
           stored_bytes / (double)info.unique_triangles, (double)info.geometry_bytes / (double)info.unique_triangles);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fprintf(stderr, "usage: bench_cook FILE [THREADS]\n");
        return 2;
    }
    Source source;
    if (source_read(argv[1], NULL, &source) != SCREE_OK)
        return fail();
    ScreeCookDesc desc = {.threads = argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : 0};
    ScreeAsset *asset = NULL;
    double start = clock_seconds();
    clock_t cpu_start = clock();
    if (cook_source(&source, &desc, &asset) != SCREE_OK)
        return fail();
    double cpu_seconds = (double)(clock() - cpu_start) / CLOCKS_PER_SEC;
    double seconds = clock_seconds() - start;
    print_asset(asset);
    printf("%.2f s, %.2f s of CPU: %.3f million triangles per CPU second\n", seconds, cpu_seconds,
           (double)scree_asset_info(asset).unique_triangles / cpu_seconds / 1e6);
    scree_asset_destroy(asset);
    return 0;
}
