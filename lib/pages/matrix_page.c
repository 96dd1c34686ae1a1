#include "pages/matrix_page.h"

#include "notebook/matrices.h"
#include "pages/advice_section.h"
#include "pages/comparison_page.h"
#include "pages/wording.h"

enum {
    MOST_IN_A_REPORT = 5,
    MOST_SIDES_IN_A_REPORT = 12, /* for people */
};

/* A better placed side that only the build was to tell from this one, or NULL. */
static const Run *twin_of(Arena *arena, const Matrix *matrix, const Placing *placing) {
    const Run *run = placing->run;
    for (const Placing *other = matrix->placings.items; other < placing; other++) {
        if (run->executable.sha256 && run->executable.path[0] != '/' &&
            text_equal(run->executable.sha256, other->run->executable.sha256) && run->definition &&
            other->run->definition) {
            StringList changes = definition_changes(arena, run->definition, other->run->definition);
            if (changes.count == 1 && strings_contain(&changes, settings[SETTING_BUILD].name)) {
                return other->run;
            }
        }
    }
    return NULL;
}

static Cell remark_cell(Arena *arena, const Matrix *matrix, const Placing *placing) {
    static const char *const reasons[] = {[BARRED_LIMIT] = "beyond a limit",
                                          [BARRED_OUTPUT] = "output differs",
                                          [BARRED_UNJUDGED] = "lacks figures",
                                          [BARRED_FAILED] = "failed"};
    if (placing->barred) {
        return cell_toned(cell_text(reasons[placing->barred]), TONE_BAD);
    }
    const Run *twin = twin_of(arena, matrix, placing);
    if (twin) {
        const char *id = run_display_name(arena, twin);
        return cell_toned(cell_text(text_printf(arena, "same executable as %s", id)),
                          TONE_DOUBTFUL);
    }
    return placing->dropped_out ? cell_toned(cell_text("dropped out"), TONE_FAINT) : cell_missing();
}

static void add_row(Node *table, const Matrix *matrix, const Placing *placing,
                    const Metric *metric) {
    Arena *arena = doc_arena(table);
    const Run *run = placing->run;
    const Comparison *comparison = placing->comparison;
    bool is_reference = run == matrix->reference;
    Estimate speedup =
        comparison ? comparison->speedup : estimate_without_interval(is_reference ? 1 : NAN);
    Cell verdict = comparison ? cell_verdict(metric, comparison->verdict) : cell_missing();
    double median = run->cases.count == 1 ? case_summary(run->cases.items, metric).median : NAN;
    doc_row(table, (Cell[]){
                       cell_id(arena, 'r', run->id),
                       cell_text(run->side_name),
                       cell_of_metric(metric, median),
                       cell_estimate(arena, metric, speedup),
                       cell_factor(speedup.low),
                       cell_factor(speedup.high),
                       cell_speedup_interval(arena, metric, speedup),
                       verdict,
                       is_reference ? cell_toned(cell_text("reference"), TONE_FAINT) : verdict,
                       cell_count((double)placing->rounds),
                       remark_cell(arena, matrix, placing),
                       cell_text(placing->barred == BARRED_FAILED ? run->failure : NULL),
                   });
}

/* The reference is shown however far down it is. */
static Node *add_sides(Node *page, const Matrix *matrix, size_t most) {
    Arena *arena = doc_arena(page);
    const Metric *metric = run_judged_metric(arena, matrix->reference);
    const Column columns[] = {
        {"run", "run"},
        {"name", "side"},
        {NULL, metric_is(metric, METRIC_WALL) ? "median" : metric->name, true, true},
        {"speedup", metric_is_time(metric) ? "speedup" : "gain"},
        {"low"},
        {"high"},
        {NULL, "interval", true, true},
        {"verdict"},
        {NULL, "verdict"},
        {"rounds", "rounds"},
        {"remark", "remark"},
        {"failure"},
    };
    Node *table = doc_table(page, "sides", columns, COUNT_OF(columns));
    EACH (placing, &matrix->placings) {
        if (placing < matrix->placings.items + most || placing->run == matrix->reference) {
            add_row(table, matrix, placing, metric);
        }
    }
    if (most < matrix->placings.count) {
        doc_line(page, TONE_FAINT, "`benchbook show %s` has every side.",
                 run_display_name(arena, matrix->reference));
    }
    return table;
}

static void warn_of_sides(Node *page, const Matrix *matrix) {
    EACH (placing, &matrix->placings) {
        const Run *run = placing->run;
        if (placing->barred == BARRED_FAILED) {
            doc_warn(page, "side-failed", "%s is left out: %s", run->side_name, run->failure);
        }
        EACH (warning, &run->warnings) {
            if (text_equal(warning->code, "output-changed")) {
                doc_warn(page, warning->code, "%s cannot win: %s", run->side_name,
                         warning->message);
            } else {
                doc_warn(page, warning->code, "%s", warning->message);
            }
        }
    }
}

static const char *before_name(Arena *arena, const Comparison *fresh) {
    const Run *before = fresh->before;
    if (before->role == ROLE_VERSUS ||
        (before->side_name && code_same(&before->code, &fresh->after->code))) {
        return before->side_name;
    }
    return before->repeats_id
               ? text_printf(arena, "the \"before\" (%s)", format_id('r', before->repeats_id).text)
               : "the \"before\"";
}

static const char *why_not_won(Arena *arena, const Comparison *fresh) {
    Untested untested = comparison_why_untested(fresh);
    if (untested) {
        return untested_phrase(untested);
    }
    if (fresh->output_changed) {
        return "its output differs";
    }
    if (fresh->verdict != VERDICT_FASTER) {
        return text_printf(arena, "the verdict is %s",
                           fresh->verdict ? verdict_word(fresh->metric, fresh->verdict) : "open");
    }
    LimitState limits = limits_state(&fresh->limits);
    if (limits == LIMIT_EXCEEDED || limits == LIMIT_UNJUDGED) {
        return limits == LIMIT_EXCEEDED ? "it is beyond a limit" : "a limit could not be judged";
    }
    return fresh->withheld.reason ? withheld_phrase(arena, fresh->metric, &fresh->withheld)
                                  : "a typical round gains, but the total does not";
}

static size_t count_barred(const Matrix *matrix, Barred barred) {
    size_t count = 0;
    EACH (placing, &matrix->placings) {
        count += placing->barred == barred;
    }
    return count;
}

static const char *output_doubt(const Run *winner) {
    EACH (item, &winner->cases) {
        if (item->output != OUTPUT_SAME) {
            return " Its output was not checked.";
        }
    }
    return "";
}

static bool has_undecided_side(const Matrix *matrix) {
    EACH (placing, &matrix->placings) {
        if (placing->comparison && !placing->barred && !placing->dropped_out &&
            !verdict_is_decided(placing->comparison->verdict)) {
            return true;
        }
    }
    return false;
}

static void add_decision(Node *page, const Matrix *matrix) {
    Arena *arena = doc_arena(page);
    const Comparison *fresh = matrix->fresh;
    const Run *reference = matrix->reference;
    doc_field(page, "best", NULL, cell_text(matrix->best ? matrix->best->side_name : NULL));
    if (matrix->best == reference) {
        doc_line(page, TONE_STRONG,
                 "Best: %s, the reference, which beats every side that could win.",
                 reference->side_name);
    } else if (matrix->best && fresh) {
        doc_line(page, TONE_GOOD, "Best: %s, %s against %s in fresh rounds.%s",
                 matrix->best->side_name,
                 result_phrase(arena, fresh->metric, fresh->speedup, fresh->verdict),
                 before_name(arena, fresh), output_doubt(fresh->after));
    } else if (fresh) {
        doc_line(page, TONE_DOUBTFUL, "No winner: %s had fresh rounds against %s, and %s.",
                 fresh->after->side_name, before_name(arena, fresh), why_not_won(arena, fresh));
    } else if (reference->status != RUN_COMPLETE) {
        doc_line(page, TONE_DOUBTFUL, "No winner: the heats %s.",
                 reference->status == RUN_RUNNING ? "are still being measured" : "did not finish");
    } else if (count_barred(matrix, BARRED_NOT) == 1) {
        doc_line(page, TONE_DOUBTFUL, "No winner: no side can be held against %s.",
                 reference->side_name);
    } else if (matrix->placings.items[0].run == reference) {
        doc_line(page, TONE_DOUBTFUL, "No winner: no side is ahead of %s.%s", reference->side_name,
                 has_undecided_side(matrix) ? " More rounds, by -n or --budget, would tell more."
                                            : "");
    } else {
        doc_line(page, TONE_DOUBTFUL, "No winner: %s led, but has no fresh rounds.",
                 matrix->placings.items[0].run->side_name);
    }
}

static const char *heading_of(Arena *arena, const Matrix *matrix) {
    const Run *reference = matrix->reference;
    return text_printf(arena, "%zu sides%s%s, interleaved", matrix->placings.count,
                       reference->code.snapshot ? " at " : "",
                       reference->code.snapshot ? code_describe(arena, &reference->code) : "");
}

static void add_fresh_rounds(Node *page, const Matrix *matrix) {
    Arena *arena = doc_arena(page);
    const Comparison *fresh = matrix->fresh;
    if (!fresh) {
        doc_field(page, "comparison", NULL, cell_missing());
        return;
    }
    Node *section = doc_group(page, "comparison", "Fresh rounds");
    doc_line(section, TONE_PLAIN, "%s  %s%s", run_display_name(arena, fresh->after),
             fresh->after->side_name, comparison_pairing_phrase(arena, fresh));
    comparison_section(section, fresh, PAGE_BRIEF);
}

static void adoption_lines(Node *page, const Run *side, const char *command, bool is_open) {
    if (command) {
        doc_line(page, TONE_PLAIN, "To make %s the definition of %s%s:", side->side_name,
                 side->benchmark, is_open ? ", after `benchbook conclude --keep`" : "");
        doc_line(page, TONE_PLAIN, "  %s", command);
    }
}

int matrix_adoption_lines(Project *project, Node *page, const Run *side, Error *error) {
    const char *command = NULL;
    TRY(matrix_adopting_command(project, side, side->experiment_id, &command, error));
    adoption_lines(page, side, command, false);
    return 0;
}

static int add_adoption(Project *project, Node *page, const Matrix *matrix, Error *error) {
    const char *command = NULL;
    if (matrix->best) {
        int64_t tested_id = matrix->picked ? matrix->picked->experiment_id : 0;
        TRY(matrix_adopting_command(project, matrix->best, tested_id, &command, error));
    }
    doc_field(page, "adopt", NULL, cell_text(command));
    adoption_lines(page, matrix->best, command,
                   matrix->fresh && matrix->best == matrix->picked &&
                       matrix->fresh->experiment_is_open);
    return 0;
}

int page_matrix(Project *project, Node *page, const Run *run, Error *error) {
    Arena *arena = project->arena;
    Matrix matrix;
    TRY(matrix_load(project, run, &matrix, error));
    if (!matrix.reference) {
        return 0;
    }
    doc_field(page, "benchmark", NULL, cell_text(run->benchmark));
    doc_field(page, "metric", NULL, cell_text(criteria_judged(&run->criteria)));
    doc_field(page, "experiment", NULL, cell_id(arena, 'e', run->experiment_id));
    doc_line(page, TONE_STRONG, "%s  %s", run->benchmark, heading_of(arena, &matrix));
    warn_of_sides(page, &matrix);
    Node *table = add_sides(page, &matrix, matrix.placings.count);
    if (count_barred(&matrix, BARRED_OUTPUT) > 0) {
        doc_line(page, TONE_FAINT,
                 "If the output may differ, give --no-output-check, and check it with --verify.");
    }
    add_fresh_rounds(page, &matrix);
    doc_choose_csv(table);
    Node *ending = doc_group(page, NULL, NULL);
    add_decision(ending, &matrix);
    if (run->experiment_id) {
        advice_keys(ending, matrix.fresh);
    }
    if (run->experiment_id && matrix.fresh && run->status == RUN_COMPLETE) {
        advice_line(ending, matrix.fresh);
    }
    return add_adoption(project, ending, &matrix, error);
}

static void add_summary(Node *section, const Matrix *matrix, size_t most) {
    Arena *arena = doc_arena(section);
    add_sides(section, matrix, most < matrix->placings.count ? most : matrix->placings.count);
    doc_field(section, "fresh", NULL, cell_id(arena, 'r', matrix->picked ? matrix->picked->id : 0));
    add_decision(section, matrix);
}

int matrix_section(Project *project, Node *page, const Run *run, Error *error) {
    Matrix matrix = {0};
    if (run) {
        TRY(matrix_load(project, run, &matrix, error));
    }
    if (!matrix.reference) {
        return 0;
    }
    Node *section = doc_group(page, "matrix", "Matrix");
    add_summary(section, &matrix, SIZE_MAX);
    return add_adoption(project, section, &matrix, error);
}

int matrices_section(Project *project, Node *page, const char *benchmark, Error *error) {
    Arena *arena = project->arena;
    MatrixList matrices;
    TRY(matrices_load(project, benchmark, MOST_IN_A_REPORT, &matrices, error));
    Node *list = matrices.count > 0 ? doc_list(page, "matrices") : NULL;
    EACH (matrix, &matrices) {
        int64_t experiment_id = matrix->picked ? matrix->picked->experiment_id : 0;
        const char *purpose =
            experiment_id ? text_printf(arena, " for %s", format_id('e', experiment_id).text) : "";
        const char *title = text_printf(arena, "Matrix%s: %s", purpose, heading_of(arena, matrix));
        add_summary(doc_group(list, NULL, title), matrix,
                    doc_wants(page, AUDIENCE_JSON) ? SIZE_MAX : MOST_SIDES_IN_A_REPORT);
    }
    return 0;
}
