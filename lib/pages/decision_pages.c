#include "pages/decision_pages.h"

#include "analysis/advice.h"
#include "base/words.h"
#include "notebook/criteria_choice.h"
#include "notebook/judging.h"
#include "pages/matrix_page.h"
#include "pages/metric_sections.h"
#include "pages/part_sections.h"
#include "pages/record_pages.h"
#include "pages/wording.h"

#include <math.h>

enum {
    MOST_NAMED_FILES = 6
};

static void describe_code(Project *project, Node *page, const Before *before) {
    Arena *arena = project->arena;
    const char *code = code_describe(arena, &before->code);
    StringList paths;
    if (!before_differs_in(project, before, &paths)) {
        doc_field(page, "differs", NULL, cell_missing());
        doc_line(page, TONE_FAINT, "Before: %s. How the files differ from it is not known.", code);
        return;
    }
    doc_texts(page, "differs", &paths);
    if (paths.count == 0) {
        doc_line(page, TONE_FAINT, "Before: %s, the same code as the work tree.", code);
    } else {
        doc_line(page, TONE_DOUBTFUL, "Before: %s. The work tree differs from it in %zu file%s: %s",
                 code, paths.count, text_plural(paths.count),
                 strings_summarise(arena, &paths, MOST_NAMED_FILES));
    }
}

static void describe_definition(Arena *arena, Node *page, const Before *before) {
    const Run *run = before->run;
    if (!run || !run->definition || !before->remembered) {
        return;
    }
    StringList changes = definition_changes(arena, run->definition, before->remembered);
    if (changes.count > 0) {
        doc_line(page, TONE_DOUBTFUL, "The definition of %s differs from that of %s in: %s.",
                 before->benchmark, format_id('r', run->id).text,
                 strings_join(arena, &changes, ", "));
    }
}

static int describe_prediction(Project *project, Node *page, const Experiment *experiment,
                               Error *error) {
    Arena *arena = project->arena;
    Criteria criteria;
    TRY(criteria_of_benchmark(project, experiment->benchmark, &criteria, error));
    criteria = criteria_overridden(arena, &criteria, &experiment->criteria);
    const char *judged = criteria_judged(&criteria);
    if (!criteria_are_default(&criteria)) {
        StringList parts = {0};
        LimitList limits = criteria_limits(arena, &criteria);
        LIST_ADD(arena, &parts, judged);
        EACH (limit, &limits) {
            LIST_ADD(
                arena, &parts,
                text_printf(arena, "%s may get %g%% worse", limit->metric, limit->fraction * 100));
        }
        doc_line(page, TONE_FAINT, "Judged by %s.", strings_join(arena, &parts, "; "));
    }
    if (!isnan(experiment->expect)) {
        const Metric *metric = metric_built_in(judged);
        doc_line(page, TONE_FAINT, "Predicted: %s%s%s.",
                 cell_prediction(arena, experiment->expect).text, metric ? ", " : " better",
                 metric ? change_phrase(arena, metric, experiment->expect) : "");
    }
    parts_section(doc_group_for(page, AUDIENCE_PEOPLE), &experiment->parts);
    return 0;
}

static void describe_opening(Project *project, Node *page, const Experiment *experiment,
                             const Before *before) {
    Arena *arena = project->arena;

    const char *next = experiment->benchmark
                           ? text_printf(arena, "the next run of %s", experiment->benchmark)
                           : "the next run";
    const char *id = cell_id(arena, 'e', experiment->id).text;
    if (before->run) {
        doc_line(page, TONE_STRONG, "%s  recorded; %s tests it against %s", id, next,
                 format_id('r', before->run->id).text);
    } else if (before->is_revision) {
        doc_line(page, TONE_STRONG, "%s  recorded; %s tests it against %.7s", id, next,
                 before->code.commit);
    } else {
        doc_line(page, TONE_STRONG, "%s  recorded; %s becomes its \"before\"", id, next);
        doc_line(page, TONE_PLAIN, "So time the code as it is, before you change it: %s",
                 experiment->benchmark ? "benchbook run" : "benchbook run -- COMMAND");
    }
    if (before->run || before->is_revision) {
        describe_code(project, page, before);
        describe_definition(arena, page, before);
    }
}

int page_opening(Project *project, Node *page, const Opening *opening, Error *error) {
    Node *record = doc_group_for(page, AUDIENCE_JSON);
    TRY(page_experiment(project, record, &opening->experiment, error));
    describe_opening(project, page, &opening->experiment, &opening->before);
    TRY(describe_prediction(project, page, &opening->experiment, error));
    if (opening->closed) {
        Formatted id = format_id('e', opening->closed->id);
        doc_line(page, TONE_FAINT,
                 "%s is closed without a decision; `conclude --experiment %s` can still give one.",
                 id.text, id.text);
    }
    return 0;
}

static const char *folder_phrase(const Definition *definition) {
    const char *folder = definition_get(definition, SETTING_FOLDER);
    return folder ? folder : "the project's top folder";
}

static const char *amending_command(Arena *arena, const Experiment *experiment,
                                    const Definition *from, const Definition *to) {
    return text_printf(arena, "benchbook run %s %s", words_quote(arena, experiment->benchmark),
                       definition_amendment(arena, from, to));
}

static int describe_way_back(Project *project, Node *page, const Experiment *experiment,
                             Error *error) {
    Arena *arena = project->arena;
    const Definition *remembered = NULL;
    const Definition *old = NULL;
    TRY(before_find_way_back(project, experiment, &remembered, &old, error));
    if (!old) {
        return 0;
    }
    StringList changes = definition_changes(arena, old, remembered);
    doc_line(page, TONE_DOUBTFUL, "%s still has the discarded definition (%s). To go back, in %s:",
             experiment->benchmark, strings_join(arena, &changes, ", "), folder_phrase(old));
    doc_line(page, TONE_PLAIN, "  %s", amending_command(arena, experiment, remembered, old));
    return 0;
}

static void describe_reversal(Node *page, const Experiment *experiment, const Reversal *reversal) {
    Arena *arena = doc_arena(page);
    const char *again = NULL;
    if (reversal->paths.count > 0) {
        doc_line(page, TONE_PLAIN, "Put back as before: %s. To undo that:",
                 strings_summarise(arena, &reversal->paths, MOST_NAMED_FILES));
        doc_line(page, TONE_FAINT, "  %s", reversal->undo);
    }
    if (reversal->restored) {
        StringList changes = definition_changes(arena, reversal->restored, reversal->dropped);
        again = amending_command(arena, experiment, reversal->restored, reversal->dropped);
        doc_line(page, TONE_PLAIN, "%s has its earlier definition again (%s). To undo that, in %s:",
                 experiment->benchmark, strings_join(arena, &changes, ", "),
                 folder_phrase(reversal->dropped));
        doc_line(page, TONE_FAINT, "  %s", again);
    }
    if (reversal->paths.count == 0 && !reversal->restored) {
        doc_line(page, TONE_FAINT, "There was nothing to put back.");
    }
    Node *keys = doc_only_for(doc_group(page, "reverted", NULL), AUDIENCE_JSON);
    doc_texts(keys, "files", &reversal->paths);
    doc_field(keys, "undo_files", NULL, cell_text(reversal->undo));
    doc_field(keys, "undo_definition", NULL, cell_text(again));
}

int page_conclusion(Project *project, Node *page, const Conclusion *conclusion, Error *error) {
    const Experiment *experiment = conclusion->experiment;
    Comparison *comparison = NULL;
    TRY(judge_experiment(project, project->arena, experiment, RUN_WITH_SAMPLES, &comparison,
                         error));
    const char *outcome =
        comparison ? outcome_phrase(comparison->outcome, comparison->verdict, &comparison->withheld)
                   : NULL;
    bool is_kept = experiment->decision == DECISION_KEEP;
    doc_line(page, TONE_STRONG, "%s  %s: %s", format_id('e', experiment->id).text,
             is_kept ? "kept" : "discarded", experiment->text);
    if (outcome) {
        doc_line(page, TONE_PLAIN, "Outcome: %s, %s in %s.", outcome,
                 isnan(comparison->speedup.value) && comparison->counted > 0
                     ? verdict_word(comparison->metric, comparison->verdict)
                     : estimate_phrase(project->arena, comparison->metric, comparison->speedup),
                 format_id('r', comparison->after->id).text);
        MetricChangeList costs = comparison_costs(project->arena, comparison);
        costs_lines(page, &costs);
    } else {
        doc_line(page, TONE_DOUBTFUL, "No run has tested it.");
    }
    if (conclusion->reverts) {
        describe_reversal(page, experiment, &conclusion->reversal);
    } else if (!is_kept) {
        doc_line(page, TONE_FAINT, "No file was touched%s",
                 comparison && comparison_can_be_reverted(comparison)
                     ? text_printf(project->arena,
                                   ". To undo the change: benchbook conclude --discard --revert "
                                   "--experiment %s",
                                   format_id('e', experiment->id).text)
                     : ": undo the change yourself.");
        TRY(describe_way_back(project, page, experiment, error));
    }
    if (is_kept && comparison && comparison->after->side_name) {
        TRY(matrix_adoption_lines(project, page, comparison->after, error));
    }
    Node *record = doc_group_for(page, AUDIENCE_JSON);
    return page_experiment(project, record, experiment, error);
}
