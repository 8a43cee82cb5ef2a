#include "cook/contacts.h"

typedef struct ContactSet {
    Resident resident;
    const Spill *spill;
    Blob blob; /* in the order of their BVH */
    RankedBox extent;
} ContactSet;

typedef struct LoadedSet {
    Contact *contacts;
    Bvh bvh;
} LoadedSet;

static RankedBox box_of_contact(const void *contacts, uint32_t item) {
    return ((const Contact *)contacts)[item].extent;
}

static RankedBox box_of_set(const void *sets, uint32_t item) {
    return ((const ContactSet *)sets)[item].extent;
}

static ScreeResult load_set(Resident *resident, void *object, size_t *bytes) {
    const ContactSet *set = (const ContactSet *)resident;
    LoadedSet *loaded = object;
    uint32_t count = (uint32_t)(set->blob.size / sizeof(Contact)), *order = NULL;
    TRY(ALLOCATE(loaded->contacts, count));
    TRY(spill_read(set->spill, set->blob, 0, loaded->contacts, set->blob.size));
    TRY(ALLOCATE(order, count));
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    TRY(bvh_build_in_order(loaded->contacts, count, box_of_contact, order, &loaded->bvh));
    *bytes = set->blob.size + bvh_bytes(&loaded->bvh);
    return SCREE_OK;
}

static void unload_set(void *object) {
    LoadedSet *loaded = object;
    free(loaded->contacts);
    bvh_free(&loaded->bvh);
}

static const ResidentKind set_kind = {sizeof(LoadedSet), load_set, unload_set};

/* `found` has room for twice `count`. */
static ScreeResult add_set(const Cook *cook, Contact *found, uint32_t count, Contacts *contacts) {
    TRY(ARRAY_PUSH(contacts->sets, (ContactSet){.resident.kind = &set_kind, .spill = cook->scratch}));
    ContactSet *set = &contacts->sets.items[contacts->sets.count - 1];
    Bvh bvh;
    ScreeResult result = bvh_build(cook->jobs, found, count, box_of_contact, &bvh);
    if (result == SCREE_OK) {
        set->extent = bvh.nodes[bvh.row_starts[bvh.row_count - 1]];
        for (uint32_t i = 0; i < count; i++)
            found[count + i] = found[bvh.order[i]];
        result = spill_put(cook->scratch, found + count, count * sizeof *found, &set->blob);
    }
    bvh_free(&bvh);
    return result;
}

/* Consecutive runs come from neighbouring pieces, so they make compact sets. */
static ScreeResult merge_runs(const Cook *cook, Contact *found, Contacts *contacts) {
    uint32_t count = 0;
    for (Blob *run = contacts->runs.items; run < contacts->runs.items + contacts->runs.count; run++) {
        if (count + run->size / sizeof *found > CONTACT_SET_MAX) {
            TRY(add_set(cook, found, count, contacts));
            count = 0;
        }
        TRY(spill_read(cook->scratch, *run, 0, found + count, run->size));
        count += (uint32_t)(run->size / sizeof *found);
        spill_drop(cook->scratch, run);
    }
    return add_set(cook, found, count, contacts);
}

ScreeResult contacts_index(const Cook *cook, Residents *residents, Contacts *contacts) {
    if (!contacts->runs.count)
        return SCREE_OK;
    contacts->residents = residents;
    size_t total = 0;
    for (size_t i = 0; i < contacts->runs.count; i++)
        total += contacts->runs.items[i].size / sizeof(Contact);
    Contact *found = NULL;
    TRY(ALLOCATE(found, 2 * MIN(total, CONTACT_SET_MAX)));
    ScreeResult result = merge_runs(cook, found, contacts);
    free(found);
    TRY(result);
    return bvh_build(cook->jobs, contacts->sets.items, (uint32_t)contacts->sets.count, box_of_set, &contacts->bvh);
}

void contacts_free(Spill *spill, Contacts *contacts) {
    for (size_t i = 0; i < contacts->runs.count; i++)
        spill_drop(spill, &contacts->runs.items[i]);
    for (size_t i = 0; i < contacts->sets.count; i++)
        spill_drop(spill, &contacts->sets.items[i].blob);
    free(contacts->runs.items);
    free(contacts->sets.items);
    bvh_free(&contacts->bvh);
}

ContactQuery contact_query(const Contacts *contacts, Box box, float limit) {
    return (ContactQuery){.contacts = contacts, .limit = limit, .sets = bvh_query(&contacts->bvh, box, limit)};
}

bool contact_query_next(ContactQuery *query, Contact *out) {
    query->sets.limit = query->within.limit = query->limit;
    uint32_t item = 0;
    while (!query->held || !bvh_query_next(&query->within, &item)) {
        contact_query_end(query);
        if (!bvh_query_next(&query->sets, &item))
            return false;
        Resident *resident = &query->contacts->sets.items[item].resident;
        const LoadedSet *loaded = resident_acquire(query->contacts->residents, resident);
        if (!loaded)
            return false;
        query->held = resident;
        query->within = bvh_query(&loaded->bvh, query->sets.box, query->limit);
    }
    *out = ((const Contact *)query->within.bvh->items)[item];
    return true;
}

void contact_query_end(ContactQuery *query) {
    if (query->held)
        resident_release(query->held);
    query->held = NULL;
}
