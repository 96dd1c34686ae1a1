/* What is said of a file once it is read: what was left out, and which reading of it this was. */
#include "base/format.h"
#include "import/timings/reader.h"

#include <stdlib.h>
#include <utf8proc.h>

enum {
    MOST_UNREAD_COLUMNS = 1000
};

void reader_hash_times(RunReader *reader) {
    EACH (item, &reader->run->cases) {
        hash_add_field(&reader->identity, item->name);
        SCOPED_ARENA(scratch);
        Series times = case_values(&scratch, item, metric_name(METRIC_WALL));
        Reported reported = times.reported ? *times.reported : reported_nothing();
        hash_add_field(&reader->identity, format_exact(reported.mean).text);
        hash_add_field(&reader->identity, format_exact(reported.median).text);
        double total = 0;
        for (size_t i = 0; i < times.values.count; i++) {
            total += times.values.items[i] * series_round(&times, i);
        }
        hash_add_field(&reader->identity, format_exact(total).text);
    }
}

void reader_warn_of_twins(RunReader *reader) {
    Map folded_names = {0};
    const Case *cases = reader->run->cases.items;
    for (size_t i = 0; i < reader->run->cases.count; i++) {
        char *folded = (char *)utf8proc_NFKC_Casefold((const uint8_t *)cases[i].name);
        size_t twin = i;
        if (folded && !map_find(&folded_names, folded, &twin)) {
            map_put(reader->scratch, &folded_names, folded, i);
        }
        free(folded);
        if (!text_equal(cases[twin].name, cases[i].name)) {
            warnings_add(reader->arena, &reader->run->warnings, "import-assumed",
                         "%s: '%.60s' and '%.60s' are spelt differently, so they are two cases",
                         source_name(reader->source), cases[twin].name, cases[i].name);
            return;
        }
    }
}

void reader_leave_out(RunReader *reader, const char *what) {
    EACH (omission, &reader->omissions) {
        if (text_equal(omission->what, what)) {
            omission->count++;
            return;
        }
    }
    Omission omission = {what, 1, reader_line(reader)};
    LIST_ADD(reader->scratch, &reader->omissions, omission);
}

void reader_leave_out_column(RunReader *reader, const char *heading) {
    SCOPED_ARENA(scratch);
    const char *quoted = text_printf(&scratch, "'%.60s'", heading);
    if (reader->unread_columns.count < MOST_UNREAD_COLUMNS &&
        !strings_contain(&reader->unread_columns, quoted)) {
        LIST_ADD(reader->scratch, &reader->unread_columns, text_copy(reader->scratch, quoted));
    }
}

void reader_warn_of_omissions(RunReader *reader) {
    const char *name = source_name(reader->source);
    EACH (omission, &reader->omissions) {
        warnings_add(reader->arena, &reader->run->warnings, "import-partial",
                     "%s: line %zu: left out %s%s", name, omission->first_line, omission->what,
                     omission->count > 1 ? text_printf(reader->scratch, ", and %zu more like it",
                                                       omission->count - 1)
                                         : "");
    }
    if (reader->unread_columns.count > 0) {
        warnings_add(reader->arena, &reader->run->warnings, "import-partial", "%s: not read: %s",
                     name, strings_summarise(reader->scratch, &reader->unread_columns, 12));
    }
}
