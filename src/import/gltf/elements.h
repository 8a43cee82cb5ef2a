/* An accessor's elements in memory. C++ includes this too. */
#ifndef SCREE_IMPORT_GLTF_ELEMENTS_H
#define SCREE_IMPORT_GLTF_ELEMENTS_H

#include <scree/core.h>

typedef enum GltfComponent {
    GLTF_NO_COMPONENT,
    GLTF_INT8 = 5120,
    GLTF_UINT8 = 5121,
    GLTF_INT16 = 5122,
    GLTF_UINT16 = 5123,
    GLTF_UINT32 = 5125,
    GLTF_FLOAT = 5126,
} GltfComponent;

/* All zero means none. */
typedef struct GltfAccessor {
    const uint8_t *bytes; /* of any alignment */
    size_t stride;        /* the size of an element, or 0 when all are zero */
    uint32_t count;
    uint32_t width; /* components in an element */
    GltfComponent component;
    bool normalized;
} GltfAccessor;

#endif
