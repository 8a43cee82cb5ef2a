#include "cook/textures/textures.h"

#include "asset/tile_store.h"
#include "cook/textures/tile_choice.h"
#include "cook/textures/tiler.h"
#include "cook/textures/uv_masks.h"

#include <stdio.h>
#include <string.h>

enum {
    SMALLEST_CLASS_BYTES = 4 << 20, /* see cook_classes */
    ENCODERS_SHARE = 4,             /* the encoding threads get at most one part in this many of the working memory */
};

/* One image in one use. The table's list runs parallel to these until the broken ones are dropped. */
typedef struct TextureJob {
    uint32_t image;
    TexelUse use;
    uint32_t next_of_image; /* or NO_INDEX */
    uint64_t bytes;         /* of memory to cook it */
    char *problem;          /* why its image cannot be decoded, a heap block; or NULL */
    uint32_t final_index;
} TextureJob;

typedef struct TextureCook {
    TilerDesc tiler;
    const SceneDescription *description;
    TextureTable *table;
    Array(TextureJob) jobs;
    UvMask *masks; /* for each job */
    uint32_t *first_of_image;
    uint64_t above_bytes, up_to_bytes; /* the class of jobs that is running */
    TransferFunction functions[2];     /* by is_srgb */
} TextureCook;

static TexelUse texel_use(const ScreeMaterialDesc *factors, MapKind kind) {
    TexelUse use = {.is_srgb = kind == MAP_BASE_COLOR || kind == MAP_EMISSIVE,
                    .has_alpha = kind == MAP_BASE_COLOR && factors->alpha_mode != SCREE_ALPHA_OPAQUE};
    float cutoff = factors->alpha_cutoff / factors->base_color[3];
    if (use.has_alpha && factors->alpha_mode == SCREE_ALPHA_MASK && cutoff > 0 && cutoff <= 1)
        use.cutoff = (uint8_t)ceilf(cutoff * 255);
    return use;
}

static bool is_same_use(TexelUse a, TexelUse b) {
    return a.is_srgb == b.is_srgb && a.has_alpha == b.has_alpha && a.cutoff == b.cutoff;
}

static ScreeResult find_job(TextureCook *cook, uint32_t image, TexelUse use, uint32_t *out) {
    *out = cook->first_of_image[image];
    while (*out != NO_INDEX && !is_same_use(cook->jobs.items[*out].use, use))
        *out = cook->jobs.items[*out].next_of_image;
    if (*out != NO_INDEX)
        return SCREE_OK;
    AssetTexture texture = {
        .name = cook->description->images.items[image].name, .is_srgb = use.is_srgb, .is_mask = use.cutoff};
    if (texture.name) {
        texture.name = arena_string(&cook->table->names, texture.name);
        if (!texture.name)
            return SCREE_ERROR_MEMORY;
    }
    TRY(ARRAY_PUSH(cook->table->list, texture));
    TRY(ARRAY_PUSH(cook->jobs, (TextureJob){.image = image, .use = use, .next_of_image = cook->first_of_image[image]}));
    *out = cook->first_of_image[image] = (uint32_t)cook->jobs.count - 1;
    return SCREE_OK;
}

static ScreeResult list_jobs(TextureCook *cook) {
    const SceneDescription *description = cook->description;
    TRY(ALLOCATE(cook->first_of_image, description->images.count));
    memset(cook->first_of_image, 0xFF, description->images.count * sizeof *cook->first_of_image);
    for (size_t i = 0; i < description->materials.count; i++) {
        const AssetMaterial *material = &description->materials.items[i];
        MaterialTextures textures;
        for (MapKind kind = 0; kind < MAP_KIND_COUNT; kind++) {
            uint32_t image = material->maps[kind].image;
            textures.of_map[kind] = NO_INDEX;
            if (image != NO_INDEX && (!material->factors.unlit || kind == MAP_BASE_COLOR))
                TRY(find_job(cook, image, texel_use(&material->factors, kind), &textures.of_map[kind]));
        }
        TRY(ARRAY_PUSH(cook->table->materials, textures));
    }
    return SCREE_OK;
}

/* Keeps the thread's last error for a warning. */
static ScreeResult note_problem(TextureJob *job) {
    size_t size = strlen(scree_error_message()) + 1;
    TRY(ALLOCATE(job->problem, size));
    memcpy(job->problem, scree_error_message(), size);
    return SCREE_OK;
}

static ScreeResult measure_job(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    TextureCook *cook = user;
    TextureJob *job = &cook->jobs.items[index];
    ImageInfo info;
    ScreeResult result = image_measure(&cook->description->images.items[job->image], &info);
    if (result != SCREE_OK)
        return result == SCREE_ERROR_MEMORY ? result : note_problem(job);
    cook->table->list.items[index].width = info.width;
    cook->table->list.items[index].height = info.height;
    job->bytes = tiler_bytes(&info);
    cook->masks[index].is_wanted = !job->use.has_alpha;
    return SCREE_OK;
}

static ScreeResult cook_job(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    TextureCook *cook = user;
    TextureJob *job = &cook->jobs.items[index];
    if (job->bytes <= cook->above_bytes || job->bytes > cook->up_to_bytes)
        return SCREE_OK;
    TextureRecipe recipe = {&cook->description->images.items[job->image], job->use, &cook->functions[job->use.is_srgb],
                            cook->masks[index].bits};
    bool is_broken = false;
    ScreeResult result = tiler_run(&cook->tiler, &recipe, &cook->table->list.items[index], &is_broken);
    return is_broken ? note_problem(job) : result;
}

typedef struct ImageLabel {
    char text[256];
} ImageLabel;

static ImageLabel label_of(const TextureCook *cook, uint32_t image) {
    const char *name = cook->description->images.items[image].name;
    ImageLabel label;
    if (name && *name)
        snprintf(label.text, sizeof label.text, "the image '%s'", name);
    else
        snprintf(label.text, sizeof label.text, "image %u", image);
    return label;
}

/* Runs the jobs in classes of like memory, so that one huge image does not hold all the small ones to one lane. */
static ScreeResult cook_classes(TextureCook *cook) {
    const Workspace *workspace = cook->tiler.cook->workspace;
    uint32_t threads = jobs_thread_count(workspace->jobs);
    uint64_t encoders_bytes = MIN((uint64_t)threads * TILE_SCRATCH_BYTES, workspace->working_bytes / ENCODERS_SHARE);
    uint64_t max_bytes = 0;
    for (size_t i = 0; i < cook->jobs.count; i++) {
        const TextureJob *job = &cook->jobs.items[i];
        TRY(workspace_require(workspace, job->bytes + TILE_SCRATCH_BYTES, label_of(cook, job->image).text));
        max_bytes = MAX(max_bytes, job->bytes);
    }
    for (; cook->up_to_bytes < max_bytes; cook->above_bytes = cook->up_to_bytes) {
        cook->up_to_bytes = MAX(2 * cook->up_to_bytes, SMALLEST_CLASS_BYTES);
        uint64_t each = 0;
        for (size_t i = 0; i < cook->jobs.count; i++)
            each = MAX(each, cook->jobs.items[i].bytes <= cook->up_to_bytes ? cook->jobs.items[i].bytes : 0);
        uint32_t lanes = workspace_lanes(workspace, encoders_bytes, each + TILE_SCRATCH_BYTES);
        cook->tiler.encoder_count = workspace_lanes(workspace, lanes * each, (uint64_t)lanes * TILE_SCRATCH_BYTES);
        TRY(jobs_for_lanes(workspace->jobs, lanes, (uint32_t)cook->jobs.count, cook_job, cook));
    }
    return SCREE_OK;
}

/* Warns once for each broken image, and closes the gaps that its textures leave. */
static void drop_broken(TextureCook *cook) {
    TextureTable *table = cook->table;
    table->list.count = 0;
    for (uint32_t i = 0; i < cook->jobs.count; i++) {
        TextureJob *job = &cook->jobs.items[i];
        job->final_index = job->problem ? NO_INDEX : (uint32_t)table->list.count;
        if (!job->problem) {
            table->list.items[table->list.count++] = table->list.items[i];
            continue;
        }
        texture_drop_rows(&table->list.items[i], cook->tiler.spill);
        if (job->next_of_image == NO_INDEX)
            log_warning(&cook->tiler.cook->desc.logger, "%s is left out: %s", label_of(cook, job->image).text,
                        job->problem);
    }
    for (size_t i = 0; i < table->materials.count; i++) {
        uint32_t *textures = table->materials.items[i].of_map;
        for (MapKind kind = 0; kind < MAP_KIND_COUNT; kind++)
            textures[kind] = textures[kind] == NO_INDEX ? NO_INDEX : cook->jobs.items[textures[kind]].final_index;
    }
}

static ScreeResult cook_all(TextureCook *cook, const Source *source) {
    Cook *shared = cook->tiler.cook;
    TRY(list_jobs(cook));
    if (!cook->jobs.count)
        return SCREE_OK;
    TRY(ALLOCATE(cook->masks, cook->jobs.count));
    TRY(jobs_for(shared->jobs, (uint32_t)cook->jobs.count, measure_job, cook));
    for (size_t i = 0; i < cook->jobs.count; i++)
        shared->work_expected += tiler_work(cook->table->list.items[i].width, cook->table->list.items[i].height);
    for (int is_srgb = 0; is_srgb < 2; is_srgb++)
        transfer_function_init(&cook->functions[is_srgb], is_srgb);
    TRY(uv_masks_make(shared, source, cook->table, cook->masks));
    TRY(cook_classes(cook));
    drop_broken(cook);
    return tiles_finish(cook->table);
}

ScreeResult textures_cook(Cook *cook, Source *source, ScreeAsset *asset) {
    TRY(texture_quality_check(cook->desc.texture_quality));
    if (!source->description.images.count)
        return SCREE_OK;
    TextureCook *textures = NULL;
    TRY(ALLOCATE(textures, 1));
    textures->tiler = (TilerDesc){.cook = cook, .spill = asset->spill};
    textures->description = &source->description;
    textures->table = &asset->textures;
    ScreeResult result = cook_all(textures, source);
    for (size_t i = 0; i < textures->jobs.count; i++)
        free(textures->jobs.items[i].problem);
    for (size_t i = 0; textures->masks && i < textures->jobs.count; i++)
        spill_drop(cook->workspace->scratch, &textures->masks[i].bits);
    free(textures->masks);
    free(textures->jobs.items);
    free(textures->first_of_image);
    free(textures);
    description_drop_images(&source->description);
    return result;
}
