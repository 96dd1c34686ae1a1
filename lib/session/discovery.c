#include "session/discovery.h"

#include "base/clock.h"
#include "session/case_choice.h"
#include "session/warmup.h"

#include <math.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const StringList *patterns;
    const CaseOwners *owners; /* NULL unless shards share the cases; then there are no patterns */
    Map of_other_shards;      /* the names that the suite in hand has listed */
    bool has_listed;
    StringList seen; /* every name, wanted or not */
    const char *last_words;
} Discovery;

const char *discovered_name(Arena *arena, const char *reported, const PlannedCase *planned) {
    bool is_plain = !planned->input && planned->parameters.count == 0;
    return is_plain ? reported : text_printf(arena, "%s %s", reported, planned->name);
}

static bool is_wanted(const Discovery *discovery, const FoundSuite *suite, const char *name) {
    Arena *arena = discovery->arena;
    const PlannedCase *planned = suite->invoker->turn->item;
    if (discovery->owners) {
        return case_is_owned(discovery->owners, discovered_name(arena, name, planned));
    }
    const char *label = suite->invocation.suite.label;
    const char *labelled = label ? text_printf(arena, "%s (%s)", name, label) : name;
    return case_is_chosen(discovery->patterns, name) ||
           case_is_chosen(discovery->patterns, discovered_name(arena, name, planned)) ||
           case_is_chosen(discovery->patterns, discovered_name(arena, labelled, planned));
}

/* A shard goes by the list where there is one. Were it to ask again of a reported name, which may
 * be longer, a case could fall to no shard at all. */
static bool is_wanted_as_reported(const Discovery *discovery, const FoundSuite *suite,
                                  const char *name) {
    if (!discovery->owners || !discovery->has_listed) {
        return is_wanted(discovery, suite, name);
    }
    const char *listed = suite->invocation.suite.harness->lists_families
                             ? text_copy_part(discovery->arena, name, strcspn(name, "/"))
                             : name;
    return !map_find(&discovery->of_other_shards, listed, NULL);
}

/* A pattern can match a NAME/... only if its start, to the first slash or star, matches NAME. */
static bool may_hold_wanted(const Discovery *discovery, const char *family) {
    StringList starts = {0};
    EACH (pattern, discovery->patterns) {
        size_t length = strcspn(*pattern, "/*");
        LIST_ADD(discovery->arena, &starts,
                 text_copy_part(discovery->arena, *pattern, length + ((*pattern)[length] == '*')));
    }
    return case_is_chosen(&starts, family);
}

static int choose_from_list(Discovery *discovery, FoundSuite *suite, Error *error) {
    Invocation *invocation = &suite->invocation;
    StringList names = {0};
    TRY(invoker_list(suite->invoker, &invocation->suite, &names, error));
    EACH (name, &names) {
        bool wanted = is_wanted(discovery, suite, *name) ||
                      (!discovery->owners && invocation->suite.harness->lists_families &&
                       may_hold_wanted(discovery, *name));
        StringList *list = wanted ? &invocation->wanted : &invocation->unwanted;
        LIST_ADD(discovery->arena, list, *name);
        if (!wanted) {
            LIST_ADD(discovery->arena, &discovery->seen, *name);
        }
    }
    discovery->has_listed = names.count > 0;
    discovery->of_other_shards = map_of(discovery->arena, &invocation->unwanted);
    return 0;
}

static bool has_case(const FoundSuite *suite, const char *name) {
    EACH (item, &suite->cases) {
        if (text_equal(item->name, name)) {
            return true;
        }
    }
    return false;
}

static int warm_up(Discovery *discovery, FoundSuite *suite, const char *only, Error *error) {
    Invocation invocation = suite->invocation;
    HarnessReport report;
    invocation.only = only;
    TRY(invoker_measure(suite->invoker, invocation, "the warm-up", &report, error));
    suite->warmup_ns += report.execution.reading.metrics[METRIC_WALL];
    discovery->last_words = report.last_words;
    EACH (item, &report.run->cases) {
        LIST_ADD(discovery->arena, &discovery->seen, item->name);
        bool wanted = is_wanted_as_reported(discovery, suite, item->name);
        if (wanted && !(only && has_case(suite, item->name))) {
            LIST_ADD(discovery->arena, &suite->cases, *item);
        }
        if (!invocation.suite.harness->list) {
            StringList *list = wanted ? &suite->invocation.wanted : &suite->invocation.unwanted;
            LIST_ADD(discovery->arena, list, item->name);
        }
    }
    return 0;
}

static int discover_cases(Discovery *discovery, FoundSuite *suite, Error *error) {
    const Invocation *invocation = &suite->invocation;
    const Harness *harness = invocation->suite.harness;
    discovery->has_listed = false;
    if ((discovery->patterns->count == 0 && !discovery->owners) || !harness->list) {
        return warm_up(discovery, suite, NULL, error);
    }
    TRY(choose_from_list(discovery, suite, error));
    if (invocation->wanted.count == 0 && invocation->unwanted.count > 0) {
        return 0;
    }
    /* A script around the harness may not pass on the flag that lists. */
    if (invocation->wanted.count == 0 || !harness->can_run_one ||
        !harness->can_run_one(&invocation->suite)) {
        return warm_up(discovery, suite, NULL, error);
    }
    EACH (name, &invocation->wanted) {
        TRY(warm_up(discovery, suite, *name, error));
    }
    return 0;
}

static int discover_all(Discovery *discovery, Rounds *rounds, Side *side, const char *folder,
                        FoundSuiteList *found, Error *error) {
    Arena *arena = discovery->arena;
    for (size_t index = 0; index < side->plan.cases.count; index++) {
        Invoker *invoker = NEW(arena, Invoker);
        *invoker = (Invoker){rounds->executor, &side->turns[index], side->turns[index].command,
                             text_printf(arena, "%s/%zu", folder, index)};
        SuiteList suites = {0};
        double started_ns = clock_now_ns();
        TRY(invoker_find_suites(invoker, &suites, error));
        bool were_compiled = suites.count > 0 && suites.items[0].label;
        if (were_compiled) {
            side->run->executable.bytes = NAN; /* the compiler's size is not the program's */
            side->run->build_ns = fmax(side->run->build_ns, 0) + clock_now_ns() - started_ns;
        }
        EACH (each, &suites) {
            FoundSuite suite = {invoker, {arena, *each}, index};
            TRY(discover_cases(discovery, &suite, error));
            if (suite.cases.count > 0) {
                LIST_ADD(arena, found, suite);
            }
        }
    }
    return 0;
}

int discover_suites(Rounds *rounds, Side *side, const char *folder, FoundSuiteList *found,
                    Error *error) {
    Discovery discovery = {rounds->executor->arena, &rounds->chosen_cases, rounds->owners,
                           .last_words = ""};
    TRY(warmup_start_watching(rounds, side, error));
    int result = discover_all(&discovery, rounds, side, folder, found, error);
    rounds->executor->tracer = NULL;
    if (result == 0 && found->count == 0 && discovery.seen.count > 0) {
        result =
            discovery.owners ? 0 : case_refuse_choice(discovery.patterns, &discovery.seen, error);
    } else if (result == 0 && found->count == 0) {
        error_set(error, ERROR_COMMAND, "the harness reported no benchmark%s",
                  discovery.last_words);
        result = FAIL_HINT(error, "check --harness and the command's own filter; a script around "
                                  "the harness must pass on its arguments, with \"$@\"");
    }
    return result < 0 ? rounds_blame(rounds, side, error)
                      : warmup_end_watching(rounds, side, error);
}
