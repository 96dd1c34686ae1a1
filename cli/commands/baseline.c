#include "analysis/comparison.h"
#include "base/clock.h"
#include "base/format.h"
#include "base/random.h"
#include "cli/refs.h"
#include "db/goals.h"
#include "db/runs.h"

static int check_fit(const Context *context, const Run *run, Error *error) {
    Formatted id = format_id('r', run->id);
    const char *asked = option_value(context, "benchmark");
    if (asked && !text_equal(asked, run->benchmark)) {
        error_set(error, ERROR_USAGE, "%s is a run of %s, not of %s", id.text, run->benchmark,
                  asked);
        return FAIL_HINT(error, "choose one of its own runs; benchbook log lists them");
    }
    if (run->forgotten) {
        error_set(error, ERROR_USAGE, "%s is forgotten, so it cannot be the baseline", id.text);
        return FAIL_HINT(error, "bring it back first: benchbook forget --undo %s", id.text);
    }
    if (run->status != RUN_COMPLETE || run->role == ROLE_VERSUS) {
        error_set(error, ERROR_USAGE, "%s is %s, so it cannot be the baseline", id.text,
                  run->role == ROLE_VERSUS ? "part of a versus" : run_status_names[run->status]);
        return FAIL_HINT(error, "choose a complete run of the benchmark; benchbook log lists them");
    }
    return 0;
}

static int record_move(Context *context, const Run *run, Error *error) {
    BaselineMove move = {random_uid(context->arena), run->benchmark, run->id,
                         timestamp_now(context->arena)};
    return db_move_baseline(context->notebook, &move, error);
}

/* A first baseline was never chosen, so it goes on record when it is left. */
static int move_to(Context *context, const Run *run, Error *error) {
    TRY(check_fit(context, run, error));
    SCOPED_TRANSACTION(transaction);
    int64_t present = 0;
    BaselineMoveList moves = {0};
    TRY(db_begin(context->notebook, &transaction, error));
    TRY(db_find_baseline(context->notebook, run->benchmark, &present, error));
    TRY(db_list_baseline_moves(context->notebook, context->arena, run->benchmark, &moves, error));
    if (present == run->id) {
        return 0;
    }
    if (moves.count == 0 && present != 0) {
        Run *first = NULL;
        TRY(db_load_run(context->notebook, context->arena, present, RUN_WITHOUT_SAMPLES, &first,
                        error));
        TRY(record_move(context, first, error));
    }
    TRY(record_move(context, run, error));
    return db_commit(&transaction, error);
}

static void write_times(Node *page, const Run *run) {
    static const Column columns[] = {{"name", "case"}, {"median_ns", "median"}, {"n", "n"}};
    Node *table = doc_table(page, "cases", columns, COUNT_OF(columns));
    for (size_t i = 0; run && i < run->cases.count; i++) {
        const Case *item = &run->cases.items[i];
        Summary wall = case_wall_summary(item);
        doc_row(table,
                (Cell[]){cell_text(item->name), cell_duration(wall.median), cell_count(wall.n)});
    }
}

static int write_history(Context *context, const char *benchmark, Error *error) {
    static const Column columns[] = {
        {"run", "run"}, {"code", "code"}, {"measured_at", "measured"}, {"set_at"}};
    BaselineMoveList moves = {0};
    TRY(db_list_baseline_moves(context->notebook, context->arena, benchmark, &moves, error));
    Node *section = doc_group(context->page, NULL, moves.count > 0 ? "Baselines so far" : NULL);
    Node *table = doc_table(section, "history", columns, COUNT_OF(columns));
    EACH (move, &moves) {
        Run *run = NULL;
        TRY(db_load_run(context->notebook, context->arena, move->run_id, RUN_WITHOUT_SAMPLES, &run,
                        error));
        if (run) {
            const char *code = code_describe(context->arena, &run->code);
            doc_row(table, (Cell[]){cell_id(context->arena, 'r', run->id),
                                    cell_text(run->forgotten ? text_printf(context->arena,
                                                                           "%s, forgotten", code)
                                                             : code),
                                    cell_timestamp(run->started_at), cell_timestamp(move->set_at)});
        }
    }
    return 0;
}

static int show(Context *context, const char *benchmark, Error *error) {
    int64_t id = 0;
    Run *run = NULL;
    TRY(db_find_baseline(context->notebook, benchmark, &id, error));
    if (id != 0) {
        TRY(db_load_run(context->notebook, context->arena, id, RUN_WITH_SAMPLES, &run, error));
    }
    doc_field(context->page, "benchmark", NULL, cell_text(benchmark));
    doc_field(context->page, "baseline", NULL, cell_id(context->arena, 'r', id));
    if (run) {
        doc_line(context->page, TONE_STRONG, "The baseline of %s is %s, at %s", benchmark,
                 format_id('r', id).text, code_describe(context->arena, &run->code));
    } else {
        doc_line(context->page, TONE_PLAIN,
                 "%s has no baseline yet; its first complete run will be one.", benchmark);
    }
    write_times(context->page, run);
    return write_history(context, benchmark, error);
}

static int run_baseline(Context *context, Error *error) {
    const char *benchmark = NULL;
    TRY(context_benchmark(context, &benchmark, error));
    if (context->operands.count > 0) {
        Run *run = NULL;
        TRY(ref_load_run(context, context->operands.items[0], &run, error));
        TRY(move_to(context, run, error));
        benchmark = run->benchmark;
    }
    return show(context, benchmark, error);
}

const Command baseline_command = {
    .name = "baseline",
    .rank = 120,
    .usage = "[REF]",
    .summary = "Show or move the run that progress is measured from",
    .description = "A benchmark's baseline is its first complete run, until you move it. Speedup "
                   "goals and the report count from it. Earlier baselines stay on record.",
    .examples = (const Example[]){{"Show the baseline", "benchbook baseline"},
                                  {"Start counting from the latest run", "benchbook baseline last"},
                                  {0}},
    .most_operands = 1,
    .operand_completion = COMPLETE_REF,
    .run = run_baseline,
};
