#include "pages/import_page.h"

#include "pages/record_pages.h"
#include "pages/wording.h"

void count_field(Node *page, StringList *news, const char *key, const char *noun, size_t count) {
    doc_field(page, key, NULL, cell_count((double)count));
    if (count > 0) {
        LIST_ADD(doc_arena(page), news,
                 text_printf(doc_arena(page), "%s %s%s", format_count((double)count).text, noun,
                             text_plural(count)));
    }
}

void merge_section(Node *page, const char *name, const Merge *merge) {
    const MergeSummary *summary = &merge->summary;
    Arena *arena = doc_arena(page);
    StringList news = {0};
    count_field(page, &news, "added.runs", "run", summary->runs);
    count_field(page, &news, "added.samples", "sample", summary->samples);
    count_field(page, &news, "added.experiments", "experiment", summary->experiments);
    count_field(page, &news, "added.notes", "note", summary->notes);
    count_field(page, &news, "added.others", "other record", summary->others);
    doc_field(page, "known", NULL, cell_count((double)summary->known));
    doc_field(page, "updated", NULL, cell_count((double)summary->updated));
    if (news.count > 0) {
        doc_line(page, TONE_STRONG, "%s: added %s", name, strings_join(arena, &news, ", "));
    } else if (summary->updated > 0) {
        doc_line(page, TONE_STRONG, "%s: updated %zu record%s", name, summary->updated,
                 text_plural(summary->updated));
    } else {
        doc_line(page, TONE_STRONG, "%s: nothing new", name);
    }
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
    EACH (shift, &merge->shifts) {
        const BaselineShift *baseline = &shift->baseline;
        baseline_change_line(page, baseline->benchmark, baseline->former_id, baseline->present_id);
        if (shift->closed_id != 0) {
            doc_line(page, TONE_DOUBTFUL,
                     "%s was open here, but the other notebook has closed it, so no further run "
                     "tests it.",
                     format_id('e', shift->closed_id).text);
        }
    }
}

static void write_merge(Node *page, const char *name, const Merge *merge) {
    size_t lost = merge->summary.lost_links;
    doc_field(page, "file", NULL, cell_text(text_copy(doc_arena(page), name)));
    merge_section(page, name, merge);
    if (lost > 0) {
        doc_warn(page, "links-missing",
                 "%s refers to %zu record%s that it does not hold; import the notebook "
                 "that it came from, then this file again",
                 name, lost, text_plural(lost));
    }
}

static void list_runs(Node *page, const ImportedFileList *files) {
    static const Column columns[] = {{"id", "run"},      {"benchmark", "benchmark"},
                                     {"file", "file"},   {"format", "format"},
                                     {"cases", "cases"}, {"added", "added"}};
    Node *table = NULL;
    EACH (file, files) {
        const Run *run = file->run;
        if (run) {
            table = table ? table : doc_table(page, "runs", columns, COUNT_OF(columns));
            doc_row(table,
                    (Cell[]){cell_id(doc_arena(page), 'r', run->id), cell_text(run->benchmark),
                             cell_text(file->name), cell_text(run->source_format),
                             cell_count((double)run->cases.count), cell_boolean(file->is_new)});
            warnings_section(page, &run->warnings);
        }
    }
}

int page_import(Project *project, Node *page, const ImportedFileList *files, Error *error) {
    Node *merges = NULL;
    EACH (file, files) {
        if (!file->run) {
            merges = merges || files->count == 1 ? merges : doc_list(page, "merges");
            write_merge(merges ? doc_group(merges, NULL, NULL) : page, file->name, &file->merge);
        }
    }
    const ImportedFile *only = files->count == 1 ? files->items : NULL;
    if (!only || !only->run) {
        list_runs(page, files);
        return 0;
    }
    doc_field(page, "added", NULL, cell_boolean(only->is_new));
    if (!only->is_new) {
        project_say(project, "%s is in the notebook already, as %s; nothing was added", only->name,
                    format_id('r', only->run->id).text);
    }
    return page_run(project, page, only->run, PAGE_BRIEF, error);
}
