#include "commands.h"
#include "formats.h"
#include "info_parts.h"
#include "reading.h"

static Report *info_to_report(const ScreeAssetInfo *info) {
    Report *report = report_create();
    report_begin_object(report, NULL);
    report_integer(report, "triangles", info->triangles);
    report_integer(report, "unique_triangles", info->unique_triangles);
    report_integer(report, "instances", info->instances);
    report_integer(report, "meshes", info->meshes);
    report_integer(report, "materials", info->materials);
    report_integer(report, "cameras", info->cameras);
    report_begin_list(report, "bounds");
    for (int corner = 0; corner < 2; corner++) {
        report_begin_list(report, NULL);
        for (int axis = 0; axis < 3; axis++)
            report_real(report, NULL, info->bounds[corner][axis]);
        report_end_list(report);
    }
    report_end_list(report);
    if (info->file_bytes) {
        report_integer(report, "clusters", info->clusters);
        report_integer(report, "levels", info->levels);
        report_integer(report, "root_triangles", info->root_triangles);
        report_integer(report, "pages", info->pages);
        report_integer(report, "file_bytes", info->file_bytes);
        report_integer(report, "geometry_bytes", info->geometry_bytes);
        report_integer(report, "textures", info->textures);
        report_integer(report, "texture_bytes", info->texture_bytes);
        report_flag(report, "face_ids", info->face_ids);
    }
    report_end_object(report);
    return report;
}

Status command_info(const Options *options) {
    ScreeCookDesc desc = {.logger = console_logger()};
    TRY(reading_apply(options, NULL, &desc));
    if (options->parts)
        return info_list_parts(options, &desc);
    ScreeAssetInfo info;
    TRY(check(scree_assets_describe(options->files, options->file_count, &desc, (ScreePartVisitor){0}, &info), NULL));
    return print_result(info_to_report(&info), options->json);
}
