#include "pages/baseline_page.h"

#include "analysis/comparison.h"
#include "db/goals.h"
#include "db/runs.h"
#include "notebook/run_queries.h"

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

static int write_history(Project *project, Node *page, const char *benchmark, Error *error) {
    static const Column columns[] = {
        {"run", "run"}, {"code", "code"}, {"measured_at", "measured"}, {"set_at"}};
    BaselineMoveList moves = {0};
    TRY(db_list_baseline_moves(project->notebook, project->arena, benchmark, &moves, error));
    Node *section = doc_group(page, NULL, moves.count > 0 ? "Baselines so far" : NULL);
    Node *table = doc_table(section, "history", columns, COUNT_OF(columns));
    EACH (move, &moves) {
        Run *run = NULL;
        TRY(db_load_run(project->notebook, project->arena, move->run_id, RUN_WITHOUT_SAMPLES, &run,
                        error));
        if (run) {
            const char *code = code_describe(project->arena, &run->code);
            doc_row(table, (Cell[]){cell_id(project->arena, 'r', run->id),
                                    cell_text(run->forgotten ? text_printf(project->arena,
                                                                           "%s, forgotten", code)
                                                             : code),
                                    cell_timestamp(run->started_at), cell_timestamp(move->set_at)});
        }
    }
    return 0;
}

int page_baseline(Project *project, Node *page, const char *benchmark, Error *error) {
    int64_t id = 0;
    Run *run = NULL;
    TRY(run_find_baseline(project, benchmark, &id, error));
    TRY(db_load_run(project->notebook, project->arena, id, RUN_WITH_SAMPLES, &run, error));
    doc_field(page, "benchmark", NULL, cell_text(benchmark));
    doc_field(page, "baseline", NULL, cell_id(project->arena, 'r', id));
    if (run) {
        doc_line(page, TONE_STRONG, "The baseline of %s is %s, at %s", benchmark,
                 format_id('r', id).text, code_describe(project->arena, &run->code));
    } else {
        doc_line(page, TONE_PLAIN, "%s has no baseline yet; its first complete run will be one.",
                 benchmark);
    }
    write_times(page, run);
    return write_history(project, page, benchmark, error);
}
