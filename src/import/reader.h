/* The interface between source_read and each format's reader. */
#ifndef SCREE_IMPORT_READER_H
#define SCREE_IMPORT_READER_H

#include "base/file.h"
#include "import/source.h"

/* Readers leave the path out of errors and warnings; source_read adds it. */
typedef struct ReadRequest {
    const char *path; /* locates referenced files, which are opened only through companion.h */
    const char *root; /* the folder that they must lie in; NULL for the model's */
    MappedFile file;  /* not empty */
    const ScreeLogger *logger;
    ScreeFileWatcher files;
    ScreeFileProvider provider;   /* open the model with file_reader_open_from */
    const SourceWatcher *watcher; /* may be NULL */
} ReadRequest;

/* Each adds to an empty source, which the caller frees on failure too. The caller then checks vertex indices, drops
 * degenerate and non-finite triangles, repairs attributes, sets source_triangle_count, and refuses a file without
 * triangles, naming skipped points and lines as the cause if `skipped_points_or_lines` was set. */
ScreeResult gltf_read(const ReadRequest *request, Source *source, bool *skipped_points_or_lines);
ScreeResult ply_read(const ReadRequest *request, Source *source, bool *skipped_points_or_lines);
ScreeResult obj_read(const ReadRequest *request, Source *source, bool *skipped_points_or_lines);
ScreeResult stl_read(const ReadRequest *request, Source *source, bool *skipped_points_or_lines);

/* Gives an empty source one empty mesh and one instance of it. */
ScreeResult source_add_lone_mesh(Source *source, PlainMesh **out);

/* Makes the base colour white, so that vertex colours or a texture show unmodified. */
static inline void material_whiten(AssetMaterial *material) {
    for (int channel = 0; channel < 3; channel++)
        material->factors.base_color[channel] = 1;
}

#endif
