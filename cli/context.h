/* What a command works with: its arguments, its project and its page. */
#ifndef CLI_CONTEXT_H
#define CLI_CONTEXT_H

#include "cli/arguments.h"
#include "cli/output.h"
#include "cli/progress_bar.h"
#include "notebook/project.h"
#include "render/render.h"

struct Context {
    Arena *arena;
    const Arguments *arguments;
    StringList operands;
    Project *project;

    Format format;
    Output *output;
    Node *page;
    ProgressBar progress;
    bool print_page_on_failure; /* a failed run still has samples to show */
    int exit_status;            /* when not 0, it replaces the usual one */
};

/* For every command that may ask, and that judges: --yes, and --drift. */
extern const Option consent_options[];
extern const Option drift_options[];
/* For every command that sends code away: --with-untracked. */
extern const Option outgoing_options[];

/* Asking for an option that the command does not have is a bug, and aborts. */
bool option_given(const Context *context, const char *name);
/* NULL when not given, and for an optional value that was left out. */
const char *option_value(const Context *context, const char *name);
StringList option_values(const Context *context, const char *name);
bool option_exists(const Context *context, const char *name);

/* False where the page is for the user's own eyes, and so is left whole. */
bool context_page_leaves(const Context *context);

/* For a command that writes its own output: standard output, or what becomes the -o file if the
 * command succeeds. The page is then not printed, though its warnings are. Do not close the stream.
 * Write errors are reported after the command returns; it may stop early when ferror is set. */
int context_stream(Context *context, FILE **stream, Error *error);

#endif
