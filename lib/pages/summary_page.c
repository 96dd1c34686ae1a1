#include "pages/summary_page.h"

#include "analysis/as_built.h"
#include "notebook/landing.h"
#include "notebook/replications.h"
#include "notebook/uncommitted.h"
#include "pages/comparison_sentences.h"
#include "pages/metric_sections.h"
#include "pages/replication_section.h"
#include "pages/run_cases.h"
#include "pages/wording.h"
#include "render/terminal.h"

#include <string.h>

enum {
    MESSAGE_WIDTH = 72, /* as git's manual advises */
    LONGEST_COMMAND = 60,
    MOST_CASES = 3,
    MOST_COSTS = 2,
};

typedef struct {
    const char *label;
    const char *text;
} SummaryFact;

/* Its texts are masked, since a secret that is cut or wrapped would not be recognised later. */
typedef struct {
    const char *claim;
    const char *result;
    CaseComparisonList cases;
    const char *remarks; /* the output, the costs and the conclusion; may be empty */
    LIST(SummaryFact) facts;
} WriteUp;

static const char *one_line(const Project *project, const char *text) {
    Arena *arena = project->arena;
    return text_trim(arena,
                     terminal_harmless(arena, secrets_mask_text(arena, &project->secrets, text)));
}

static void add_sentence(Arena *arena, StringList *sentences, const char *text) {
    if (text && *text) {
        bool is_ended = strchr(".!?", text[strlen(text) - 1]);
        LIST_ADD(arena, sentences, is_ended ? text : text_printf(arena, "%s.", text));
    }
}

/* "2.08× faster (1.98-2.17)", or where no change is shown, "inconclusive at 1.02× (0.97-1.06)". */
static const char *figure_phrase(Arena *arena, const Metric *metric, Estimate speedup,
                                 Verdict verdict) {
    const char *word = verdict_word(metric, verdict);
    if (isnan(speedup.value) || !word) {
        return word ? word : "not compared";
    }
    if (!verdict_is_change(verdict)) {
        return text_printf(arena, "%s at %s", word, speedup_phrase(arena, metric, speedup));
    }
    const char *gain = text_printf(arena, "%s %s", factor_either_way(speedup).text, word);
    bool is_loss = verdict == VERDICT_SLOWER;
    return speedup.low < speedup.high
               ? text_printf(arena, "%s (%s)", gain,
                             format_interval(is_loss ? 1 / speedup.high : speedup.low,
                                             is_loss ? 1 / speedup.low : speedup.high)
                                 .text)
               : gain;
}

static const char *result_sentences(Arena *arena, const TestedChange *change) {
    const Comparison *comparison = change->comparison;
    const Metric *metric = comparison->metric;
    StringList sentences = {0};
    add_sentence(
        arena, &sentences,
        text_printf(arena, "%s%s: %s", metric_label_first(arena, metric),
                    comparison->counted > 1
                        ? text_printf(arena, " over %zu cases", comparison->counted)
                        : "",
                    figure_phrase(arena, metric, comparison->speedup, comparison->verdict)));
    const char *untested = untested_phrase(comparison_why_untested(comparison));
    const char *withheld = withheld_phrase(arena, metric, &comparison->withheld);
    const char *predicted =
        change->experiment ? cell_prediction(arena, comparison->expect).text : NULL;
    if (untested) {
        add_sentence(arena, &sentences, text_printf(arena, "That shows nothing: %s", untested));
    } else if (comparison->outcome != OUTCOME_NONE) {
        add_sentence(arena, &sentences,
                     text_printf(arena, "%s%s: %s%s%s", predicted ? "Predicted " : "Hypothesis",
                                 predicted ? predicted : "", outcome_names[comparison->outcome],
                                 withheld ? ", since " : "", withheld ? withheld : ""));
    }
    return strings_join(arena, &sentences, " ");
}

/* Of many, the worst and the best, so that no loss hides behind the mean. */
static CaseComparisonList choose_cases(Arena *arena, const Comparison *comparison) {
    CaseComparisonList counted = {0};
    const CaseComparison *worst = NULL;
    const CaseComparison *best = NULL;
    EACH (item, &comparison->cases) {
        if (!item->left_out) {
            LIST_ADD(arena, &counted, *item);
            worst = !worst || item->gain.value < worst->gain.value ? item : worst;
            best = !best || item->gain.value >= best->gain.value ? item : best;
        }
    }
    if (counted.count <= MOST_CASES || !worst || !best) {
        return counted;
    }
    counted.count = 2;
    counted.items[0] = *best;
    counted.items[0].name = text_printf(arena, "best: %s", best->name);
    counted.items[1] = *worst;
    counted.items[1].name = text_printf(arena, "worst: %s", worst->name);
    return counted;
}

static const char *remark_sentences(Arena *arena, const TestedChange *change) {
    const Comparison *comparison = change->comparison;
    StringList sentences = {0};
    add_sentence(arena, &sentences, comparison_output_sentence(comparison));
    MetricChangeList costs = comparison_costs(arena, comparison);
    StringList further = {0};
    for (size_t i = 0; i < costs.count; i++) {
        const MetricChange *cost = &costs.items[i];
        if (cost->state != LIMIT_NONE) {
            add_sentence(arena, &sentences, limit_phrase(arena, cost, true));
        } else if (i < MOST_COSTS) {
            add_sentence(arena, &sentences, cost_sentence(arena, cost));
        } else {
            LIST_ADD(arena, &further, metric_label(cost->metric));
        }
    }
    if (further.count > 0) {
        add_sentence(arena, &sentences,
                     text_printf(arena, "Also worse: %s", strings_summarise(arena, &further, 3)));
    }
    EACH (limit, &comparison->limits) {
        if (limit->state == LIMIT_KEPT) {
            add_sentence(arena, &sentences, limit_phrase(arena, limit, true));
        }
    }
    if (costs.count == 0 && comparison->controlled && !isnan(comparison->speedup.low)) {
        add_sentence(arena, &sentences, "No other metric got clearly worse");
    }
    const Experiment *experiment = change->experiment;
    add_sentence(arena, &sentences,
                 experiment && experiment->decision == DECISION_DISCARD ? "It was discarded"
                                                                        : NULL);
    if (experiment && experiment->conclusion) {
        add_sentence(arena, &sentences,
                     text_printf(arena, "Conclusion: %s", experiment->conclusion));
    }
    return strings_join(arena, &sentences, " ");
}

static const char *method_phrase(Arena *arena, const Comparison *comparison) {
    if (!comparison->controlled) {
        return "old and new code apart, with no control";
    }
    size_t layouts = as_built_of(comparison).layouts;
    return text_printf(
        arena, "%zu round%s beside the old code%s%s", comparison->rounds,
        text_plural(comparison->rounds),
        layouts > 0 ? text_printf(arena, ", over %zu layouts", layouts) : "",
        comparison->after->attempt > 1
            ? text_printf(arena, ", attempt %lld", (long long)comparison->after->attempt)
            : "");
}

/* The codes of those that bear on what the figures mean, and that no sentence has told. */
static const char *warning_codes(Arena *arena, const Comparison *comparison) {
    const char *const *told = WORDS("output-changed", "limit-exceeded", "no-control", "noisy",
                                    "two-modes", "nothing-changed", "code-changed", "self-timed");
    WarningList lists[] = {comparison->after->warnings, comparison_warnings(arena, comparison)};
    StringList codes = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        EACH (warning, &lists[i]) {
            if (!text_is_one_of(warning->code, told) && !strings_contain(&codes, warning->code)) {
                LIST_ADD(arena, &codes, warning->code);
            }
        }
    }
    return strings_join(arena, &codes, ", ");
}

static void add_fact(const Project *project, WriteUp *up, const char *label, const char *text) {
    if (!text_is_empty(text)) {
        LIST_ADD(project->arena, &up->facts, ((SummaryFact){label, one_line(project, text)}));
    }
}

static WriteUp write_up(const Project *project, const TestedChange *change,
                        const ReplicationList *replications) {
    Arena *arena = project->arena;
    const Comparison *comparison = change->comparison;
    const Run *run = comparison->after;
    const char *claim = change->experiment
                            ? change->experiment->text
                            : text_printf(arena, "%s: %s", run->benchmark,
                                          figure_phrase(arena, comparison->metric,
                                                        comparison->speedup, comparison->verdict));
    WriteUp up = {one_line(project, claim), one_line(project, result_sentences(arena, change)),
                  choose_cases(arena, comparison),
                  one_line(project, remark_sentences(arena, change))};
    const char *command =
        run->definition ? one_line(project, definition_command_line(arena, run->definition)) : NULL;
    add_fact(project, &up, "Benchmark",
             command ? text_printf(arena, "%s (%s)", run->benchmark,
                                   terminal_cut(arena, command, LONGEST_COMMAND))
                     : run->benchmark);
    add_fact(project, &up, "Measured", method_phrase(arena, comparison));
    add_fact(project, &up, "Machine", hardware_phrase(arena, &run->machine));
    add_fact(project, &up, "Toolchain", toolchain_phrase(arena, run));
    add_fact(project, &up, "Warnings", warning_codes(arena, comparison));
    add_fact(project, &up, "Replications", replications_tally(arena, replications));
    add_fact(project, &up, change->experiment ? "Benchbook-Experiment" : "Benchbook-Run",
             format_uid(change->experiment ? change->experiment->uid : run->uid).text);
    return up;
}

static void add_wrapped(Arena *arena, StringList *lines, const char *text) {
    StringList wrapped = *text ? terminal_wrap(arena, text, MESSAGE_WIDTH, false) : (StringList){0};
    EACH (line, &wrapped) {
        LIST_ADD(arena, lines, *line);
    }
}

static const char *case_line(const Project *project, const CaseComparison *item, bool is_alone) {
    Arena *arena = project->arena;
    const char *values = text_printf(arena, "%s -> %s",
                                     value_phrase(arena, item->metric, item->before_summary.median),
                                     value_phrase(arena, item->metric, item->after_summary.median));
    if (is_alone && text_equal(item->name, "default")) {
        return text_printf(arena, "  %s", one_line(project, values));
    }
    const char *figure = figure_phrase(arena, item->metric, item->speedup, item->verdict);
    return text_printf(
        arena, "  %s",
        one_line(project, text_printf(arena, "%s: %s%s%s", item->name, values, is_alone ? "" : ", ",
                                      is_alone ? "" : figure)));
}

/* The facts come last, as git's trailers, so that no line of the user's can be taken for one. */
static const char *commit_message(const Project *project, const WriteUp *up) {
    Arena *arena = project->arena;
    StringList lines = {0};
    bool is_long = terminal_width(up->claim) > MESSAGE_WIDTH;
    LIST_ADD(arena, &lines,
             is_long
                 ? text_printf(arena, "%s…",
                               terminal_wrap(arena, up->claim, MESSAGE_WIDTH - 1, true).items[0])
                 : up->claim);
    LIST_ADD(arena, &lines, "");
    if (is_long) {
        add_wrapped(arena, &lines, up->claim);
        LIST_ADD(arena, &lines, "");
    }
    add_wrapped(arena, &lines, up->result);
    EACH (item, &up->cases) {
        LIST_ADD(arena, &lines, case_line(project, item, up->cases.count == 1));
    }
    add_wrapped(arena, &lines, up->remarks);
    LIST_ADD(arena, &lines, "");
    EACH (fact, &up->facts) {
        LIST_ADD(arena, &lines, text_printf(arena, "%s: %s", fact->label, fact->text));
    }
    return text_printf(arena, "%s\n", strings_join(arena, &lines, "\n"));
}

static void write_pull_request(Node *page, const WriteUp *up) {
    static const Column columns[] = {
        {NULL, "case"}, {NULL, "before", true}, {NULL, "after", true}, {NULL, "result"}};
    Arena *arena = doc_arena(page);
    doc_line(page, TONE_STRONG, "%s", up->claim);
    doc_line(page, TONE_PLAIN, "%s %s", up->result, up->remarks);
    Node *table = doc_table(page, NULL, columns, COUNT_OF(columns));
    EACH (item, &up->cases) {
        doc_row(table, (Cell[]){cell_text(item->name),
                                cell_of_metric(item->metric, item->before_summary.median),
                                cell_of_metric(item->metric, item->after_summary.median),
                                cell_text(figure_phrase(arena, item->metric, item->speedup,
                                                        item->verdict))});
    }
    EACH (fact, &up->facts) {
        doc_field(page, NULL, fact->label, cell_text(fact->text));
    }
}

/* A commit with this message should hold the code that was measured. */
static int warn_of_other_code(Project *project, const Run *run, Error *error) {
    Uncommitted found;
    TRY(uncommitted_find(project, run, &found, error));
    Formatted name = format_id('r', run->id);
    if (found.edited.count > 0) {
        project_warn(project, "work-tree-differs",
                     "these figures are not of the work tree, which differs from %s in %s",
                     name.text, strings_summarise(project->arena, &found.edited, 5));
    }
    if (found.untracked.count > 0) {
        project_warn(project, "work-tree-differs",
                     "%s read %s, which `git commit -a` leaves out until you `git add` it",
                     name.text, strings_summarise(project->arena, &found.untracked, 5));
    }
    return 0;
}

int page_summary(Project *project, Node *page, const TestedChange *change, Error *error) {
    Arena *arena = project->arena;
    const Experiment *experiment = change->experiment;
    const Comparison *comparison = change->comparison;
    ReplicationList replications = {0};
    const char *commit = NULL;
    if (experiment) {
        TRY(replications_load(project, experiment, comparison, &replications, error));
        TRY(landing_find(project, experiment, &commit, error));
    }
    if (!commit && doc_wants(page, AUDIENCE_TEXT | AUDIENCE_JSON)) {
        TRY(warn_of_other_code(project, comparison->after, error));
    }
    WriteUp up = write_up(project, change, &replications);
    const char *message = commit_message(project, &up);
    doc_field(page, "experiment", NULL, cell_id(arena, 'e', experiment ? experiment->id : 0));
    doc_field(page, "run", NULL, cell_id(arena, 'r', comparison->after->id));
    doc_field(page, "commit", NULL, cell_text(commit));
    doc_field(page, "message", NULL, cell_text(message));
    doc_verbatim(doc_group_for(page, AUDIENCE_TEXT), NULL, message);
    add_fact(project, &up, "Commit", commit ? text_printf(arena, "%.12s", commit) : NULL);
    write_pull_request(doc_group_for(page, AUDIENCE_MARKDOWN | AUDIENCE_HTML), &up);
    return 0;
}
