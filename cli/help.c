#include "cli/help.h"

#include "render/terminal.h"

enum {
    INDENT = 2,
    WIDEST_TERM = 28,
};

const char help_tagline[] = "a lab notebook for people who make programs faster";

const char help_introduction[] =
    "Write down a hypothesis, time a command, change the code and time it again. benchbook keeps "
    "every sample with the code, inputs and machine that it came from, measures the old code "
    "again beside the new, and says whether the change helped.";

const char help_syntax[] =
    "Options may stand anywhere before `--`, and are never abbreviated. A value follows as the "
    "next word, after `=`, or straight after a letter, as in `-n5`. Results go to standard output; "
    "progress and warnings go to standard error. A file named with `-o` is replaced only once the "
    "result is complete.";

const Example help_first_steps[] = {
    {"Time a command; it is remembered", "benchbook run --build make -- ./words big.txt"},
    {"Say what you expect of a change", "benchbook hypothesis 'A hash table helps' --expect 2x"},
    {"Edit the code, then test the hypothesis", "benchbook run"},
    {"Close the experiment", "benchbook conclude --keep"},
    {"See where the work stands", "benchbook report -o report.html"},
    {0},
};

const Term help_words[] = {
    {"REF", "A run (r7), an experiment (e3), baseline, last, a label, a git revision, or a merge "
            "base (main...)"},
    {"SPEEDUP", "Time before ÷ time after: 1.3, 1.3x and 30% are all the same"},
    {"DURATION", "Such as 500ms, 1.5s or 2m"},
    {0},
};

const Term help_environment[] = {
    {"BENCHBOOK_NOTEBOOK",
     "The notebook's file. Otherwise it is benchbook/notebook.db in the repository's git folder; "
     "outside git, .benchbook/notebook.db in the nearest folder above that has one, else here"},
    {"BENCHBOOK_LOCK_WAIT", "How long to wait for another writer of the notebook (default 30s)"},
    {"BENCHBOOK_CACHE_LIMIT", "How much room the checkouts of older code may take (default 5GiB)"},
    {"BENCHBOOK_COUNTERS", "With the value off, hardware counters are never asked for"},
    {"NO_COLOR", "Switches colour off"},
    {"COLUMNS", "The width that text is fitted to, in place of the terminal's"},
    {"XDG_CACHE_HOME", "Holds benchbook/, where older code is checked out and built"},
    {"XDG_STATE_HOME", "Holds benchbook/, with the key that marks the commands you agreed to run"},
    {0},
};

const Term help_exit_statuses[] = {
    {"0", "Done"},
    {"1", "check failed"},
    {"2", "Wrong usage, or nothing that check can judge"},
    {"3", "The measured command, its build or a hook failed"},
    {"4", "An error in the notebook, a file or the system"},
    {"128+n", "Ended by signal n"},
    {0},
};

typedef struct {
    Arena *arena;
    Terminal terminal;
    FILE *out;
} HelpPage;

typedef LIST(Term) TermList;

static const char *option_form(Arena *arena, const Option *option) {
    const char *letter = option->letter ? text_printf(arena, "-%c, ", option->letter) : "";
    if (option->kind == OPTION_FLAG) {
        return text_printf(arena, "%s--%s", letter, option->name);
    }
    return text_printf(arena, option->kind == OPTION_OPTIONAL_VALUE ? "%s--%s[=%s]" : "%s--%s %s",
                       letter, option->name, option->value_name);
}

Term *help_option_terms(Arena *arena, OptionList options) {
    Term *terms = NEW_ARRAY(arena, Term, options.count + 1);
    for (size_t i = 0; i < options.count; i++) {
        terms[i] = (Term){option_form(arena, options.items[i]), options.items[i]->help};
    }
    return terms;
}

const char *help_usage(Arena *arena, const Command *command) {
    bool bare = text_is_empty(command->usage);
    return text_printf(arena, "benchbook %s%s%s", command->name, bare ? "" : " ",
                       bare ? "" : command->usage);
}

/* `written` columns of the first line are taken already. */
static void write_wrapped(const HelpPage *page, size_t indent, size_t written, const char *text) {
    size_t room = terminal_prose_width(&page->terminal) - indent;
    StringList lines = terminal_wrap(page->arena, text, room, false);
    EACH (line, &lines) {
        fprintf(page->out, "%*s%s\n", **line ? (int)(indent - written) : 0, "", *line);
        written = 0;
    }
}

static void write_heading(const HelpPage *page, const char *heading) {
    fputc('\n', page->out);
    terminal_write(&page->terminal, TONE_STRONG, heading, page->out);
    fputc('\n', page->out);
}

static void write_terms(const HelpPage *page, const char *heading, const Term *terms) {
    size_t limit = terminal_prose_width(&page->terminal) / 3;
    size_t widest = INDENT;
    for (const Term *term = terms; term->term; term++) {
        size_t width = terminal_width(term->term);
        widest = width > widest && width <= WIDEST_TERM && width <= limit ? width : widest;
    }
    write_heading(page, heading);
    for (const Term *term = terms; term->term; term++) {
        size_t width = terminal_width(term->term);
        fprintf(page->out, "%*s%s%s", INDENT, "", term->term, width > widest ? "\n" : "");
        write_wrapped(page, INDENT + widest + INDENT, width > widest ? 0 : INDENT + width,
                      term->meaning);
    }
}

static void write_options(const HelpPage *page, const char *heading, OptionList options) {
    Term *terms = help_option_terms(page->arena, options);
    for (Term *term = terms; term->term; term++) {
        if (text_starts_with(term->term, "--")) {
            term->term = text_printf(page->arena, "    %s", term->term);
        }
    }
    if (options.count > 0) {
        write_terms(page, heading, terms);
    }
}

/* Moves the group's options out of `rest`. */
static void write_group(const HelpPage *page, const OptionGroup *group, OptionList *rest) {
    OptionList members = {0};
    for (const char *const *name = group->names; *name; name++) {
        size_t kept = 0;
        EACH (option, rest) {
            if (text_equal((*option)->name, *name)) {
                LIST_ADD(page->arena, &members, *option);
            } else {
                rest->items[kept++] = *option;
            }
        }
        rest->count = kept;
    }
    write_options(page, group->heading, members);
}

static void write_examples(const HelpPage *page, const char *heading, const Example *examples) {
    write_heading(page, heading);
    for (const Example *example = examples; example->line; example++) {
        fprintf(page->out, "%*s", INDENT, "");
        terminal_write(&page->terminal, TONE_FAINT,
                       text_printf(page->arena, "# %s", example->purpose), page->out);
        fprintf(page->out, "\n%*s%s\n", INDENT, "", example->line);
    }
}

static void write_overview(const HelpPage *page) {
    write_wrapped(page, 0, 0, text_printf(page->arena, "benchbook: %s", help_tagline));
    fputs("\nUsage: benchbook COMMAND [OPTIONS]\n", page->out);
    write_examples(page, "Examples:", help_first_steps);
    CommandList commands = registry_commands(page->arena);
    TermList terms = {0};
    EACH (command, &commands) {
        LIST_ADD(page->arena, &terms, (Term){(*command)->name, (*command)->summary});
    }
    LIST_ADD(page->arena, &terms, (Term){0});
    write_terms(page, "Commands:", terms.items);
    write_options(page, "Options of every command:", registry_options(page->arena, NULL));
    write_terms(page, "Words:", help_words);
    fputc('\n', page->out);
    write_wrapped(page, 0, 0,
                  "`benchbook help COMMAND` explains a command; `benchbook --version` names the "
                  "release.");
}

void help_write(const Command *command, FILE *out) {
    SCOPED_ARENA(scratch);
    HelpPage page = {&scratch, terminal_of(fileno(out)), out};
    if (!command) {
        write_overview(&page);
        return;
    }
    write_wrapped(&page, 0, 0, command->summary);
    fprintf(out, "\nUsage: %s\n", help_usage(&scratch, command));
    OptionList rest = registry_own_options(&scratch, command);
    const OptionGroup *group = command->groups;
    if (group) {
        write_group(&page, group++, &rest);
    }
    if (command->description) {
        fputc('\n', out);
        write_wrapped(&page, 0, 0, command->description);
    }
    for (; group && group->heading; group++) {
        write_group(&page, group, &rest);
    }
    write_options(&page, group ? "Other options:" : "Options:", rest);
    write_options(&page, "Options of every command:", registry_options(&scratch, NULL));
    if (command->examples) {
        write_examples(&page, "Examples:", command->examples);
    }
}
