/* Finds layers: surfaces that look different and lie close together, such as a decal and its base. A simplification
 * error that is invisible elsewhere can swap their depth order. */
#ifndef SCREE_COOK_LAYERS_H
#define SCREE_COOK_LAYERS_H

#include "cook/contacts.h"
#include "cook/probe.h"

/* All zero means no layers. */
typedef struct Layers {
    Residents residents; /* keeps the failure of any load, for whoever probes or queries contacts to check */
    Prober prober;
    Contacts *contacts; /* per body; NULL if none has any, and then the bodies may be freed early */
    _Atomic bool has_normal_offsets;
} Layers;

/* `out` starts zero, and needs freeing even after a failure. */
ScreeResult layers_find(Cook *cook, uint64_t cache_bytes, const SceneDescription *description, const ScreeAsset *asset,
                        const Body *bodies, Layers *out);
void layers_free(Layers *layers);

#endif
