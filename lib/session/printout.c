#include "session/printout.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "measure/figures.h"
#include "session/readings.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Placement *placement;
    const PlannedCase *item;
    Map stamps;        /* the state of each file that was there before the execution */
    const char *name;  /* of the result being looked at */
    FileList *results; /* NULL before the execution */
} ResultSearch;

static void start_transcript(const ResultSearch *search, Window window, Transcript *transcript) {
    const Placement *placement = search->placement;
    const FileRecord *input = search->item->input;
    transcript_start(transcript, window);
    if (input) {
        transcript_replace(
            transcript, placement_input_path(search->arena, placement, input),
            placement_input_path(search->arena, &(Placement){.plan = placement->plan}, input));
    }
    if (placement->port) {
        transcript_replace(transcript, text_printf(search->arena, ":%s", placement->port),
                           ":{port}");
    }
    if (placement->copy) {
        transcript_replace(transcript, placement->copy, placement->plan->root);
    }
}

/* A file that an earlier execution left is no result of this one. */
static WalkStep visit_result(void *context, const WalkEntry *entry, Error *error) {
    ResultSearch *search = context;
    const struct stat *status = &entry->status;
    const char *stamp =
        text_printf(search->arena, "%s %ju %jd.%ld", entry->path, (uintmax_t)status->st_ino,
                    (intmax_t)status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
    if (!search->results) {
        map_put(search->arena, &search->stamps, stamp, 0);
    } else if (S_ISREG(status->st_mode) && !map_find(&search->stamps, stamp, NULL)) {
        CLEANUP(transcript_release) Transcript contents = {0};
        start_transcript(search, (Window){0}, &contents);
        TRY(readings_pour(entry->path, transcript_sink(&contents), error));
        LIST_ADD(
            search->arena, search->results,
            (FileRecord){.name = *entry->relative ? text_printf(search->arena, "%s/%s",
                                                                search->name, entry->relative)
                                                  : search->name,
                         .sha256 = text_copy(search->arena, transcript_finish(&contents).hex)});
    }
    return WALK_ON;
}

static int visit_results(ResultSearch *search, Error *error) {
    EACH (name, &search->placement->plan->definition->values[SETTING_WRITES]) {
        WalkEntry top = {placement_locate(search->arena, search->placement, search->item, *name),
                         ""};
        search->name = *name;
        if (file_is_folder(top.path)) {
            TRY(folder_walk(top.path, visit_result, search, error));
        } else if (stat(top.path, &top.status) == 0) {
            TRY(visit_result(search, &top, error));
        }
    }
    return 0;
}

/* Against nothing, anything would pass for the same. A later side that writes nothing just differs.
 */
static int require_results(const Side *side, const FileList *results, Error *error) {
    EACH (name, &side->plan.definition->values[SETTING_WRITES]) {
        bool is_written = side->index > 0;
        EACH (file, results) {
            const char *rest = text_after(file->name, *name);
            is_written |= rest && (!*rest || *rest == '/');
        }
        if (!is_written) {
            error_set(error, ERROR_COMMAND, "--writes: the command did not write %s", *name);
            return FAIL_HINT(error, "check the path; if it skips a result that is there already, "
                                    "remove that in --prepare");
        }
    }
    return 0;
}

/* Where --stdout names a file, the execution writes it, since --verify may read it. */
static int take_output(Rounds *rounds, Side *side, size_t case_index, OutputSink sink,
                       Error *error) {
    const char *path = readings_stdout_file(rounds->executor->arena, side, case_index);
    int exit =
        rounds_execute_untimed(rounds, side, case_index, path ? (OutputSink){0} : sink, error);
    TRY(exit);
    if (path) {
        TRY(readings_pour(path, sink, error));
    }
    /* An ignored failure is part of the answer: a crash must not pass for a gain. */
    if (exit != 0) {
        const char *ending = text_printf(rounds->executor->arena, "[exit status %d]", exit);
        sink.take(sink.context, ending, strlen(ending));
    }
    return 0;
}

int printout_take(Rounds *rounds, Side *side, size_t case_index, Window window, Printout *printout,
                  Error *error) {
    ResultSearch search = {rounds->executor->arena, &side->placement, side->turns[case_index].item};
    TRY(visit_results(&search, error));
    if (search.stamps.count > 0) {
        clock_await_file_tick();
    }
    start_transcript(&search, window, &printout->transcript);
    CLEANUP(figures_close) FigureReader figures = {0};
    TRY(figures_open(&figures, side->plan.definition, error));
    OutputSink sink = figures_masking_sink(&figures, transcript_sink(&printout->transcript));
    TRY(take_output(rounds, side, case_index, sink, error));
    figures_end_mask(&figures);
    printout->digest = printout->printed = transcript_finish(&printout->transcript);
    printout->results = (FileList){0};
    search.results = &printout->results;
    TRY(visit_results(&search, error));
    if (require_results(side, &printout->results, error) < 0) {
        return rounds_blame(rounds, side, error);
    }
    Hash whole = hash_start();
    hash_add_field(&whole, printout->printed.hex);
    EACH (file, &printout->results) {
        hash_add_field(&whole, file->name);
        hash_add_field(&whole, file->sha256);
    }
    printout->digest = printout->results.count > 0 ? hash_digest(&whole) : printout->printed;
    return 0;
}

void printout_release(Printout *printout) {
    transcript_release(&printout->transcript);
}

bool printouts_equal(const Printout *left, const Printout *right) {
    return text_equal(left->digest.hex, right->digest.hex);
}

static const FileRecord *find_result(const Printout *printout, const char *name) {
    EACH (file, &printout->results) {
        if (text_equal(file->name, name)) {
            return file;
        }
    }
    return NULL;
}

const char *printouts_describe_parting(Arena *arena, const Printout *before,
                                       const Printout *after) {
    if (!text_equal(before->printed.hex, after->printed.hex)) {
        return transcript_describe_parting(arena, &before->transcript, &after->transcript);
    }
    for (size_t i = 0;; i++) {
        const FileRecord *old = i < before->results.count ? &before->results.items[i] : NULL;
        const FileRecord *new = i < after->results.count ? &after->results.items[i] : NULL;
        if (old && !(new &&text_equal(old->name, new->name)) && !find_result(after, old->name)) {
            return text_printf(arena, "%s is no longer written", old->name);
        }
        if (!new) {
            return "the files that it writes";
        }
        if (!old || !text_equal(old->name, new->name)) {
            return text_printf(arena, "%s was not written before", new->name);
        }
        if (!text_equal(old->sha256, new->sha256)) {
            return text_printf(arena, "%s has other contents", new->name);
        }
    }
}
