#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "import/spans.h"
#include "measure/regions.h"
#include "session/instruments/instrument.h"

static const char *spans_path(const Probe *probe) {
    return path_join(probe->arena, probe->folder, "spans");
}

static int start(Probe *probe, Error *error) {
    LIST_ADD(probe->arena, &probe->environment,
             text_printf(probe->arena, SPANS_VARIABLE "=%s", spans_path(probe)));
    return file_write(spans_path(probe), "", 0, 0600, error);
}

/* The totals that came on the regions' channel, leaving loops aside. */
static StringList reported_regions(const Probe *probe) {
    StringList names = {0};
    StringList lines = text_split(probe->arena, buffer_text(&probe->executor->regions), '\n');
    EACH (line, &lines) {
        const char *name = regions_name_in(probe->arena, *line);
        if (name) {
            LIST_ADD(probe->arena, &names, name);
        }
    }
    return names;
}

static int explain_no_spans(const Probe *probe, Error *error) {
    if (probe->warnings.count > 0) {
        return FAIL(error, ERROR_COMMAND, "%s", probe->warnings.items[0].message);
    }
    if (reported_regions(probe).count > 0) {
        error_set(error, ERROR_USAGE,
                  "the command reported the totals of its regions but no spans, as it does when it "
                  "is built with an older benchbook.h");
        return FAIL_HINT(error, "rebuild it with the benchbook.h that came with this benchbook; a "
                                "program that writes its own lines can append spans to "
                                "$" SPANS_VARIABLE);
    }
    error_set(error, ERROR_USAGE, "the command reported no regions, so it has no timeline");
    return FAIL_HINT(error, "mark some with BENCHBOOK_SCOPE(\"name\") from benchbook.h, and call "
                            "benchbook_report() before _exit or exec");
}

/* As when one library of the program was built with an older header. */
static void warn_of_missing_regions(Probe *probe, const Profile *profile) {
    SCOPED_ARENA(scratch);
    Map seen = {0};
    EACH (span, &profile->spans) {
        map_put(&scratch, &seen, span->name, 0);
    }
    StringList missing = {0};
    StringList reported = reported_regions(probe);
    EACH (name, &reported) {
        if (!map_find(&seen, *name, NULL)) {
            map_put(&scratch, &seen, *name, 0);
            LIST_ADD(&scratch, &missing, *name);
        }
    }
    if (missing.count > 0) {
        warnings_add(probe->arena, &probe->warnings, "profile-incomplete",
                     "the timeline lacks regions that reported only their totals: %s; rebuild "
                     "their code with the benchbook.h that came with this benchbook",
                     strings_summarise(&scratch, &missing, 5));
    }
}

static int read_spans(Probe *probe, Profile **profile, Error *error) {
    SCOPED_SOURCE(source);
    TRY(source_open(spans_path(probe), &source, error));
    TRY(spans_read(probe->arena, source, "$" SPANS_VARIABLE, profile, &probe->warnings, error));
    if ((*profile)->spans.count == 0) {
        return explain_no_spans(probe, error);
    }
    if (probe->warnings.count == 0) {
        warn_of_missing_regions(probe, *profile);
    }
    return 0;
}

const Instrument timeline_instrument = {"timeline", .start = start, .read = read_spans};
