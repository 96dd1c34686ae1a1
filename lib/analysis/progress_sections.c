#include "analysis/progress_sections.h"

#include "analysis/wording.h"
#include "base/buffer.h"
#include "base/map.h"
#include "render/chart.h"
#include "stats/means.h"

static bool is_compared(const Progress *progress) {
    return progress->basis != BASIS_NONE;
}

const char *progress_headline(Arena *arena, const Standing *standing) {
    const Progress *progress = &standing->progress;
    const char *name = standing->benchmark;
    double speedup = progress->speedup.value;
    Formatted factor = format_factor(fmax(speedup, 1 / speedup));
    const char *direction = speedup >= 1 ? "faster" : "slower";
    if (!progress->current || !progress->baseline) {
        return text_printf(arena, "%s has no complete run of its current code", name);
    }
    if (progress->unchanged) {
        return text_printf(arena, "%s is still at its baseline", name);
    }
    switch (progress->verdict) {
    case VERDICT_FASTER:
    case VERDICT_SLOWER:
        return text_printf(arena, "%s is %s %s than its baseline", name, factor.text, direction);
    case VERDICT_LOOKS_FASTER:
    case VERDICT_LOOKS_SLOWER:
        return text_printf(arena, "%s looks %s %s than its baseline, but that is unconfirmed", name,
                           factor.text, direction);
    case VERDICT_SAME:
        return text_printf(arena, "%s is as fast as its baseline, to within 2%%", name);
    case VERDICT_INCONCLUSIVE:
        return text_printf(arena, "%s shows no clear change from its baseline", name);
    default:
        return text_printf(arena, "%s cannot be compared with its baseline", name);
    }
}

static Tone tone_of(const Progress *progress) {
    return progress->unchanged                   ? TONE_PLAIN
           : progress->verdict == VERDICT_FASTER ? TONE_GOOD
           : progress->verdict == VERDICT_SLOWER ? TONE_BAD
                                                 : TONE_DOUBTFUL;
}

/* Under a control, the two sides' times are those of the same rounds. */
static const Run *side_of(const Progress *progress, bool is_baseline) {
    const Comparison *comparison = progress->comparison;
    if (comparison) {
        return is_baseline ? comparison->before : comparison->after;
    }
    return is_baseline ? progress->baseline : progress->current;
}

/* Of one execution of each case that counts. */
static double total_time(const Progress *progress, const Run *run, size_t *cases) {
    SCOPED_ARENA(scratch);
    double total = 0;
    *cases = 0;
    if (progress->comparison) {
        EACH (item, &progress->comparison->cases) {
            const Summary *wall =
                run == progress->comparison->before ? &item->before_wall : &item->after_wall;
            total += item->left_out ? 0 : wall->median;
            *cases += !item->left_out;
        }
        return total;
    }
    Map counted = {0};
    EACH (gain, &progress->cases) {
        map_put(&scratch, &counted, gain->name, 0);
    }
    EACH (item, &run->cases) {
        double median = case_wall_summary(item).median;
        if (median > 0 && (counted.count == 0 || map_find(&counted, item->name, NULL))) {
            total += median;
            ++*cases;
        }
    }
    return *cases > 0 ? total : NAN;
}

static void write_side(Node *page, const Progress *progress, bool is_baseline) {
    Arena *arena = doc_arena(page);
    const Run *run = is_baseline ? progress->baseline : progress->current;
    doc_field(page, is_baseline ? "baseline" : "current", NULL,
              cell_id(arena, 'r', run ? run->id : 0));
    if (!run || (!is_baseline && run == progress->baseline)) {
        return;
    }
    size_t cases = 0;
    const Run *timed = side_of(progress, is_baseline);
    double time = total_time(progress, timed, &cases);
    SCOPED_BUFFER(caption);
    if (cases > 1) {
        buffer_printf(&caption, "for %zu cases; ", cases);
    }
    buffer_add_text(&caption, format_id('r', timed->id).text);
    if (timed->id != run->id) {
        buffer_printf(&caption, ", the code of %s", format_id('r', run->id).text);
    }
    Code code = run->code;
    code.branch = NULL;
    if (code.commit || code.tree) {
        buffer_printf(&caption, " at %s", code_describe(arena, &code));
    }
    if (timed->started_at && !doc_wants(page, AUDIENCE_HTML)) {
        buffer_printf(&caption, ", %.10s", timed->started_at);
    }
    doc_tile(page, NULL, is_baseline ? "Baseline" : "Now", cell_duration(time),
             buffer_copy(arena, &caption));
}

static void write_speedup(Node *page, const Progress *progress) {
    Arena *arena = doc_arena(page);
    Estimate speedup = progress->speedup;
    doc_field(page, "speedup", NULL, cell_speedup(speedup.value));
    doc_field(page, "low", NULL, cell_factor(speedup.low));
    doc_field(page, "high", NULL, cell_factor(speedup.high));
    doc_field(page, "basis", NULL, cell_text(basis_names[progress->basis]));
    doc_field(page, "verdict", NULL, cell_text(verdict_names[progress->verdict]));
    doc_field(page, "drift", NULL,
              cell_factor(progress->basis == BASIS_APART ? progress->drift.factor : NAN));
    Node *steps = doc_list(page, "steps");
    EACH (id, &progress->steps) {
        doc_field(steps, NULL, NULL, cell_id(arena, 'r', *id));
    }
    if (!is_compared(progress) || progress->unchanged) {
        return;
    }
    const char *interval =
        isnan(speedup.low)
            ? "no interval"
            : text_printf(arena, "interval %s", cell_speedup_interval(arena, speedup).text);
    const char *caption = text_printf(
        arena, "%s; %s; %s", format_time_saved(speedup.value).text, interval,
        progress->basis == BASIS_APART ? "measured apart" : basis_names[progress->basis]);
    doc_tile(page, NULL, progress->cases.count > 1 ? "Typical speedup" : "Speedup",
             cell_toned(cell_speedup(speedup.value), tone_of(progress)), caption);
}

static void explain_basis(Node *page, const Standing *standing) {
    const Progress *progress = &standing->progress;
    Arena *arena = doc_arena(page);
    bool confirmable = progress->basis == BASIS_CHAINED || progress->basis == BASIS_APART;
    const char *command =
        confirmable && !progress->unchanged ? progress_confirming_command(arena, progress) : NULL;
    doc_field(page, "confirm", NULL, cell_text(command));
    if (!is_compared(progress)) {
        return;
    }
    if (progress->unchanged) {
        doc_line(page, TONE_FAINT, "The code has not changed, so any difference in time is noise.");
    } else if (progress->basis == BASIS_CONTROLLED) {
        doc_line(page, TONE_FAINT,
                 "Controlled: the baseline's code was rebuilt and timed in turn with today's (%s).",
                 format_id('r', progress->steps.items[0]).text);
    } else if (progress->basis == BASIS_CHAINED) {
        doc_line(page, TONE_FAINT,
                 "Chained: the product of %zu steps, each timed in turn with the code before it.",
                 progress->steps.count);
    } else {
        doc_line(page, TONE_DOUBTFUL,
                 "Measured apart: the machine alone may account for a factor of %s either way.%s",
                 format_factor(progress->drift.factor).text,
                 command ? "" : " The baseline's code is not on record, so it cannot be rebuilt.");
    }
    bool said = false;
    EACH (status, &standing->goals) {
        said = said || status->command;
    }
    if (command && !said) {
        doc_line(page, TONE_FAINT, "To confirm it: %s", command);
    }
}

/* The state of a lone goal, else how many are met. */
static Cell goals_cell(Arena *arena, const GoalStatusList *goals) {
    size_t met = 0;
    EACH (status, goals) {
        met += status->state == GOAL_MET;
    }
    if (goals->count < 2) {
        return goals->count == 0 ? cell_missing() : goal_state_cell(arena, goals->items);
    }
    return cell_toned(cell_text(text_printf(arena, "%zu of %zu met", met, goals->count)),
                      met == goals->count ? TONE_GOOD : TONE_PLAIN);
}

static void write_goal_tile(Node *page, const GoalStatusList *goals) {
    Arena *arena = doc_arena(page);
    Cell state = goals_cell(arena, goals);
    if (goals->count > 1) {
        doc_tile(page, NULL, "Goals", state, NULL);
        return;
    }
    Cell target = cell_text(goal_target_shown(arena, &goals->items[0].goal));
    doc_tile(page, NULL, "Goal", cell_toned(target, state.tone), state.text);
}

void progress_section(Node *page, const Standing *standing) {
    const Progress *progress = &standing->progress;
    const GoalStatusList *goals = &standing->goals;
    doc_field(page, "benchmark", NULL, cell_text(standing->benchmark));
    write_side(page, progress, true);
    write_side(page, progress, false);
    write_speedup(page, progress);
    if (goals->count > 0 && doc_wants(page, AUDIENCE_HTML)) {
        write_goal_tile(page, goals);
    }
    doc_line(page, TONE_PLAIN, "%s", "");
    goals_section(page, goals);
    explain_basis(page, standing);
}

typedef struct {
    double below_ns;
    const char *key;
    const char *range;
} ResponseClass;

static const ResponseClass response_classes[] = {
    {1e8, "instant", "<0.1 s"},
    {1e9, "brief", "<1 s"},
    {1e10, "slow", "<10 s"},
    {INFINITY, "long", ">10 s"},
};

static ResponseClass response_class(double ns) {
    for (size_t i = 0; i < COUNT_OF(response_classes); i++) {
        if (ns > 0 && ns < response_classes[i].below_ns) {
            return response_classes[i];
        }
    }
    return (ResponseClass){NAN, NULL, NULL};
}

static Cell how_it_feels(Arena *arena, ResponseClass was, ResponseClass is) {
    if (!is.key) {
        return cell_missing();
    }
    bool changed = was.key && was.key != is.key;
    return cell_text(text_printf(arena, "%s (%s)%s%s", is.key, is.range, changed ? ", was " : "",
                                 changed ? was.key : ""));
}

typedef struct {
    const char *name;
    double baseline_ns;
    double current_ns;
    Estimate speedup;
} CaseRow;

typedef LIST(CaseRow) CaseRowList;

static CaseRowList case_rows(Arena *arena, const Progress *progress) {
    SCOPED_ARENA(scratch);
    CaseRowList rows = {0};
    Map places = {0};
    const Run *baseline = side_of(progress, true);
    const Run *current = side_of(progress, false);
    EACH (item, &current->cases) {
        map_put(&scratch, &places, item->name, rows.count);
        LIST_ADD(arena, &rows,
                 (CaseRow){item->name, NAN, case_wall_summary(item).median, {NAN, NAN, NAN}});
    }
    if (rows.count == 0) {
        return rows;
    }
    size_t place = 0;
    for (size_t i = 0; baseline && baseline != current && i < baseline->cases.count; i++) {
        if (map_find(&places, baseline->cases.items[i].name, &place)) {
            rows.items[place].baseline_ns = case_wall_summary(&baseline->cases.items[i]).median;
        }
    }
    EACH (gain, &progress->cases) {
        if (map_find(&places, gain->name, &place)) {
            rows.items[place].speedup = gain->speedup;
        }
    }
    return rows;
}

void progress_chained_chart(Node *page, const Progress *progress) {
    if (progress->basis != BASIS_CHAINED) {
        return;
    }
    Arena *arena = doc_arena(page);
    Series series = {"chained", SERIES_POINTS};
    EACH (gain, &progress->cases) {
        Estimate speedup = gain->speedup;
        LIST_ADD(arena, &series.points,
                 (ChartPoint){speedup.value, 0, speedup.low, speedup.high, gain->name});
    }
    Chart *chart = NEW(arena, Chart);
    *chart = (Chart){CHART_INTERVALS, "Chained speedup over the baseline",
                     .x = {"speedup", CELL_FACTOR}};
    LIST_ADD(arena, &chart->series, series);
    LIST_ADD(arena, &chart->rules, (ChartRule){"no change", 1, TONE_FAINT});
    doc_chart(page, chart);
}

Node *progress_cases_section(Node *page, const Progress *progress) {
    static const Column columns[] = {
        {"name", "case"},
        {"baseline_ns", "baseline", .optional = true},
        {"current_ns", "now"},
        {"speedup", "speedup", .optional = true},
        {NULL, "interval", true, true},
        {"low"},
        {"high"},
        {"baseline_response"},
        {"response"},
        {NULL, "feels"},
    };
    Arena *arena = doc_arena(page);
    Node *section = doc_group(page, NULL, progress->current ? "Times" : NULL);
    Node *table = doc_table(section, "cases", columns, COUNT_OF(columns));
    CaseRowList rows = progress->current ? case_rows(arena, progress) : (CaseRowList){0};
    double longest = NAN;
    EACH (row, &rows) {
        ResponseClass was = response_class(row->baseline_ns);
        ResponseClass is = response_class(row->current_ns);
        doc_row(table,
                (Cell[]){cell_text(row->name), cell_duration(row->baseline_ns),
                         cell_duration(row->current_ns), cell_speedup(row->speedup.value),
                         cell_speedup_interval(arena, row->speedup), cell_factor(row->speedup.low),
                         cell_factor(row->speedup.high), cell_text(was.key), cell_text(is.key),
                         how_it_feels(arena, was, is)});
        longest = fmax(longest, row->current_ns);
    }
    if (progress->basis == BASIS_CHAINED) {
        doc_line(section, TONE_FAINT,
                 "The two times date from different moments, so their ratio may differ from the "
                 "speedup.");
    }
    if (longest < response_classes[0].below_ns) {
        doc_line(section, TONE_FAINT,
                 "Someone who waits for one execution will not feel more speed.");
    }
    return table;
}

Overview overview_of(Arena *arena, const Standing *standing) {
    const Progress *progress = &standing->progress;
    return (Overview){text_copy(arena, standing->benchmark),
                      progress->baseline ? progress->baseline->id : 0,
                      progress->current ? progress->current->id : 0,
                      progress->unchanged ? estimate_without_interval(1) : progress->speedup,
                      progress->unchanged ? BASIS_NONE : progress->basis,
                      progress->unchanged ? "unchanged" : verdict_names[progress->verdict],
                      goals_cell(arena, &standing->goals)};
}

void overview_section(Node *page, const OverviewList *benchmarks, const char *only) {
    static const Column columns[] = {
        {"name", "benchmark"},
        {"baseline", "baseline"},
        {"current", "now"},
        {"speedup", "speedup"},
        {"low"},
        {"high"},
        {"basis", "basis"},
        {"verdict", "verdict"},
        {NULL, "goals", .optional = true},
    };
    Arena *arena = doc_arena(page);
    Node *section = doc_group(page, NULL, "All benchmarks");
    Node *table = doc_table(section, "benchmarks", columns, COUNT_OF(columns));
    NumberList speedups = {0};
    size_t apart = 0;
    EACH (item, benchmarks) {
        doc_row(table,
                (Cell[]){cell_text(item->benchmark), cell_id(arena, 'r', item->baseline_id),
                         cell_id(arena, 'r', item->current_id), cell_speedup(item->speedup.value),
                         cell_factor(item->speedup.low), cell_factor(item->speedup.high),
                         cell_text(basis_names[item->basis]), cell_text(item->finding),
                         item->goals});
        if (item->speedup.value > 0) {
            LIST_ADD(arena, &speedups, item->speedup.value);
            apart += item->basis == BASIS_APART;
        }
    }
    double mean = mean_geometric(speedups.items, speedups.count);
    doc_field(section, "geometric_mean", NULL, cell_speedup(mean));
    if (speedups.count > 1) {
        doc_line(section, TONE_PLAIN, "Typical speedup over %zu benchmarks (geometric mean): %s%s.",
                 speedups.count, format_speedup(mean).text,
                 apart > 0 ? text_printf(arena, ", with %zu measured apart", apart) : "");
    }
    if (only) {
        doc_line(section, TONE_FAINT, "The rest is about %s; -b NAME or --all shows the others.",
                 only);
    }
}
