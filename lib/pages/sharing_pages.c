#include "pages/sharing_pages.h"

#include "pages/import_page.h"

void page_push(Node *page, const Push *push) {
    StringList news = {0};
    doc_field(page, "remote", NULL, cell_text(push->remote));
    count_field(page, &news, "sent.runs", "run", push->runs);
    count_field(page, &news, "sent.experiments", "experiment", push->experiments);
    count_field(page, &news, "sent.notes", "note", push->notes);
    count_field(page, &news, "sent.others", "other record", push->others);
    count_field(page, &news, "updated", "changed record", push->updated);
    count_field(page, &news, "sent.snapshots", "snapshot", push->snapshots);
    count_field(page, &news, "sent.commits", "unpushed commit", push->commits);
    if (news.count > 0) {
        doc_line(page, TONE_STRONG, "%s: sent %s", push->remote,
                 strings_join(doc_arena(page), &news, ", "));
    } else {
        doc_line(page, TONE_STRONG, "%s: %s", push->remote,
                 push->has_sent ? "brought up to date" : "nothing new");
    }
}

void page_pull(Node *page, const Pull *pull) {
    size_t lost = pull->merge.summary.lost_links;
    doc_field(page, "remote", NULL, cell_text(pull->remote));
    merge_section(page, pull->remote, &pull->merge);
    doc_field(page, "refused", NULL, cell_count((double)pull->refused));
    if (pull->is_empty) {
        doc_line(page, TONE_PLAIN, "Nobody has run `benchbook push` to it yet.");
    }
    if (lost > 0) {
        doc_warn(page, "links-missing", "%s refers to %zu record%s that it does not hold",
                 pull->remote, lost, text_plural(lost));
    }
}
