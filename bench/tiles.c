/* Cooks images into textures at each quality on one thread, and reads all their mips back. */
#include "asset/texture.h"
#include "base/file.h"
#include "cook/cook.h"
#include "import/image.h"

#include <stdio.h>
#include <time.h>

static double processor_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

/* On a triangle whose UVs cover all of it. */
static ScreeResult cook_image(const char *path, ScreeTextureQuality quality, ScreeAsset **out) {
    static const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0}, uvs[] = {0, 0, 2, 0, 0, 2};
    Source source;
    FileReader *file = NULL;
    TRY(source_from_mesh(&(ScreeMeshDesc){.vertex_count = 3, .triangle_count = 1, .positions = positions, .uvs = {uvs}},
                         NULL, NULL, &source));
    TRY(file_reader_open(path, &file));
    TRY(ARRAY_PUSH(source.description.images, image_in_file(file)));
    source.description.materials.items->maps[MAP_BASE_COLOR].image = 0;
    TRY(cook_source(&source, &(ScreeCookDesc){.threads = 1, .texture_quality = quality}, out));
    return asset_texture_count(*out) ? SCREE_OK : FAIL(SCREE_ERROR_FORMAT, "it cannot be decoded");
}

/* Leaves the first mip in `out`. Returns through `texels` how many all mips have. */
static ScreeResult read_mips(const ScreeAsset *asset, Image *out, double *texels) {
    TextureInfo info = asset_texture_info(asset, 0);
    TexelCache *cache = NULL;
    TRY(texel_cache_create(1 << 20, &cache));
    ScreeResult result = SCREE_OK;
    *texels = 0;
    for (uint32_t mip = info.mip_count; mip-- > 0 && result == SCREE_OK;) {
        TexelRect rect = {mip, 0, 0, MAX(info.width >> mip, 1), MAX(info.height >> mip, 1)};
        result = texel_cache_read(cache, asset, 0, rect, out->rgba, (size_t)info.width * 4);
        *texels += (double)rect.width * rect.height;
    }
    texel_cache_destroy(cache);
    return result;
}

static double psnr(Image a, Image b) {
    double sum = 0, count = (double)a.width * a.height;
    for (size_t i = 0; i < (size_t)a.width * a.height * 4; i++)
        sum += (a.rgba[i] - b.rgba[i]) * (a.rgba[i] - b.rgba[i]);
    return 10 * log10(255.0 * 255 * 3 * count / sum);
}

static ScreeResult time_quality(const char *path, ScreeTextureQuality quality, Image source, Image read) {
    static const char *const names[] = {"auto", "lossless", "compact"};
    ScreeAsset *asset = NULL;
    double start = processor_seconds(), pixels = (double)source.width * source.height, texels = 0;
    TRY(cook_image(path, quality, &asset));
    double cooked = processor_seconds();
    ScreeResult result = read_mips(asset, &read, &texels);
    double read_seconds = processor_seconds() - cooked;
    if (result == SCREE_OK)
        printf("  %-8s %5.2f bits a pixel with mips; %5.1f dB; cooks a pixel in %4.1f ns; reads a texel in %.1f ns\n",
               names[quality], 8 * (double)scree_asset_info(asset).texture_bytes / pixels, psnr(source, read),
               (cooked - start) / pixels * 1e9, read_seconds / texels * 1e9);
    scree_asset_destroy(asset);
    return result;
}

static ScreeResult time_file(const char *path) {
    FileReader *file = NULL;
    TRY(file_reader_open(path, &file));
    AssetImage image = image_in_file(file);
    Image source, read = {0};
    ScreeResult result = image_decode(&image, &source);
    if (result == SCREE_OK)
        result = image_decode(&image, &read);
    if (result == SCREE_OK)
        printf("%s: %u by %u, %.2f bits a pixel\n", path, source.width, source.height,
               8 * (double)image.size / source.width / source.height);
    for (int quality = 0; quality <= SCREE_TEXTURE_QUALITY_COMPACT && result == SCREE_OK; quality++)
        result = time_quality(path, (ScreeTextureQuality)quality, source, read);
    free(source.rgba);
    free(read.rgba);
    file_reader_close(file);
    return result;
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        if (time_file(argv[i]) != SCREE_OK) {
            fprintf(stderr, "%s: %s\n", argv[i], scree_error_message());
            return 1;
        }
    }
    return 0;
}
