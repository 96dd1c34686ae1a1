#include "cli/user.h"

#include <strings.h>
#include <unistd.h>

static void say(void *context, const char *remark) {
    progress_bar_clear(&((Context *)context)->progress);
    terminal_remark(&(Terminal){0}, TONE_PLAIN, NULL, remark, stderr);
}

static void warn(void *context, const char *code, const char *message) {
    doc_warn(((Context *)context)->page, code, "%s", message);
}

static void show_definition(Arena *arena, const Definition *definition) {
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        const StringList *values = &definition->values[setting];
        for (size_t i = 0; i < (setting == SETTING_COMMAND ? 1 : values->count); i++) {
            const char *value = setting == SETTING_COMMAND
                                    ? definition_command_line(arena, definition)
                                    : values->items[i];
            /* Line by line, so that a break in a value cannot hide a second command. */
            StringList lines = text_split(arena, value, '\n');
            EACH (line, &lines) {
                fprintf(stderr, "  %-8s %s\n", settings[setting].name,
                        terminal_harmless(arena, *line));
            }
        }
    }
}

static bool answers_yes(Arena *arena) {
    char answer[16] = "";
    fputs("Run it? [y/N] ", stderr);
    const char *word = fgets(answer, sizeof answer, stdin) ? text_trim(arena, answer) : "";
    return strcasecmp(word, "y") == 0 || strcasecmp(word, "yes") == 0;
}

static bool says_yes(const Context *context) {
    return option_given(context, "yes") ||
           (isatty(STDIN_FILENO) && isatty(STDERR_FILENO) && answers_yes(context->arena));
}

static bool agrees(void *own, const Definition *definition) {
    Context *context = own;
    say(context,
        "This benchmark, or its input set, came from an import or from another person's notebook:");
    show_definition(context->arena, definition);
    return says_yes(context);
}

static bool agrees_to_offer(void *own, const Offer *offer) {
    Context *context = own;
    Arena *arena = context->arena;
    EACH (edits, &offer->edits) {
        say(context,
            text_printf(arena, "The code of %s came from %s. It is %s with this patch:",
                        edits->run_id ? format_id('r', edits->run_id).text : "the \"before\"",
                        edits->author ? edits->author : "another clone",
                        edits->base ? text_printf(arena, "%.7s", edits->base) : "an empty folder"));
        fputs(terminal_harmless_lines(arena, edits->patch), stderr);
    }
    EACH (definition, &offer->definitions) {
        say(context, "This benchmark came from an import or from another person's notebook:");
        show_definition(arena, definition);
    }
    return says_yes(context);
}

User user_at_terminal(Context *context) {
    return (User){
        say, warn, agrees, context, progress_bar_display(&context->progress), agrees_to_offer};
}
