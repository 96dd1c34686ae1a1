#include "base/file.h"
#include "cli/context.h"
#include "notebook/benchmarks.h"
#include "notebook/export_file.h"
#include "notebook/outgoing.h"

#include <unistd.h>

static int write_export(Context *context, const char *benchmark, FILE *out, Error *error) {
    ExportWriter writer;
    Outgoing outgoing = {context->project, option_given(context, "with-untracked")};
    RecordSink sink =
        outgoing_sink(&outgoing, export_writer_start(&writer, context->project->repo, out));
    TRY(db_export(context->project->notebook, benchmark, &sink, error));
    outgoing_warn(&outgoing);
    outgoing_warn_of_missing_patches(&outgoing, writer.missing_patches);
    return export_writer_finish(&writer, error);
}

/* A reader such as `less` can stall for ever, and the notebook must not stay locked meanwhile. */
static int write_through_spool(Context *context, const char *benchmark, FILE *out, Error *error) {
    int fd = file_open_temporary(error);
    TRY(fd);
    SCOPED_STREAM FILE *spool = fdopen(fd, "w+");
    if (!spool) {
        close(fd);
        return FAIL_ERRNO(error, "cannot write the export");
    }
    TRY(write_export(context, benchmark, spool, error));
    rewind(spool);
    char block[1 << 16];
    size_t length = 0;
    while (!ferror(out) && (length = fread(block, 1, sizeof block, spool)) > 0) {
        fwrite(block, 1, length, out);
    }
    return ferror(spool) ? FAIL_ERRNO(error, "cannot read the export back") : 0;
}

static int run_export(Context *context, Error *error) {
    if (option_given(context, "format") && context->format != FORMAT_JSON) {
        error_set(error, ERROR_USAGE, "an export is always JSON Lines");
        return FAIL_HINT(error, "for a table of samples: benchbook show REF --format csv");
    }
    if (!db_exists(context->project->notebook)) {
        error_set(error, ERROR_USAGE, "there is no notebook at %s",
                  db_path(context->project->notebook));
        return FAIL_HINT(error, "time something first: %s",
                         project_first_command(context->project));
    }
    const char *benchmark = NULL;
    TRY(project_named_benchmark(context->project, &benchmark, error));
    FILE *out = NULL;
    TRY(context_stream(context, &out, error));
    struct stat status;
    return fstat(fileno(out), &status) == 0 && S_ISREG(status.st_mode)
               ? write_export(context, benchmark, out, error)
               : write_through_spool(context, benchmark, out, error);
}

const Command export_command = {
    .name = "export",
    .rank = 190,
    .usage = "[-b NAME] [-o FILE] [--with-untracked]",
    .summary = "Write the notebook as JSON Lines, to keep or to merge elsewhere",
    .description =
        "Writes every run, sample, experiment, note, goal and profile, with the patch of each "
        "uncommitted snapshot. With -b, only that benchmark and the runs that it refers to.\n\n"
        "An untracked file is withheld unless the benchmark was seen to read it and it does not "
        "look like a secret. Secret --env values are masked.\n\n"
        "`benchbook import` merges an export into another notebook. Doing so twice adds nothing.",
    .options = {outgoing_options},
    .examples =
        (const Example[]){
            {"Save the whole notebook", "benchbook export -o notebook.jsonl"},
            {"Send one benchmark to a colleague", "benchbook export -b words | gzip > words.gz"},
            {0},
        },
    .run = run_export,
};
