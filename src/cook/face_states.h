/* The cooker refers to a face state by a key: its index in a table or, without a table, its material's index. */
#ifndef SCREE_COOK_FACE_STATES_H
#define SCREE_COOK_FACE_STATES_H

#include "asset/cluster.h"
#include "asset/mesh.h"

/* All zero is no table. Push states in any order, and sort them before using keys. */
typedef Array(FaceState) FaceStateTable;

static inline FaceState face_state_of_key(FaceStateTable table, uint32_t key) {
    return table.items ? table.items[key] : (FaceState){.material = key};
}

/* `face_state` must be in the table. */
uint32_t key_of_face_state(FaceStateTable table, FaceState face_state);

/* Also drops repeats. */
void face_states_sort(FaceStateTable *table);

/* Adds to a sorted table, unless the state is there. */
ScreeResult face_states_insert(FaceStateTable *table, FaceState face_state);

#endif
