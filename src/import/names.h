/* String interning: numbers distinct byte strings in order of first appearance. */
#ifndef SCREE_IMPORT_NAMES_H
#define SCREE_IMPORT_NAMES_H

#include "asset/description.h"
#include "import/text.h"

/* All zero is empty. */
typedef struct Names {
    Arena arena;
    Array(Text) list;
    uint32_t *slots; /* an open-addressing hash table of numbers plus 1 */
    size_t slot_count;
} Names;

/* The name's number, or NO_INDEX. */
uint32_t names_find(const Names *names, Text name);

/* Gives the name's number, and keeps a copy of the name if it is new. */
ScreeResult names_add(Names *names, Text name, uint32_t *number);

void names_free(Names *names);

/* A copy of one string, for when the text that held it moves on. All zero is empty; release it with free(items). */
typedef Array(char) Name;

ScreeResult name_set(Name *name, Text text);

static inline Text name_text(const Name *name) {
    return name->count ? (Text){name->items, name->items + name->count} : text_of("");
}

#endif
