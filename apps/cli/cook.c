#include "commands.h"
#include "outputs.h"
#include "paths.h"
#include "reading.h"

#include <stdio.h>

static const OutputFormat cooked_format = {"a cooked model", {".scree"}, .needs_extension = true};

static Status save(const Options *options, const ScreeAsset *asset, const ScreeCookDesc *desc, const Output *output) {
    if (options->face_ids && !scree_asset_info(asset).face_ids)
        return FAIL("%s: it was cooked without face ids; cook its source again", options->file);
    if ((options->position_step || options->texture_quality) && scree_asset_info(asset).file_bytes)
        return FAIL("%s: %s cannot change a cooked file; cook its source again", options->file,
                    options->position_step ? "--step" : "--texture-quality");
    system_defer_interrupts();
    ScreeResult result = scree_asset_save(asset, output->destination.path, desc);
    console_clear_progress();
    system_resume_interrupts();
    return check(result, NULL);
}

static Status cook(const Options *options, Guard *guard, Progress *progress) {
    Output output = {.path = options->output, .format = &cooked_format};
    TRY(outputs_prepare(&output, 1, guard));

    ScreeCookDesc desc = console_cook_desc(progress);
    desc.threads = options->threads;
    desc.face_ids = options->face_ids;
    desc.position_step = options->position_step;
    desc.texture_quality = (ScreeTextureQuality)options->texture_quality;
    char folder[PATH_BYTES];
    const char *path = output.destination.path;
    snprintf(folder, sizeof folder, "%.*s", (int)(path_last_part(path) - path), path);
    TRY(reading_apply(options, output.destination.is_stream ? NULL : folder, &desc));
    desc.files = guard_watch_model(guard, progress);
    ScreeAsset *asset = NULL;
    ScreeResult opened = scree_asset_open_files(options->files, options->file_count, &desc, &asset);
    Status status = guard->has_refused ? STATUS_FAILED : check(opened, NULL);

    progress->activity = "writing";
    if (status == STATUS_DONE)
        status = save(options, asset, &desc, &output);
    scree_asset_destroy(asset);
    return status;
}

Status command_cook(const Options *options) {
    if (!options->output)
        return WRONG_USAGE("cook needs -o OUT.scree; see 'scree cook --help'");
    Guard guard = {.options = options};
    Progress progress = {.activity = "cooking"};
    Status status = cook(options, &guard, &progress);
    guard_free(&guard);
    return status;
}
