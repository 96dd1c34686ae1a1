#include "pages/report_page.h"

#include "analysis/standing.h"
#include "db/benchmarks.h"
#include "notebook/profiles.h"
#include "notebook/report.h"
#include "pages/charts.h"
#include "pages/goal_section.h"
#include "pages/growth.h"
#include "pages/hot_regions.h"
#include "pages/ledger_pages.h"
#include "pages/matrix_page.h"
#include "pages/profile_page.h"
#include "pages/progress_sections.h"
#include "pages/reach.h"
#include "pages/wording.h"

enum {
    MOST_CASES_DRAWN = 8 /* keeps a page small enough to send */
};

/* "benchmarks" and their "geometric_mean". `only` names the one that the rest of the page is about,
 * or is NULL. */
static void overview_section(Node *page, const OverviewList *benchmarks, const char *only) {
    static const Column columns[] = {
        {"name", "benchmark"},
        {"baseline", "baseline"},
        {"current", "now"},
        {"speedup", "speedup"},
        {NULL, "in", .optional = true},
        {"low"},
        {"high"},
        {"basis", "basis"},
        {"verdict", "verdict"},
        {NULL, "goals", .optional = true},
        {NULL, "work tree", .optional = true},
    };
    Arena *arena = doc_arena(page);
    Node *section = doc_group(page, NULL, "All benchmarks");
    Node *table = doc_table(section, "benchmarks", columns, COUNT_OF(columns));
    EACH (item, benchmarks) {
        doc_row(
            table,
            (Cell[]){cell_text(item->benchmark), cell_id(arena, 'r', item->baseline_id),
                     cell_id(arena, 'r', item->current_id),
                     cell_estimate(arena, item->metric, item->speedup),
                     cell_text(metric_is(item->metric, METRIC_WALL) ? NULL : item->metric->name),
                     cell_factor(item->speedup.low), cell_factor(item->speedup.high),
                     cell_text(basis_names[item->basis]),
                     cell_text(item->unchanged ? "unchanged"
                                               : verdict_word(item->metric, item->verdict)),
                     goals_cell(arena, &item->goals),
                     cell_text(item->is_stale ? "unmeasured" : NULL)});
    }
    size_t count = 0;
    size_t apart = 0;
    double mean = overviews_mean(benchmarks, &count, &apart);
    doc_field(section, "geometric_mean", NULL, cell_speedup(mean));
    if (count > 1) {
        doc_line(section, TONE_PLAIN, "Typical speedup over %zu benchmarks (geometric mean): %s%s.",
                 count, format_speedup(mean).text,
                 apart > 0 ? text_printf(arena, ", with %zu measured apart", apart) : "");
    }
    if (only) {
        doc_line(section, TONE_FAINT, "The rest is about %s; -b NAME or --all shows the others.",
                 only);
    }
}

static void draw_cases(Node *page, const Progress *progress) {
    if (!doc_wants(page, AUDIENCE_HTML)) {
        return;
    }
    Node *section = doc_group(page, NULL, "The measurements");
    if (progress->comparison) {
        comparison_charts(section, progress->comparison, MOST_CASES_DRAWN);
    } else if (progress->basis == BASIS_CHAINED) {
        SCOPED_ARENA(scratch);
        progress_chained_chart(section, progress);
        comparison_case_charts(section,
                               comparison_new(&scratch, progress->baseline, progress->current,
                                              progress->metric, drift_default()),
                               MOST_CASES_DRAWN);
    } else {
        run_charts(section, progress->current, progress->metric, MOST_CASES_DRAWN);
    }
}

/* Chooses the table that a CSV file of this report holds. */
static int write_details(Project *project, Node *page, const Report *report, bool of_all,
                         Error *error) {
    const Standing *standing = &report->standing;
    const Progress *progress = &standing->progress;
    Node *section = doc_group(page, NULL, report->ledger.count > 0 ? "Progress" : NULL);
    ledger_summary_section(section, &report->ledger, progress,
                           goals_speedup_needed(&standing->goals));
    ledger_chart(section, &report->ledger, progress, &standing->goals);
    Node *cases = progress_cases_section(page, progress);
    TRY(reach_section(project, page, standing, error));
    Node *experiments = ledger_section(page, &report->ledger);
    TRY(matrices_section(project, page, standing->benchmark, error));
    Node *table = report->ledger.count > 0 || of_all ? experiments : cases;
    if (!progress->current) {
        doc_choose_csv(table);
        return 0;
    }
    draw_cases(page, progress);
    ProfileList profiles = {0};
    TRY(profiles_of_kind(project, progress->current, NULL, &profiles, error));
    double goal = goal_for_hot_spots(progress->current, &standing->goals);
    profiles_section(page, &profiles, goal);
    if (!profiles_include(&profiles, PROFILE_HOT_SPOTS)) {
        hot_regions_section(page, progress->current, goal);
    }
    growth_section(page, progress->current, false);
    doc_choose_csv(table);
    return 0;
}

static int load_report(Outgoing *outgoing, const Node *page, const char *benchmark, Report *report,
                       Error *error) {
    ReportDetail detail = {.notes = doc_wants(page, AUDIENCE_PEOPLE),
                           .patches = doc_wants(page, AUDIENCE_HTML) ? outgoing : NULL};
    return report_load(outgoing->project, benchmark, detail, report, error);
}

static int write_overview(Project *project, Node *page, const Standing *first, bool of_all,
                          StringList *others, Error *error) {
    BenchmarkList benchmarks = {0};
    OverviewList overviews = {0};
    TRY(db_list_benchmarks(project->notebook, project->arena, &benchmarks, error));
    LIST_ADD(project->arena, &overviews, overview_of(project->arena, first));
    EACH (benchmark, &benchmarks) {
        if (text_equal(benchmark->name, first->benchmark)) {
            continue;
        }
        SCOPED_ARENA(scratch);
        Standing standing;
        TRY(standing_load(project, &scratch, benchmark->name, NULL, &standing, error));
        if (standing.progress.current) {
            LIST_ADD(project->arena, &overviews, overview_of(project->arena, &standing));
            LIST_ADD(project->arena, others, benchmark->name);
        }
    }
    if (others->count > 0) {
        overview_section(page, &overviews, of_all ? NULL : first->benchmark);
    }
    return 0;
}

static int write_others(Outgoing *outgoing, Node *page, const StringList *names, Error *error) {
    Project *project = outgoing->project;
    Node *list = doc_list(page, "others");
    EACH (name, names) {
        Report report;
        TRY(load_report(outgoing, page, *name, &report, error));
        Node *section = doc_group(list, NULL, progress_headline(project->arena, &report.standing));
        progress_section(section, &report.standing);
        TRY(write_details(project, section, &report, true, error));
        doc_keep_csv(page, "benchmark", *name);
    }
    return 0;
}

int page_report(Outgoing *outgoing, Node *page, const char *benchmark, bool of_all, Error *error) {
    Project *project = outgoing->project;
    Report report;
    TRY(load_report(outgoing, page, benchmark, &report, error));
    const char *headline = progress_headline(project->arena, &report.standing);
    doc_set_title(page, headline);
    doc_line(doc_group_for(page, AUDIENCE_TEXT), TONE_STRONG, "%s\n", headline);
    progress_section(page, &report.standing);
    StringList others = {0};
    if (!project->benchmark) {
        TRY(write_overview(project, page, &report.standing, of_all, &others, error));
    }
    TRY(write_details(project, page, &report, of_all, error));
    if (!of_all) {
        return 0;
    }
    doc_keep_csv(page, "benchmark", benchmark);
    return write_others(outgoing, page, &others, error);
}
