#include "commands.h"
#include "outputs.h"

static Status save(const Options *options, const ScreeAsset *asset, const ScreeCookDesc *desc) {
    if (options->face_ids && !scree_asset_info(asset).face_ids)
        return FAIL("%s: it was cooked without face ids; cook its source again", options->file);
    if (options->position_step && scree_asset_info(asset).file_bytes)
        return FAIL("%s: --step cannot change a cooked file; cook its source again", options->file);
    system_defer_interrupts();
    ScreeResult result = scree_asset_save(asset, options->output, desc);
    console_clear_progress();
    system_resume_interrupts();
    return check(result, NULL);
}

Status command_cook(const Options *options) {
    if (!options->output)
        return WRONG_USAGE("cook needs -o OUT.scree; see 'scree cook --help'");
    TRY(outputs_prepare(&(Output){.path = options->output}, 1, options->file));

    Progress progress = {.activity = "cooking"};
    ScreeCookDesc desc = console_cook_desc(&progress);
    desc.threads = options->threads;
    desc.face_ids = options->face_ids;
    desc.position_step = options->position_step;
    ScreeAsset *asset = NULL;
    TRY(check(scree_asset_open(options->file, &desc, &asset), NULL));

    progress.activity = "writing";
    Status status = save(options, asset, &desc);
    scree_asset_destroy(asset);
    return status;
}
