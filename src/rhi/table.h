/* The resource table. A slot points at a descriptor through a word in a buffer, so it can change in step with the GPU's
 * work, while a descriptor is written only when no frame can be using it. */
#ifndef SCREE_RHI_TABLE_H
#define SCREE_RHI_TABLE_H

#include "rhi/commands.h"

/* Numbers from 1, each given out again only when the GPU has finished the frame that gave it back. */
typedef struct Numbers {
    uint32_t used; /* the highest given out so far */
    uint32_t oldest, waiting;
    struct {
        uint32_t number;
        uint64_t frame;
    } ring[TABLE_SLOT_COUNT];
} Numbers;

typedef struct TableSlot {
    uint32_t generation; /* odd while it is in use */
    TableTies *resource; /* NULL: empty */
    uint32_t next;       /* of the same resource */
    uint32_t binding, element, mips;
} TableSlot;

typedef struct Table {
    SetLayout layout;
    BoundSet set; /* its layout is NULL until the table is complete */
    ScreeBuffer word_buffer;
    ScreeTexture default_texture;
    ScreeSampler default_sampler;
    uint64_t first_fence; /* of the submission with its first upload, which may have failed */

    Numbers numbers[TABLE_BINDING_COUNT]; /* of each array's elements; those of TABLE_WORDS are the slots */
    TableSlot slots[TABLE_SLOT_COUNT];
    uint32_t words[TABLE_SLOT_COUNT];
    uint32_t first_changed, end_changed; /* the words that the GPU lacks */
} Table;

ScreeResult table_layout(ScreeDevice *device, const SetLayout **out);

/* Empties the object's slots. Needs the table's lock and the device's. */
void table_forget(ScreeDevice *device, Object *object);

/* Brings a slot's word up to date at the next submission. Needs the table's lock. */
void table_refresh(Table *table, uint32_t slot);

/* Notes what barriers that were just recorded mean for the table, and records the uploads that tell shaders. */
ScreeResult table_follow_barriers(ScreeCommands *commands, const Barrier *barriers, uint32_t count);

/* Fills in those uploads, now that the lists' order is known. Sets `first` if there is work to run before them. */
ScreeResult table_submit(ScreeDevice *device, ScreeCommands *const *lists, uint32_t count, Recorder **first);

/* Undoes table_submit, as the lists did not reach the GPU. */
void table_take_back(ScreeDevice *device, ScreeCommands *const *lists, uint32_t count);

#endif
