/* Orders all passes: of those that wait for nothing, the one added first goes next. */
#include "graph/graph.h"

#include "base/maths.h"

typedef struct Follower {
    struct Follower *next;
    uint32_t pass;
} Follower;

typedef struct Node {
    Follower *followers;
    uint32_t waits;   /* for this many passes that have no step yet; NO_INDEX once it has a step itself */
    uint32_t blocker; /* one of those passes, when looking for a cycle */
} Node;

static ScreeResult add_edge(Arena *arena, Node *nodes, uint32_t first, uint32_t second) {
    if (first == NO_INDEX || second == NO_INDEX || first == second)
        return SCREE_OK;
    Follower *follower;
    TRY(ARENA_ALLOCATE(arena, follower, 1));
    *follower = (Follower){nodes[first].followers, second};
    nodes[first].followers = follower;
    nodes[second].waits++;
    return SCREE_OK;
}

static ScreeResult add_edges(ScreeGraph *graph, Node *nodes) {
    for (uint32_t pass = 0; pass < graph->passes.count; pass++)
        for (const GraphUse *use = graph->passes.items[pass].uses; use; use = use->next) {
            const GraphVersion *version = &graph->versions.items[use->version];
            TRY(add_edge(&graph->arena, nodes, version->writer, pass));
            TRY(add_edge(&graph->arena, nodes, pass, version->next_writer));
        }
    return SCREE_OK;
}

/* Every pass without a step waits for another such pass, so going from blocker to blocker ends in a cycle. */
static ScreeResult report_cycle(const ScreeGraph *graph, Node *nodes) {
    uint32_t start = 0;
    for (uint32_t pass = 0; pass < graph->passes.count; pass++)
        for (const Follower *follower = nodes[pass].followers; follower; follower = follower->next)
            if (nodes[pass].waits != NO_INDEX) {
                start = follower->pass;
                nodes[start].blocker = pass;
            }
    for (size_t i = 0; i < graph->passes.count; i++)
        start = nodes[start].blocker;

    error_set("a cycle: pass '%s'", graph->passes.items[start].desc.name);
    uint32_t pass = start;
    do {
        const char *joint = pass == start ? "" : ", which";
        pass = nodes[pass].blocker;
        error_set("%s%s must run after '%s'", scree_error_message(), joint, graph->passes.items[pass].desc.name);
    } while (pass != start);
    return SCREE_ERROR_ARGUMENT;
}

ScreeResult graph_order_passes(ScreeGraph *graph) {
    Node *nodes;
    TRY(ARENA_ALLOCATE(&graph->arena, nodes, graph->passes.count));
    TRY(add_edges(graph, nodes));
    for (uint32_t next = 0; next < graph->passes.count;) {
        uint32_t pass = next++;
        if (nodes[pass].waits)
            continue;
        nodes[pass].waits = NO_INDEX;
        TRY(ARRAY_PUSH(graph->steps, (GraphStep){.pass = pass}));
        for (const Follower *follower = nodes[pass].followers; follower; follower = follower->next)
            if (--nodes[follower->pass].waits == 0)
                next = MIN(next, follower->pass);
    }
    return graph->steps.count == graph->passes.count ? SCREE_OK : report_cycle(graph, nodes);
}
