#include "import/profiles/inlining.h"

#include <stdlib.h>
#include <string.h>

typedef LIST(size_t) IndexList;

typedef struct {
    const char *name;
    IndexList hosts;
    IndexList callees; /* of its inlined code */
    size_t function;   /* in the tally; NO_FUNCTION when it is left in its hosts */
} Inlined;

typedef struct {
    Arena *arena;
    Tally *tally;
    Map places;
    LIST(Inlined) inlined;
    IndexList *chains; /* for each site, into `inlined`: the innermost first */
} Unfolding;

static int by_place(const void *left_item, const void *right_item) {
    const CodeSite *left = left_item;
    const CodeSite *right = right_item;
    int order = strcmp(left->object, right->object);
    return order ? order : (left->address > right->address) - (left->address < right->address);
}

static void add_index(Arena *arena, IndexList *list, size_t index) {
    if (index != NO_FUNCTION && (list->count == 0 || *LIST_LAST(list) != index)) {
        LIST_ADD(arena, list, index);
    }
}

static void note_site(Unfolding *work, const CodeSite *site, const StringList *names,
                      IndexList *chain) {
    EACH (name, names) {
        size_t place = work->inlined.count;
        if (!map_find(&work->places, *name, &place)) {
            map_put(work->arena, &work->places, *name, place);
            LIST_ADD(work->arena, &work->inlined, (Inlined){*name});
        }
        add_index(work->arena, &work->inlined.items[place].hosts, site->host);
        add_index(work->arena, &work->inlined.items[place].callees, site->callee);
        bool is_new = true;
        EACH (inner, chain) {
            is_new &= *inner != place;
        }
        if (is_new) {
            LIST_ADD(work->arena, chain, place);
        }
    }
}

/* One object at a time, and each address once. */
static void find_chains(Unfolding *work, const Inlining *inlining) {
    const CodeSite *sites = inlining->sites.items;
    for (size_t start = 0, end = 0; start < inlining->sites.count; start = end) {
        IdList addresses = {0};
        for (; end < inlining->sites.count && text_equal(sites[end].object, sites[start].object);
             end++) {
            if (end == start || sites[end].address != sites[end - 1].address) {
                LIST_ADD(work->arena, &addresses, sites[end].address);
            }
        }
        StringList *names = NEW_ARRAY(work->arena, StringList, addresses.count);
        inlining->finder->find(inlining->finder->context, work->arena, sites[start].object,
                               &addresses, names);
        for (size_t i = start; i < end; i++) {
            names += i > start && sites[i].address != sites[i - 1].address;
            note_site(work, &sites[i], names, &work->chains[i]);
        }
    }
}

typedef struct {
    IndexList *callees; /* of each function that was called */
    size_t *marks;      /* of the last search that reached it */
    size_t mark;
} CallSearch;

static void search_from(CallSearch *search, size_t start) {
    SCOPED_ARENA(scratch);
    IndexList waiting = {0};
    LIST_ADD(&scratch, &waiting, start);
    while (waiting.count > 0) {
        size_t function = waiting.items[--waiting.count];
        if (search->marks[function] != search->mark) {
            search->marks[function] = search->mark;
            LIST_ADD_ALL(&scratch, &waiting, &search->callees[function]);
        }
    }
}

/* `called` is the same function where it was not inlined, or NO_FUNCTION. */
static bool runs_inside_itself(CallSearch *search, const Inlined *inlined, size_t called) {
    search->mark++;
    EACH (callee, &inlined->callees) {
        search_from(search, *callee);
    }
    bool found = called != NO_FUNCTION && search->marks[called] == search->mark;
    if (called != NO_FUNCTION) {
        search_from(search, called);
    }
    EACH (host, &inlined->hosts) {
        found |= search->marks[*host] == search->mark;
    }
    return found;
}

static int add_functions(Unfolding *work, Error *error) {
    Tally *tally = work->tally;
    size_t count = tally->functions.count;
    CallSearch search = {NEW_ARRAY(work->arena, IndexList, count),
                         NEW_ARRAY(work->arena, size_t, count)};
    Map called = {0};
    for (size_t i = 0; i < count; i++) {
        map_put(work->arena, &called, tally->functions.items[i].name, i);
    }
    EACH (call, &tally->calls) {
        LIST_ADD(work->arena, &search.callees[call->caller], call->callee);
    }
    EACH (inlined, &work->inlined) {
        size_t same = NO_FUNCTION;
        map_find(&called, inlined->name, &same);
        inlined->function = NO_FUNCTION;
        if (!runs_inside_itself(&search, inlined, same)) {
            TRY(tally_function(tally, inlined->name, &inlined->function, error));
        }
    }
    return 0;
}

static int move_cost(Unfolding *work, const CodeSite *site, const IndexList *chain, Error *error) {
    Tally *tally = work->tally;
    size_t inner = site->callee;
    EACH (place, chain) {
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): with no items, chains are empty */
        size_t function = work->inlined.items[*place].function;
        if (function == NO_FUNCTION) {
            continue;
        }
        if (inner == NO_FUNCTION) {
            tally_costs(tally, site->host)->self -= site->cost;
            tally_costs(tally, function)->self += site->cost;
        }
        tally_costs(tally, function)->inclusive += site->cost;
        TRY(tally_call(tally, function, inner, error));
        inner = function;
    }
    return tally_call(tally, site->host, inner, error);
}

int inlining_apply(Tally *tally, Error *error) {
    SCOPED_ARENA(scratch);
    Inlining *inlining = tally->inlining;
    size_t count = inlining->sites.count;
    if (count == 0) {
        return 0;
    }
    Unfolding work = {&scratch, tally, .chains = NEW_ARRAY(&scratch, IndexList, count)};
    qsort(inlining->sites.items, count, sizeof(CodeSite), by_place);
    find_chains(&work, inlining);
    TRY(add_functions(&work, error));
    for (size_t i = 0; i < count; i++) {
        TRY(move_cost(&work, &inlining->sites.items[i], &work.chains[i], error));
    }
    return 0;
}
