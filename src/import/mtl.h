/* MTL material libraries, as metallic-roughness materials. */
#ifndef SCREE_IMPORT_MTL_H
#define SCREE_IMPORT_MTL_H

#include "import/names.h"
#include "import/reader.h"

typedef struct MtlRequest {
    Names libraries; /* what follows each `mtllib` */
    Names materials;
    bool has_uvs; /* without them, maps are left out */
} MtlRequest;

/* Adds one material to the stage for each name. What is missing or unreadable gives a warning and a default. */
ScreeResult mtl_read(const ReadRequest *model, const MtlRequest *request, Stage *stage);

#endif
