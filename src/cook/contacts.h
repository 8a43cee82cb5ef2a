/* The spots where a body has a layer next to it. They stay in the spill, in sets that a cache loads for queries. */
#ifndef SCREE_COOK_CONTACTS_H
#define SCREE_COOK_CONTACTS_H

#include "base/memory.h"
#include "cook/bvh.h"
#include "cook/progress.h"
#include "cook/resident.h"

enum {
    CONTACT_SET_MAX = 1 << 12
};

/* In the coordinates of the body's mesh. */
typedef struct Contact {
    RankedBox extent; /* ranked by the gap */
    float area;       /* an estimate of the layer's area that it represents */
    Vec3 normal;
    Vec3 point;         /* at which the gap was measured */
    uint32_t placement; /* the instance of the body in which it was found */
} Contact;

typedef struct Contacts {
    Array(Blob) runs; /* of up to CONTACT_SET_MAX each, until they are indexed */
    Array(struct ContactSet) sets;
    Bvh bvh; /* over the sets */
    Residents *residents;
} Contacts;

ScreeResult contacts_index(const Cook *cook, Residents *residents, Contacts *contacts);
void contacts_free(Spill *spill, Contacts *contacts);

typedef struct ContactQuery {
    const Contacts *contacts;
    float limit; /* of the gap; the caller may lower it */
    BvhQuery sets, within;
    Resident *held;
} ContactQuery;

/* Lists the contacts whose extent touches the box. A set that fails to load counts as empty: see residents_check. */
ContactQuery contact_query(const Contacts *contacts, Box box, float limit);
bool contact_query_next(ContactQuery *query, Contact *out);
void contact_query_end(ContactQuery *query);

#endif
