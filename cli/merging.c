#include "cli/merging.h"

#include "base/file.h"
#include "base/format.h"
#include "base/path.h"
#include "cli/export_file.h"
#include "db/benchmarks.h"
#include "db/experiments.h"
#include "db/goals.h"
#include "pages/wording.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static bool is_notebook(const Source *source) {
    const char *start = source_peek(source);
    return source_is_binary(source) && db_looks_like_database(start, strlen(start) + 1);
}

bool merging_recognises(const Source *source) {
    return is_notebook(source) || export_file_recognises(source);
}

static int merge_record(void *merger, const Record *record, Error *error) {
    return db_merge_record(merger, record, error);
}

/* SQLite needs a file that it can seek in. */
static int read_notebook_copy(Source *source, const RecordSink *sink, Error *error) {
    SCOPED_ARENA(scratch);
    char *path = path_join(&scratch, path_temporary_folder(), "benchbook-XXXXXX");
    SCOPED_FD int fd = mkostemp(path, O_CLOEXEC);
    if (fd < 0) {
        return FAIL_ERRNO(error, "cannot make a temporary file in %s", path_temporary_folder());
    }
    int result = source_copy_bytes(source, fd, error) < 0 ? -1 : db_export_file(path, sink, error);
    unlink(path);
    return result;
}

static int read_notebook(Notebook *notebook, Source *source, const RecordSink *sink, Error *error) {
    const char *path = source_path(source);
    if (path && db_is_file(notebook, path)) {
        error_set(error, ERROR_USAGE, "%s is the notebook in use", path);
        return FAIL_HINT(error, "name another to merge into this one");
    }
    struct stat status;
    bool in_place =
        path && !source_is_gzipped(source) && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    if ((in_place ? db_export_file(path, sink, error) : read_notebook_copy(source, sink, error)) <
        0) {
        error_add_context(error, "cannot merge %s", source_name(source));
        return FAIL_HINT(error,
                         "nothing was imported; `benchbook doctor --notebook FILE` checks it");
    }
    return 0;
}

static void add_count(Node *page, StringList *news, const char *key, const char *noun,
                      size_t count) {
    doc_field(page, key, NULL, cell_count((double)count));
    if (count > 0) {
        LIST_ADD(doc_arena(page), news,
                 text_printf(doc_arena(page), "%s %s%s", format_count((double)count).text, noun,
                             text_plural(count)));
    }
}

static void report(Node *page, const char *name, const MergeSummary *summary) {
    Arena *arena = doc_arena(page);
    doc_field(page, "file", NULL, cell_text(text_copy(arena, name)));
    StringList news = {0};
    add_count(page, &news, "added.runs", "run", summary->runs);
    add_count(page, &news, "added.samples", "sample", summary->samples);
    add_count(page, &news, "added.experiments", "experiment", summary->experiments);
    add_count(page, &news, "added.notes", "note", summary->notes);
    add_count(page, &news, "added.others", "other record", summary->others);
    doc_field(page, "known", NULL, cell_count((double)summary->known));
    doc_field(page, "updated", NULL, cell_count((double)summary->updated));
    doc_line(page, TONE_STRONG, "%s: %s%s", name, news.count ? "added " : "nothing new",
             strings_join(arena, &news, ", "));
    int64_t last_run = summary->first_run + (int64_t)summary->runs - 1;
    if (summary->runs > 1) {
        doc_line(page, TONE_PLAIN, "The new runs are %s to %s.",
                 format_id('r', summary->first_run).text, format_id('r', last_run).text);
    } else if (summary->runs == 1) {
        doc_line(page, TONE_PLAIN, "The new run is %s.", format_id('r', last_run).text);
    }
    if (summary->known > 0) {
        doc_line(page, TONE_FAINT, "Here already: %zu record%s, %zu of them brought up to date.",
                 summary->known, text_plural(summary->known), summary->updated);
    }
    EACH (id, &summary->opened) {
        doc_line(page, TONE_PLAIN, "%s is still open, so the next run of its benchmark tests it.",
                 format_id('e', *id).text);
    }
    if (summary->lost_links > 0) {
        doc_warn(page, "links-missing",
                 text_printf(arena,
                             "%s refers to %zu record%s that it does not hold; import the notebook "
                             "that it came from, then this file again",
                             name, summary->lost_links, text_plural(summary->lost_links)));
    }
}

/* What a merge can change about the work in hand, for one benchmark. */
typedef struct {
    const char *benchmark;
    int64_t baseline_id;
    int64_t open_id;
} Footing;

typedef LIST(Footing) FootingList;

static int find_footing(Context *context, const char *benchmark, Footing *footing, Error *error) {
    Experiment *open = NULL;
    *footing = (Footing){benchmark};
    TRY(db_find_open_experiment(context->notebook, context->arena, benchmark, &open, error));
    footing->open_id = open && text_equal(open->benchmark, benchmark) ? open->id : 0;
    return db_find_baseline(context->notebook, benchmark, &footing->baseline_id, error);
}

static int find_footings(Context *context, FootingList *footings, Error *error) {
    BenchmarkList benchmarks = {0};
    TRY(db_list_benchmarks(context->notebook, context->arena, &benchmarks, error));
    EACH (benchmark, &benchmarks) {
        Footing footing;
        TRY(find_footing(context, benchmark->name, &footing, error));
        LIST_ADD(context->arena, footings, footing);
    }
    return 0;
}

static int report_shift(Context *context, Node *page, const Footing *former, Error *error) {
    Footing present;
    TRY(find_footing(context, former->benchmark, &present, error));
    baseline_change_line(page, former->benchmark, former->baseline_id, present.baseline_id);
    if (former->open_id != 0 && present.open_id != former->open_id) {
        doc_line(
            page, TONE_DOUBTFUL,
            "%s was open here, but the other notebook has closed it, so no further run tests it.",
            format_id('e', former->open_id).text);
    }
    return 0;
}

int merging_import(Context *context, Node *page, Source *source, Error *error) {
    Notebook *notebook = NULL;
    TRY(context_notebook(context, &notebook, error));
    FootingList footings = {0};
    TRY(find_footings(context, &footings, error));
    CLEANUP(db_merge_close) Merger *merger = NULL;
    TRY(db_merge_start(notebook, &merger, error));
    RecordSink sink = {merge_record, .context = merger};
    TRY(is_notebook(source) ? read_notebook(notebook, source, &sink, error)
                            : export_file_read(source, &sink, error));
    MergeSummary summary;
    TRY(db_merge_finish(merger, context->arena, &summary, error));
    report(page, source_name(source), &summary);
    EACH (footing, &footings) {
        TRY(report_shift(context, page, footing, error));
    }
    return 0;
}
