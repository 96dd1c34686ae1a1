#include "pages/history_page.h"

#include "pages/history_chart.h"
#include "pages/wording.h"

#include <string.h>

enum {
    MOST_NAMED = 5,
    MOST_SHARDS_NAMED = 20,
};

static const unsigned beyond_text = AUDIENCE_MARKDOWN | AUDIENCE_HTML | AUDIENCE_JSON;

typedef struct {
    Node *page;
    Arena *arena;
    const History *history;
    const Findings *findings;
    const Commit *commits;
    const Metric *metric;
} HistoryPage;

static const char *short_id(const HistoryPage *view, size_t place) {
    return text_printf(view->arena, "%.7s", view->commits[place].id);
}

static const char *range_of(const HistoryPage *view, size_t from, size_t to) {
    return text_printf(view->arena, "%s..%s", short_id(view, from), short_id(view, to));
}

static const char *count_commits(const HistoryPage *view, size_t count) {
    return text_printf(view->arena, "%s commit%s", format_count((double)count).text,
                       text_plural(count));
}

static void range_keys(const HistoryPage *view, Node *object, size_t from, size_t to) {
    doc_field(object, "from", NULL, cell_text(view->commits[from].id));
    doc_field(object, "to", NULL, cell_text(view->commits[to].id));
}

static void add_heading(const HistoryPage *view) {
    const History *history = view->history;
    size_t last = history->evidence.commits.count - 1;
    const char *part = history->shard.index
                           ? text_printf(view->arena, "shard %d of %d of ",
                                         (int)history->shard.index, (int)history->shard.count)
                           : "";
    doc_set_title(view->page, text_printf(view->arena, "History of %s", history->benchmark));
    doc_line(view->page, TONE_STRONG, "%s: %s over %s%s (%s, %zu measured)", history->benchmark,
             metric_label(view->metric), part, range_of(view, 0, last),
             count_commits(view, last + 1), view->findings->points.count);
    doc_field(view->page, "benchmark", NULL, cell_text(history->benchmark));
    doc_field(view->page, "metric", NULL,
              cell_text(history->metric ? history->metric->name : NULL));
    doc_field(view->page, "threshold", NULL, cell_number(history->evidence.threshold));
    range_keys(view, view->page, 0, last);
    doc_field(view->page, "commits", NULL, cell_count((double)last + 1));
}

static Verdict direction_of(Estimate gain) {
    return gain.value > 1 ? VERDICT_FASTER : VERDICT_SLOWER;
}

/* "1.31× slower", "2.00× faster"; without a factor, the word alone. */
static Cell cell_change(const HistoryPage *view, Estimate speedup, Estimate gain) {
    const char *word = verdict_word(view->metric, direction_of(gain));
    const char *text = isnan(speedup.value) ? word
                                            : text_printf(view->arena, "%s %s",
                                                          factor_either_way(speedup).text, word);
    return cell_toned(cell_text(text), verdict_tone(direction_of(gain)));
}

static Cell cell_interval(const HistoryPage *view, Estimate speedup) {
    Estimate factor = speedup.value < 1 ? estimate_inverse(speedup) : speedup;
    const char *text = cell_speedup_interval(view->arena, view->metric, factor).text;
    return cell_text(text ? text_printf(view->arena, "(%s)", text) : NULL);
}

static void add_row(const HistoryPage *view, Node *table, const char *where, Estimate speedup,
                    Estimate gain, const char *what) {
    doc_row(table, (Cell[]){cell_text(where), cell_change(view, speedup, gain),
                            cell_interval(view, speedup), cell_text(what)});
}

static const char *describe_step(const HistoryPage *view, const HistorySpan *step) {
    StringList facts = {0};
    size_t candidates = step->to - step->from;
    LIST_ADD(view->arena, &facts,
             candidates == 1
                 ? view->commits[step->to].subject
                 : text_printf(view->arena, "one of these %s; only the last can be measured",
                               count_commits(view, candidates)));
    EACH (change, &view->history->kept) {
        if (change->place > step->from && change->place <= step->to) {
            LIST_ADD(view->arena, &facts,
                     text_printf(view->arena, "[%s]", format_id('e', change->id).text));
        }
    }
    if (step->latest->output_changed) {
        LIST_ADD(view->arena, &facts, "[the output changed too]");
    }
    return strings_join(view->arena, &facts, " ");
}

/* Where all cases together show the step, they stand for it; else each one that does. */
static void add_step_rows(const HistoryPage *view, Node *table, const HistorySpan *step) {
    const CommitPair *pair = step->latest;
    const char *where = step->from + 1 == step->to ? short_id(view, step->to)
                                                   : range_of(view, step->from, step->to);
    const char *what = describe_step(view, step);
    if (!step->focus) {
        add_row(view, table, where, pair->overall.speedup, pair->overall.gain, what);
        return;
    }
    EACH (change, &pair->cases) {
        if (gain_differs(change->gain, view->history->evidence.threshold)) {
            add_row(view, table, where, change->speedup, change->gain,
                    text_printf(view->arena, "[only %s] %s", change->case_name, what));
        }
    }
}

static size_t count_spans(const Findings *findings, SpanState state) {
    size_t count = 0;
    EACH (span, &findings->spans) {
        count += span->state == state;
    }
    return count;
}

static void add_changes(const HistoryPage *view) {
    static const Column columns[] = {
        {NULL, "commit"}, {NULL, "change"}, {NULL, "interval"}, {NULL, "what"}};
    Node *table = doc_table(view->page, NULL, columns, COUNT_OF(columns));
    EACH (span, &view->findings->spans) {
        if (span->state == SPAN_STEP) {
            add_step_rows(view, table, span);
        }
        EACH (change, &view->findings->gradual) {
            if (change->from == span->from) {
                add_row(view, table, range_of(view, change->from, change->to), change->speedup,
                        change->speedup,
                        text_printf(view->arena, "gradually, over %s",
                                    count_commits(view, change->to - change->from)));
            }
        }
    }
}

static void add_summary(const HistoryPage *view) {
    const Findings *findings = view->findings;
    bool has_changes = count_spans(findings, SPAN_STEP) + findings->gradual.count > 0;
    bool is_sure = count_spans(findings, SPAN_FLAT) == findings->spans.count;
    if (findings->spans.count == 0) {
        doc_line(view->page, TONE_PLAIN,
                 "This shard has nothing to do; the others cover the range.");
    } else if (has_changes) {
        add_changes(view);
    } else {
        doc_line(view->page, TONE_PLAIN, "No change of more than %g%% was found%s.",
                 view->history->evidence.threshold * 100,
                 is_sure ? "" : " in what could be judged");
    }
    const HistoryPoint *last = findings->points.count > 1 ? LIST_LAST(&findings->points) : NULL;
    if (last && !isnan(last->speedup.value)) {
        doc_line(view->page, TONE_PLAIN, "In all, %s against %s: %s.", short_id(view, last->place),
                 short_id(view, findings->points.items[0].place),
                 speedup_phrase(view->arena, view->metric, last->speedup));
    }
}

static void add_step_keys(const HistoryPage *view, Node *table, const HistorySpan *step) {
    const CommitPair *pair = step->latest;
    const Commit *commit = step->from + 1 == step->to ? &view->commits[step->to] : &(Commit){0};
    Estimate speedup = pair->overall.speedup;
    Node *object = doc_row(table, (Cell[]){cell_text(commit->id), cell_text(commit->subject),
                                           cell_speedup(speedup.value), cell_factor(speedup.low),
                                           cell_factor(speedup.high),
                                           cell_verdict(view->metric, direction_of(step->gain)),
                                           cell_text(view->commits[step->from].id),
                                           cell_id(view->arena, 'r', pair->run_id),
                                           cell_boolean(pair->output_changed)});
    StringList candidates = {0};
    for (size_t place = step->from + 1; place <= step->to; place++) {
        LIST_ADD(view->arena, &candidates, view->commits[place].id);
    }
    doc_texts(object, "candidates", &candidates);
    Node *cases = doc_list(object, "cases");
    EACH (change, &pair->cases) {
        if (gain_differs(change->gain, view->history->evidence.threshold)) {
            Node *item = doc_group(cases, NULL, NULL);
            doc_field(item, "name", NULL, cell_text(change->case_name));
            estimate_fields(item, "speedup", change->speedup);
        }
    }
}

static void add_change_keys(const HistoryPage *view) {
    static const Column columns[] = {{"commit"},  {"subject"}, {"speedup"},
                                     {"low"},     {"high"},    {"verdict"},
                                     {"against"}, {"run"},     {"output_changed"}};
    Node *steps = doc_table(view->page, "steps", columns, COUNT_OF(columns));
    EACH (span, &view->findings->spans) {
        if (span->state == SPAN_STEP) {
            add_step_keys(view, steps, span);
        }
    }
    Node *gradual = doc_list(view->page, "gradual");
    EACH (change, &view->findings->gradual) {
        Node *object = doc_group(gradual, NULL, NULL);
        range_keys(view, object, change->from, change->to);
        estimate_fields(object, "speedup", change->speedup);
    }
}

static void warn_of_unclear(const HistoryPage *view, const StringList *unclear) {
    if (unclear->count > 0) {
        doc_warn(view->page, "history-unclear",
                 "the rounds did not settle whether there is a step in %s; the same command tries "
                 "once more, and a larger --budget or -n tries harder",
                 strings_summarise(view->arena, unclear, MOST_NAMED));
    }
}

static void add_open_spans(const HistoryPage *view) {
    Node *list = doc_list(view->page, "unsettled");
    StringList unclear = {0};
    EACH (span, &view->findings->spans) {
        if (span->state == SPAN_FLAT || span->state == SPAN_STEP) {
            continue;
        }
        Node *object = doc_group(list, NULL, NULL);
        const char *range = range_of(view, span->from, span->to);
        range_keys(view, object, span->from, span->to);
        doc_field(object, "reason", NULL,
                  cell_text(span_is_pending(span)         ? "unfinished"
                            : span->state == SPAN_UNCLEAR ? "unclear"
                                                          : "unbuildable"));
        if (span->state == SPAN_UNBUILDABLE) {
            doc_line(view->page, TONE_DOUBTFUL,
                     "Nothing is known of %s (%s), since those that were tried fail.", range,
                     count_commits(view, span->to - span->from));
        } else if (span->state == SPAN_UNCLEAR) {
            LIST_ADD(view->arena, &unclear,
                     isnan(span->gain.low)
                         ? range
                         : text_printf(view->arena, "%s (%s)", range,
                                       format_interval(span->gain.low, span->gain.high).text));
        }
    }
    warn_of_unclear(view, &unclear);
}

/* Its first line, and of what the command said, the first error or else the last line. */
static const char *gist_of(Arena *arena, const char *failure) {
    StringList lines = text_split(arena, text_trim(arena, failure), '\n');
    size_t said = 1;
    while (said + 1 < lines.count && !strstr(lines.items[said], "error")) {
        said++;
    }
    return said < lines.count
               ? text_printf(arena, "%s %s", lines.items[0], text_trim(arena, lines.items[said]))
               : lines.items[0];
}

static void add_skipped(const HistoryPage *view) {
    const PlaceList *skipped = &view->findings->skipped;
    StringList ids = {0};
    Node *section = doc_group(view->page, NULL, skipped->count > 0 ? "Skipped" : NULL);
    Node *failures = doc_list(section, "failures");
    StringList reasons = {0}; /* commits that fail alike share a line */
    StringList *names = NEW_ARRAY(view->arena, StringList, skipped->count);
    Map places = {0};
    EACH (place, skipped) {
        const char *failure = view->history->evidence.states[*place].failure;
        const char *reason = gist_of(view->arena, failure);
        size_t group = reasons.count;
        if (!map_find(&places, reason, &group)) {
            map_put(view->arena, &places, reason, group);
            LIST_ADD(view->arena, &reasons, reason);
        }
        LIST_ADD(view->arena, &names[group], short_id(view, *place));
        LIST_ADD(view->arena, &ids, view->commits[*place].id);
        Node *object = doc_group(failures, NULL, NULL);
        doc_field(object, "commit", NULL, cell_text(view->commits[*place].id));
        doc_field(object, "message", NULL, cell_text(failure));
    }
    for (size_t i = 0; i < reasons.count; i++) {
        doc_line(section, TONE_PLAIN, "%s: %s", strings_join(view->arena, &names[i], ", "),
                 reasons.items[i]);
    }
    doc_texts(view->page, "skipped", &ids);
}

static void add_progress(const HistoryPage *view) {
    const Findings *findings = view->findings;
    Shard shard = view->history->shard;
    doc_field(view->page, "complete", NULL, cell_boolean(findings->is_complete));
    doc_field(view->page, "shard", NULL,
              shard.index ? cell_count((double)shard.index) : cell_missing());
    doc_field(view->page, "shards", NULL,
              shard.count ? cell_count((double)shard.count) : cell_missing());
    Node *list = doc_list(view->page, "missing_shards");
    StringList missing = {0};
    EACH (index, &findings->missing_shards) {
        doc_field(list, "shard", NULL, cell_count((double)*index));
        LIST_ADD(view->arena, &missing,
                 text_printf(view->arena, "%d/%d", (int)*index, (int)shard.count));
    }
    if (missing.count > 0) {
        doc_warn(view->page, "history-incomplete",
                 "missing or unfinished: shard%s %s; bring in the results, or give the same "
                 "history --shard %s",
                 text_plural(missing.count),
                 strings_summarise(view->arena, &missing, MOST_SHARDS_NAMED), missing.items[0]);
    } else if (!findings->is_complete) {
        doc_warn(view->page, "history-incomplete",
                 "the search is not finished, so there may be more steps; the same history without "
                 "--show goes on with it");
    }
}

static void add_points(const HistoryPage *view) {
    static const Column columns[] = {
        {"commit"}, {NULL, "commit"}, {"position", "position"}, {"speedup", "against the oldest"},
        {"low"},    {"high"},         {NULL, "interval", true}, {"subject", "subject"}};
    Node *section =
        doc_only_for(doc_folded(doc_group(view->page, NULL, "Measured commits")), beyond_text);
    Node *table = doc_table(section, "points", columns, COUNT_OF(columns));
    doc_choose_csv(table);
    EACH (point, &view->findings->points) {
        const Commit *commit = &view->commits[point->place];
        Estimate speedup = point->speedup;
        doc_row(table, (Cell[]){cell_text(commit->id), cell_text(short_id(view, point->place)),
                                cell_count((double)point->place),
                                cell_estimate(view->arena, view->metric, speedup),
                                cell_factor(speedup.low), cell_factor(speedup.high),
                                point == view->findings->points.items
                                    ? cell_missing()
                                    : cell_speedup_interval(view->arena, view->metric, speedup),
                                cell_text(commit->subject)});
    }
}

static void add_kept(const HistoryPage *view) {
    static const Column columns[] = {
        {"id", "id"}, {"commit"}, {NULL, "commit"}, {"text", "hypothesis"}};
    bool has_any = view->history->kept.count > 0;
    Node *section = doc_only_for(doc_group(view->page, NULL, "Kept experiments"),
                                 has_any ? beyond_text : AUDIENCE_JSON);
    Node *table = doc_table(section, "experiments", columns, COUNT_OF(columns));
    EACH (change, &view->history->kept) {
        doc_row(table, (Cell[]){cell_id(view->arena, 'e', change->id),
                                cell_text(view->commits[change->place].id),
                                cell_text(short_id(view, change->place)), cell_text(change->text)});
    }
}

static void add_next_step(const HistoryPage *view) {
    const HistorySpan *worst = NULL;
    EACH (span, &view->findings->spans) {
        if (span->state == SPAN_STEP && (!worst || span->gain.value < worst->gain.value)) {
            worst = span;
        }
    }
    Node *page = doc_group_for(view->page, AUDIENCE_TEXT);
    if (worst && worst->from + 1 == worst->to && view->commits[worst->to].is_merge) {
        const char *merge = short_id(view, worst->to);
        doc_line(page, TONE_FAINT, "%s is a merge. To look inside, give the range %s^1..%s^2",
                 merge, merge, merge);
    }
    if (view->history->shard.index) {
        doc_line(page, TONE_FAINT,
                 "With the results of all shards in one notebook: benchbook history --show");
    } else if (worst) {
        doc_line(page, TONE_FAINT,
                 "The rounds of %s: benchbook show %s. A chart: benchbook history --show -o "
                 "history.html",
                 short_id(view, worst->to), format_id('r', worst->latest->run_id).text);
    }
}

void history_page(Node *page, const History *history) {
    HistoryPage view = {page,
                        doc_arena(page),
                        history,
                        &history->findings,
                        history->evidence.commits.items,
                        history->metric ? history->metric : default_metric};
    add_heading(&view);
    add_summary(&view);
    history_chart(page, history, view.metric);
    add_change_keys(&view);
    add_open_spans(&view);
    add_kept(&view);
    add_skipped(&view);
    add_points(&view);
    add_progress(&view);
    add_next_step(&view);
    warnings_section(page, &history->warnings);
    if (history->findings.points.count > 0 && !history->saw_other_code && !history->shard.index) {
        doc_warn(page, "nothing-changed",
                 "the command opened no file in which the measured commits differ, nor anything "
                 "that was built differently, so they all ran the same program");
    }
}
