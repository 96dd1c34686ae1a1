/* Lengauer and Tarjan's method with path compression, and with no recursion, since a chain of calls
 * can be a million long. Vertices are numbered as a depth-first search finds them, from the root's
 * 0. */
#include "analysis/dominators.h"

#define NONE SIZE_MAX

/* The calls from or to each function as linked lists, numbered from 1. */
typedef struct {
    size_t *first;
    size_t *next;
} Links;

typedef struct {
    size_t function;
    size_t parent; /* in the search */
    size_t semi;
    size_t ancestor;
    size_t best; /* the one with the least `semi` on the way to the ancestor */
    size_t dominator;
    size_t bucket; /* the first whose `semi` this is, and the next such; 0 for none */
    size_t next_in_bucket;
} Vertex;

typedef struct {
    const ProfileCall *calls;
    Links from;
    Links to;
    bool *is_entry;
    size_t *numbers; /* of each function; 0 until it is found */
    Vertex *vertices;
    size_t found;
    size_t *path;
} Search;

static size_t add_vertex(Search *search, size_t function, size_t parent) {
    size_t number = search->numbers[function] = ++search->found;
    search->vertices[number] = (Vertex){function, parent, number, NONE, number};
    return number;
}

/* Uses up the lists of calls from the functions that it finds. */
static void explore(Search *search, size_t entry) {
    for (size_t at = add_vertex(search, entry, 0); at != 0;) {
        size_t *call = &search->from.first[search->vertices[at].function];
        if (*call == 0) {
            at = search->vertices[at].parent;
            continue;
        }
        size_t callee = search->calls[*call - 1].callee;
        *call = search->from.next[*call];
        at = search->numbers[callee] ? at : add_vertex(search, callee, at);
    }
}

static size_t least_above(Search *search, size_t start) {
    Vertex *all = search->vertices;
    size_t length = 0;
    for (size_t at = start; all[at].ancestor != NONE && all[all[at].ancestor].ancestor != NONE;
         at = all[at].ancestor) {
        search->path[length++] = at;
    }
    while (length > 0) {
        Vertex *vertex = &all[search->path[--length]];
        const Vertex *above = &all[vertex->ancestor];
        vertex->best = all[above->best].semi < all[vertex->best].semi ? above->best : vertex->best;
        vertex->ancestor = above->ancestor;
    }
    return all[start].best;
}

static void settle(Search *search, size_t number) {
    Vertex *all = search->vertices;
    Vertex *vertex = &all[number];
    vertex->semi = search->is_entry[vertex->function] ? 0 : vertex->semi;
    for (size_t call = search->to.first[vertex->function]; call; call = search->to.next[call]) {
        size_t semi =
            all[least_above(search, search->numbers[search->calls[call - 1].caller])].semi;
        vertex->semi = semi < vertex->semi ? semi : vertex->semi;
    }
    vertex->next_in_bucket = all[vertex->semi].bucket;
    all[vertex->semi].bucket = number;
    vertex->ancestor = vertex->parent;
    for (size_t at = all[vertex->parent].bucket; at; at = all[at].next_in_bucket) {
        size_t least = least_above(search, at);
        all[at].dominator = all[least].semi < all[at].semi ? least : vertex->parent;
    }
    all[vertex->parent].bucket = 0;
}

static void link_call(Links *links, size_t function, size_t call) {
    links->next[call] = links->first[function];
    links->first[function] = call;
}

Dominators dominators_find(Arena *arena, size_t count, const ProfileCall *calls,
                           size_t call_count) {
    SCOPED_ARENA(scratch);
    Search search = {
        calls,
        .from = {NEW_ARRAY(&scratch, size_t, count), NEW_ARRAY(&scratch, size_t, call_count + 1)},
        .to = {NEW_ARRAY(&scratch, size_t, count), NEW_ARRAY(&scratch, size_t, call_count + 1)},
        .is_entry = NEW_ARRAY(&scratch, bool, count),
        .numbers = NEW_ARRAY(&scratch, size_t, count),
        .vertices = NEW_ARRAY(&scratch, Vertex, count + 1),
        .path = NEW_ARRAY(&scratch, size_t, count),
    };
    Vertex *all = search.vertices;
    all[0] = (Vertex){count, .ancestor = NONE};
    for (size_t i = 0; i < call_count; i++) {
        if (calls[i].caller != calls[i].callee) {
            link_call(&search.from, calls[i].caller, i + 1);
            link_call(&search.to, calls[i].callee, i + 1);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (search.to.first[i] == 0) {
            search.is_entry[i] = true;
            explore(&search, i);
        }
    }
    for (size_t i = 0; i < count; i++) {
        search.is_entry[i] |= search.numbers[i] == 0;
    }
    for (size_t i = 0; i < count; i++) {
        if (search.numbers[i] == 0) {
            explore(&search, i);
        }
    }
    for (size_t number = count; number > 0; number--) {
        settle(&search, number);
    }
    Dominators tree = {NEW_ARRAY(arena, size_t, count), NEW_ARRAY(arena, size_t, count)};
    for (size_t number = 1; number <= count; number++) {
        Vertex *vertex = &all[number];
        if (vertex->dominator != vertex->semi) {
            vertex->dominator = all[vertex->dominator].dominator;
        }
        tree.parents[vertex->function] = all[vertex->dominator].function;
        tree.order[number - 1] = vertex->function;
    }
    return tree;
}
