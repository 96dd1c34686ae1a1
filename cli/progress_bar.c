#include "cli/progress_bar.h"

#include "base/buffer.h"
#include "base/clock.h"
#include "render/terminal.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 20,
    LONGEST_NAME = 24,
};

static const double redraw_ns = 1e8;

static const char *minutes_and_seconds(Arena *arena, double ns) {
    long seconds = lround(fmin(ns / 1e9, 1e9));
    return text_printf(arena, "%ld:%02ld", seconds / 60, seconds % 60);
}

static void draw(ProgressBar *bar) {
    SCOPED_ARENA(scratch);
    SCOPED_BUFFER(line);
    const Position *position = &bar->position;
    bar->drawn_at_ns = clock_now_ns();
    double waited_ns = bar->drawn_at_ns - bar->moved_at_ns;
    buffer_printf(
        &line, "%s ",
        terminal_cut(&scratch, terminal_harmless(&scratch, position->doing), LONGEST_NAME));
    for (int i = 0; i < BAR_WIDTH; i++) {
        buffer_add_text(&line, i + 0.5 < position->fraction * BAR_WIDTH ? "█" : "░");
    }
    if (position->done > 0) {
        buffer_printf(&line, " %zu", position->done);
    }
    if (position->high > 0) {
        buffer_printf(&line, "  %s (%s)",
                      format_fine_factor(position->speedup, fmax(fabs(position->speedup - 1),
                                                                 position->high - position->low))
                          .text,
                      format_interval(position->low, position->high).text);
    }
    if (!isnan(position->remaining_ns)) {
        buffer_printf(&line, "  ETA %s%s", position->may_stop_early ? "at most " : "",
                      minutes_and_seconds(&scratch, fmax(position->remaining_ns - waited_ns, 0)));
    }
    if (waited_ns >= 1e9) {
        buffer_printf(&line, "  elapsed %s", minutes_and_seconds(&scratch, waited_ns));
    }
    size_t columns = terminal_of(STDERR_FILENO).columns;
    fprintf(stderr, "\r%s\033[K",
            terminal_cut(&scratch, buffer_text(&line), columns > 1 ? columns - 1 : 79));
    bar->drawn = true;
}

static void move(void *context, Position position) {
    ProgressBar *bar = context;
    bool is_news = !text_equal(position.doing, bar->position.doing);
    bar->position = position;
    bar->moved_at_ns = clock_now_ns();
    if (is_news || bar->moved_at_ns - bar->drawn_at_ns >= redraw_ns) {
        draw(bar);
    }
}

/* A command is being timed now, so we draw once a second, and only through a long execution. */
static void tick(void *context) {
    ProgressBar *bar = context;
    if (bar->position.doing && clock_now_ns() - fmax(bar->moved_at_ns, bar->drawn_at_ns) >= 1e9) {
        draw(bar);
    }
}

Display progress_bar_display(ProgressBar *bar) {
    bool capable = isatty(STDERR_FILENO) && !text_equal(getenv("TERM"), "dumb");
    return capable ? (Display){move, tick, bar} : (Display){0};
}

void progress_bar_clear(ProgressBar *bar) {
    if (bar->drawn) {
        fputs("\r\033[K", stderr);
        bar->drawn = false;
    }
}
