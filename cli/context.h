/* What a command works with: its arguments, its page, and the notebook and repository around it. */
#ifndef CLI_CONTEXT_H
#define CLI_CONTEXT_H

#include "cli/command.h"
#include "db/notebook.h"
#include "render/render.h"
#include "vcs/vcs.h"

typedef struct Arguments Arguments;
typedef struct Output Output;

struct Context {
    Arena *arena;
    const Command *command;
    const Arguments *arguments;
    StringList operands;
    StringList command_words; /* after "--", for a command that takes_command */

    const char *folder; /* the current one: absolute, with links resolved */
    Repo *repo;         /* NULL outside git */
    /* What stored paths start from: the top of the work tree; else the folder that holds
     * .benchbook; else "/". */
    const char *root;

    const char *notebook_path; /* absolute; it may not exist */

    Format format;
    Output *output;
    Node *page;
    bool print_page_on_failure; /* a failed run still has samples to show */
    int exit_status;            /* when not 0, it replaces the usual one */

    Notebook *notebook; /* NULL until context_notebook opens it */
};

/* Asking for an option that the command does not have is a bug, and aborts. */
bool option_given(const Context *context, const char *name);
/* NULL when not given, and for an optional value that was left out. */
const char *option_value(const Context *context, const char *name);
StringList option_values(const Context *context, const char *name);
bool option_exists(const Context *context, const char *name);

/* Finds the folder, the repository and the notebook's place. Opens and creates nothing. */
int context_locate(Context *context, const char *notebook_option, Error *error);
void context_release(Context *context);

/* For a command that writes its own output: standard output, or what becomes the -o file if the
 * command succeeds. The page is then not printed, though its warnings are. Do not close the stream.
 * Write errors are reported after the command returns; it may stop early when ferror is set. */
int context_stream(Context *context, FILE **stream, Error *error);
int context_notebook(Context *context, Notebook **notebook, Error *error);
/* The benchmark named with -b, which must exist; else the one last used. In an empty notebook it
 * fails, saying what to type first. */
int context_benchmark(Context *context, const char **name, Error *error);
/* The same for `*name`, which may be NULL. */
int context_find_benchmark(Context *context, const char **name, Error *error);
/* What to type when the notebook is empty. */
const char *context_first_command(const Context *context);
/* A remark on standard error, at once, with control characters made harmless. */
void context_say(const char *format, ...) PRINTF_LIKE(1);

#endif
