/* The interface between source_read and each format's reader. */
#ifndef SCREE_IMPORT_READER_H
#define SCREE_IMPORT_READER_H

#include "base/file.h"
#include "import/cleanup.h"

/* All zero but for `progress`. */
typedef struct ReadProgress {
    ScreeProgress progress;
    _Atomic uint64_t bytes;
    atomic_bool is_reporting; /* stays set once the read is cancelled */
} ReadProgress;

/* Readers leave the path out of errors and warnings; source_read adds it. */
typedef struct ReadRequest {
    const char *path; /* locates referenced files, which are opened only through companion.h */
    const char *root; /* the folder that they must lie in; NULL for the model's */
    FileReader *file; /* not empty */
    Workspace *workspace;
    ReadProgress *progress;
    const ScreeLogger *logger;
    ScreeFileWatcher files;
    ScreeFileProvider provider;
    const SourceWatcher *watcher; /* may be NULL */
} ReadRequest;

/* Counts bytes of work, and now and then gives the caller a chance to cancel. Safe on any thread. */
ScreeResult reader_advance(const ReadRequest *request, uint64_t bytes);

/* Each adds to an empty source, which the caller frees on failure too. Static meshes are left as chunks, made by
 * cleanup_store. The caller cleans the others, and reports the defects of all. */
ScreeResult gltf_read(const ReadRequest *request, Source *source, Defects *defects);
ScreeResult ply_read(const ReadRequest *request, Source *source, Defects *defects);
ScreeResult obj_read(const ReadRequest *request, Source *source, Defects *defects);
ScreeResult stl_read(const ReadRequest *request, Source *source, Defects *defects);

/* Gives an empty source one empty mesh and one instance of it. */
ScreeResult source_add_lone_mesh(Source *source);

/* Makes the base colour white, so that vertex colours or a texture show unmodified. */
static inline void material_whiten(AssetMaterial *material) {
    for (int channel = 0; channel < 3; channel++)
        material->factors.base_color[channel] = 1;
}

#endif
