/* A model as its source file has it, whatever the format. */
#ifndef SCREE_IMPORT_SOURCE_H
#define SCREE_IMPORT_SOURCE_H

#include "asset/description.h"
#include "base/workspace.h"
#include "import/chunks.h"

/* After source_read: every index is in range, every number that a triangle uses is finite, no triangle has two corners
 * at one position in every pose, every part has a material, and some instance has a triangle. A mesh may have none. */
typedef struct Source {
    SceneDescription description;
    Array(PlainMesh) meshes;
    /* With a workspace, there is a list for each mesh, in its scratch spill. A mesh that has chunks has no arrays, and
     * of its counts only triangle_count and source_triangle_count. Skinned and morphed meshes stay in memory. */
    Array(ChunkList) chunks;
    Workspace *workspace; /* borrowed; NULL if all is in memory */
} Source;

/* Gives the source a workspace, and moves to chunks each static mesh that is still in memory. */
ScreeResult source_spill(Source *source, Workspace *workspace);

/* The reverse, for one mesh. */
ScreeResult source_load_mesh(Source *source, size_t mesh);

/* The messages for a well-formed file that has nothing to draw. */
#define NO_TRIANGLES "no triangles"
#define ONLY_POINTS_OR_LINES "no triangles, only points or lines, which Scree does not draw"

/* Whether the extension is that of a source format. */
bool source_has_reader(const char *path);

/* Reads a file by its extension. Errors and warnings begin with the path. `logger` may be NULL. */
ScreeResult source_read(const char *path, const ScreeLogger *logger, Source *out);

typedef enum ReferenceUse {
    REFERENCE_READ,      /* if it exists inside the root */
    REFERENCE_MENTIONED, /* the model names it, but the reader has no use for it */
} ReferenceUse;

/* Notified of each referenced file before a reader looks for it, whether or not it exists. `is_absolute` is false if
 * the reference was relative to another file's folder. */
typedef struct SourceWatcher {
    void (*looking_for)(void *user, const char *path, bool is_absolute, ReferenceUse use);
    void *user;
} SourceWatcher;

/* source_read with the logger, root and file watcher of `desc`; errors and warnings lack the path. `watcher` may be
 * NULL. With a workspace, which may be NULL too, it keeps within the working memory and leaves meshes in chunks. */
ScreeResult source_read_watched(const char *path, const ScreeCookDesc *desc, const SourceWatcher *watcher,
                                Workspace *workspace, Source *out);

/* Copies the caller's arrays into a source with one instance, under the same guarantees. `material` may be NULL. */
ScreeResult source_from_mesh(const ScreeMeshDesc *mesh, const ScreeMaterialDesc *material, const ScreeLogger *logger,
                             Source *out);

void source_free(Source *source);

#endif
