/* Finding accessors, and reading them as floats or integers. */
#ifndef SCREE_IMPORT_GLTF_ACCESSOR_H
#define SCREE_IMPORT_GLTF_ACCESSOR_H

#include "import/gltf/elements.h"
#include "import/gltf/gltf.h"

/* A bounds-checked accessor whose elements are still in a file or on a tape, decompressed and with sparse values
 * applied. The stride is 0 when all are zero. It has no padding, so equal bytes mean equal elements. */
typedef struct GltfTable {
    Table table;
    uint32_t width; /* components in an element */
    uint16_t component, normalized;
} GltfTable;

/* The type of 32-bit indices, without any. */
extern const GltfTable gltf_index_type;

typedef struct GltfKnownAccessor {
    GltfTable stored;     /* all zero until it is first used */
    const uint8_t *bytes; /* its packed elements, once it has been loaded */
} GltfKnownAccessor;

/* Finds the accessor that `owner[key]` refers to, or gives NULL if the key is absent. It must have `width` components,
 * unless that is 0. */
ScreeResult gltf_find_accessor(Gltf *gltf, const Json *owner, const char *key, uint32_t width, const GltfTable **out);

/* The same, but loads it into memory. All zero if the key is absent. */
ScreeResult gltf_accessor(Gltf *gltf, const Json *owner, const char *key, uint32_t width, GltfAccessor *out);

/* The elements that the gatherer has selected, until its next fetch. Their bytes are NULL if it defers. */
ScreeResult gltf_fetch(Gatherer *gatherer, const GltfTable *table, GltfAccessor *out);

/* Reads consecutive elements of an accessor that holds indices. Changes the selection. */
ScreeResult gltf_read_indices(Gatherer *gatherer, const GltfTable *table, uint32_t first, uint32_t count,
                              uint32_t *out);

/* The number of components per element, from the accessor's JSON alone. */
ScreeResult gltf_accessor_width(const Json *json, uint32_t *width);

static inline bool gltf_is_unsigned(GltfComponent component) {
    return component == GLTF_UINT8 || component == GLTF_UINT16 || component == GLTF_UINT32;
}

void gltf_element(const GltfAccessor *accessor, uint32_t index, float *out);
void gltf_floats(const GltfAccessor *accessor, void *out);

#endif
