/* The man page and docs/commands.md, from the descriptors. Both say the same in the same order. */
#include "base/utf8.h"
#include "cli/context.h"
#include "cli/help.h"
#include "cli/registry.h"

#include <ctype.h>
#include <string.h>

/* Each part of the manual as a pattern, in which @ stands for escaped text. */
typedef struct {
    const char *(*escape)(Arena *arena, const char *text);
    const char *opening; /* takes the tagline */
    const char *section;
    const char *command;
    const char *paragraph;
    const char *term_start;
    const char *meaning;
    const char *terms_end;
    const char *code_start;
    const char *code_end;
    bool escapes_code;
    bool capitals; /* in the titles of sections */
} Dialect;

typedef struct {
    Arena *arena;
    const Dialect *dialect;
    FILE *out;
} Manual;

static const char *escape_roff(Arena *arena, const char *text) {
    SCOPED_BUFFER(escaped);
    for (const char *at = text; *at;) {
        int32_t character;
        size_t length = utf8_decode(at, &character);
        if (character == '.' && (at == text || at[-1] == '\n')) {
            buffer_add_text(&escaped, "\\&.");
        } else if (character == '-') {
            buffer_add_text(&escaped, "\\-");
        } else if (character > '~' || strchr("\\'`\"~^", character)) {
            buffer_printf(&escaped, character > '~' ? "\\[u%04X]" : "\\N'%u'", (unsigned)character);
        } else {
            buffer_add_char(&escaped, *at);
        }
        at += length;
    }
    return buffer_copy(arena, &escaped);
}

/* What stands between backticks in the help stays code. */
static const char *escape_markdown(Arena *arena, const char *text) {
    SCOPED_BUFFER(escaped);
    bool in_code = false;
    for (; *text; text++) {
        in_code ^= *text == '`';
        if (!in_code && strchr("\\*<[|$~", *text)) {
            buffer_add_char(&escaped, '\\');
        }
        buffer_add_char(&escaped, *text);
    }
    return buffer_copy(arena, &escaped);
}

static const Dialect roff = {
    .escape = escape_roff,
    .opening = ".TH BENCHBOOK 1 \"\" \"benchbook " BENCHBOOK_VERSION "\" \"User Commands\"\n"
               ".nh\n.ad l\n.SH NAME\nbenchbook \\- @\n"
               ".SH SYNOPSIS\n.B benchbook\n.I COMMAND\n.RI [ OPTIONS ]\n.SH DESCRIPTION\n",
    .section = ".SH \"@\"\n",
    .command = ".SS @\n",
    .paragraph = ".PP\n@\n",
    .term_start = ".TP\n\\fB",
    .meaning = "\\fR\n@\n",
    .terms_end = "",
    .code_start = ".PP\n.RS 4\n.nf\n",
    .code_end = ".fi\n.RE\n",
    .escapes_code = true,
    .capitals = true,
};

static const Dialect markdown = {
    .escape = escape_markdown,
    .opening = "# Command reference\n\n"
               "<!-- Generated: build/benchbook manual -o docs/commands.md -->\n\n"
               "benchbook is @.\n\n",
    .section = "## @\n\n",
    .command = "### @\n\n",
    .paragraph = "@\n\n",
    .term_start = "- `",
    .meaning = "`: @\n",
    .terms_end = "\n",
    .code_start = "```sh\n",
    .code_end = "```\n\n",
};

static void write_part(const Manual *manual, const char *pattern, const char *text) {
    size_t before = strcspn(pattern, "@");
    fprintf(manual->out, "%.*s%s%s", (int)before, pattern,
            manual->dialect->escape(manual->arena, text), pattern + before + 1);
}

static const char *as_code(const Manual *manual, const char *text) {
    return manual->dialect->escapes_code ? manual->dialect->escape(manual->arena, text) : text;
}

static void write_code(const Manual *manual, const char *text) {
    fprintf(manual->out, "%s%s\n%s", manual->dialect->code_start, as_code(manual, text),
            manual->dialect->code_end);
}

static void write_paragraphs(const Manual *manual, const char *text) {
    for (const char *end = text; end; text = end ? end + 2 : NULL) {
        end = strstr(text, "\n\n");
        write_part(manual, manual->dialect->paragraph,
                   end ? text_copy_part(manual->arena, text, (size_t)(end - text)) : text);
    }
}

static void write_terms(const Manual *manual, const Term *terms) {
    const Dialect *dialect = manual->dialect;
    for (const Term *term = terms; term->term; term++) {
        fprintf(manual->out, "%s%s", dialect->term_start, as_code(manual, term->term));
        write_part(manual, dialect->meaning, term->meaning);
    }
    fputs(terms->term ? dialect->terms_end : "", manual->out);
}

static void write_examples(const Manual *manual, const Example *examples) {
    StringList lines = {0};
    for (const Example *example = examples; example && example->line; example++) {
        const char *text = text_printf(manual->arena, "# %s\n%s", example->purpose, example->line);
        LIST_ADD(manual->arena, &lines, text);
    }
    if (lines.count > 0) {
        write_code(manual, strings_join(manual->arena, &lines, "\n"));
    }
}

static void write_command(const Manual *manual, const Command *command) {
    Arena *arena = manual->arena;
    write_part(manual, manual->dialect->command, command->name);
    write_paragraphs(manual, text_printf(arena, "%s.", command->summary));
    write_code(manual, help_usage(arena, command));
    write_paragraphs(manual, command->description);
    write_terms(manual, help_option_terms(arena, registry_own_options(arena, command)));
    write_examples(manual, command->examples);
}

static void write_section(const Manual *manual, const char *title) {
    char *shown = text_copy(manual->arena, title);
    for (char *at = shown; *at && manual->dialect->capitals; at++) {
        *at = (char)toupper((unsigned char)*at);
    }
    write_part(manual, manual->dialect->section, shown);
}

static void write_glossary(const Manual *manual, const char *title, const Term *terms) {
    write_section(manual, title);
    write_terms(manual, terms);
}

static int run_manual(Context *context, Error *error) {
    Arena *arena = context->arena;
    Manual manual = {arena, context->format == FORMAT_MARKDOWN ? &markdown : &roff};
    TRY(context_stream(context, &manual.out, error));
    write_part(&manual, manual.dialect->opening, help_tagline);
    write_paragraphs(&manual, help_introduction);
    write_examples(&manual, help_first_steps);
    write_glossary(&manual, "Options of every command",
                   help_option_terms(arena, registry_options(arena, NULL)));
    write_paragraphs(&manual, help_syntax);
    write_glossary(&manual, "Words", help_words);
    write_section(&manual, "Commands");
    CommandList commands = registry_commands(arena);
    EACH (command, &commands) {
        write_command(&manual, *command);
    }
    write_glossary(&manual, "Environment", help_environment);
    write_glossary(&manual, "Exit status", help_exit_statuses);
    return 0;
}

const Command manual_command = {
    .name = "manual",
    .usage = "[--format markdown]",
    .summary = "Print the man page, or the command reference in Markdown",
    .hidden = true,
    .opens_notebook_late = true,
    .run = run_manual,
};
