#include "pages/replication_section.h"

#include "notebook/replications.h"
#include "pages/record_pages.h"
#include "pages/run_cases.h"
#include "pages/wording.h"

static const struct {
    const char *name;
    const char *phrase;
} agreements[] = {
    [AGREEMENT_FULL] = {"full", "agrees"},
    [AGREEMENT_SMALLER] = {"smaller", "agrees, though the change is smaller"},
    [AGREEMENT_LARGER] = {"larger", "agrees, and the change is larger"},
    [AGREEMENT_OTHER_RESULT] = {"other-result", "disagrees"},
    [AGREEMENT_OUTPUT_CHANGED] = {"output-changed", "disagrees, since the output changed"},
    [AGREEMENT_LIMIT_EXCEEDED] = {"limit-exceeded", "disagrees, since a limit is exceeded"},
    [AGREEMENT_UNCLEAR] = {"unclear", "neither agrees nor disagrees clearly"},
    [AGREEMENT_UNTESTED] = {"untested", "cannot be held against the original"},
    [AGREEMENT_OTHER_CODE] = {"other-code", "is of an earlier form of the change"},
};

static Tone tone_of(Agreement agreement) {
    if (agreement_holds(agreement)) {
        return TONE_GOOD;
    }
    return agreement_fails(agreement) ? TONE_BAD : TONE_DOUBTFUL;
}

static void agreement_keys(Node *object, Agreement agreement) {
    bool is_known = agreement_holds(agreement) || agreement_fails(agreement);
    doc_field(object, "agrees", NULL,
              is_known ? cell_boolean(agreement_holds(agreement)) : cell_missing());
    doc_field(object, "agreement", NULL, cell_text(agreements[agreement].name));
}

void replications_keys(Node *page, const ReplicationList *replications) {
    Arena *arena = doc_arena(page);
    Node *list = doc_only_for(doc_list(page, "replications"), AUDIENCE_JSON);
    EACH (item, replications) {
        const Run *run = item->run;
        Node *object = doc_group(list, NULL, NULL);
        doc_field(object, "run", NULL, cell_id(arena, 'r', run->id));
        doc_field(object, "uid", NULL, cell_text(run->uid));
        doc_field(object, "author", NULL, cell_text(run->author));
        doc_field(object, "started_at", NULL, cell_timestamp(run->started_at));
        doc_field(object, "cpu", NULL, cell_text(run->machine.cpu));
        estimate_fields(object, "speedup", item->speedup);
        doc_field(object, "verdict", NULL, cell_verdict(item->metric, item->verdict));
        doc_field(object, "outcome", NULL, cell_outcome(item->outcome));
        agreement_keys(object, item->agreement);
        doc_field(object, "other_inputs", NULL, cell_boolean(item->has_other_inputs));
        doc_field(object, "forgotten", NULL, cell_boolean(run->forgotten));
    }
}

/* "r9, Ryzen 7 5800X, gcc 12.2.0". */
static const char *circumstances(Arena *arena, const Replication *item) {
    const Run *run = item->run;
    const char *const parts[] = {
        run_display_name(arena, run),
        run->machine.cpu,
        toolchain_phrase(arena, run),
        item->has_other_inputs ? "other inputs" : NULL,
        run->status == RUN_COMPLETE ? NULL : run_status_names[run->status],
        run->forgotten ? "forgotten" : NULL,
    };
    StringList known = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!text_is_empty(parts[i])) {
            LIST_ADD(arena, &known, parts[i]);
        }
    }
    return strings_join(arena, &known, ", ");
}

static const char *result_of(Arena *arena, const Metric *metric, Estimate speedup,
                             Verdict verdict) {
    const char *result = result_phrase(arena, metric, speedup, verdict);
    return result ? result : "no result";
}

void replications_lines(Node *page, const ReplicationList *replications) {
    Arena *arena = doc_arena(page);
    EACH (item, replications) {
        const char *author = item->run->author;
        doc_line(page, tone_of(item->agreement), "Repeated%s%s: %s, which %s (%s).",
                 author ? " by " : "", author ? author : "",
                 result_of(arena, item->metric, item->speedup, item->verdict),
                 agreements[item->agreement].phrase, circumstances(arena, item));
    }
}

const char *replications_tally(Arena *arena, const ReplicationList *replications) {
    size_t agreeing = 0;
    size_t disagreeing = 0;
    EACH (item, replications) {
        agreeing += agreement_holds(item->agreement);
        disagreeing += agreement_fails(item->agreement);
    }
    size_t others = replications->count - agreeing - disagreeing;
    StringList parts = {0};
    if (agreeing > 0) {
        LIST_ADD(arena, &parts,
                 text_printf(arena, "%zu agree%s", agreeing, agreeing == 1 ? "s" : ""));
    }
    if (disagreeing > 0) {
        LIST_ADD(arena, &parts,
                 text_printf(arena, "%zu disagree%s", disagreeing, disagreeing == 1 ? "s" : ""));
    }
    if (others > 0) {
        LIST_ADD(arena, &parts, text_printf(arena, "%zu undecided", others));
    }
    return parts.count > 0 ? strings_join(arena, &parts, ", ") : NULL;
}

int page_replication(Project *project, Node *page, const TestedChange *change, const Run *run,
                     Error *error) {
    Arena *arena = project->arena;
    const Comparison *original = change->comparison;
    ReplicationList all;
    TRY(page_run(project, page, run, PAGE_BRIEF, error));
    TRY(replications_load(project, change->experiment, original, &all, error));
    Formatted name = format_id('e', change->experiment->id);
    const char *author = original->after->author;
    EACH (item, &all) {
        if (item->run->id == run->id) {
            agreement_keys(page, item->agreement);
            doc_line(
                page, tone_of(item->agreement), "%s measured %s%s%s. This replication %s.",
                name.text, result_of(arena, original->metric, original->speedup, original->verdict),
                author ? " for " : "", author ? author : "", agreements[item->agreement].phrase);
        }
    }
    if (all.count > 1) {
        doc_line(page, TONE_PLAIN, "Of its %zu replications, %s; `benchbook show %s` lists them.",
                 all.count, replications_tally(arena, &all), name.text);
    }
    return 0;
}
