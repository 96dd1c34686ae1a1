#include "render/cell.h"

#include <math.h>
#include <string.h>

static Cell numeric(CellKind kind, double number) {
    return isfinite(number) ? (Cell){.kind = kind, .number = number} : cell_missing();
}

static Cell textual(CellKind kind, const char *text) {
    return text ? (Cell){.kind = kind, .text = text} : cell_missing();
}

Cell cell_missing(void) {
    return (Cell){.kind = CELL_MISSING};
}

Cell cell_text(const char *text) {
    return textual(CELL_TEXT, text);
}

Cell cell_boolean(bool value) {
    return numeric(CELL_BOOLEAN, value);
}

Cell cell_count(double count) {
    return numeric(CELL_COUNT, count);
}

Cell cell_number(double number) {
    return numeric(CELL_NUMBER, number);
}

Cell cell_duration(double ns) {
    return numeric(CELL_DURATION, ns);
}

Cell cell_size(double bytes) {
    return numeric(CELL_SIZE, bytes);
}

Cell cell_fraction(double fraction) {
    return numeric(CELL_FRACTION, fraction);
}

Cell cell_factor(double factor) {
    return numeric(CELL_FACTOR, factor);
}

Cell cell_speedup(double speedup) {
    return numeric(CELL_SPEEDUP, speedup);
}

Cell cell_timestamp(const char *timestamp) {
    return textual(CELL_TIMESTAMP, timestamp);
}

Cell cell_id(Arena *arena, char letter, int64_t id) {
    return cell_text(id ? text_copy(arena, format_id(letter, id).text) : NULL);
}

Cell cell_toned(Cell cell, Tone tone) {
    cell.tone = tone;
    return cell;
}

bool cell_is_text(const Cell *cell) {
    return (cell->kind == CELL_TEXT || cell->kind == CELL_TIMESTAMP) && cell->text;
}

bool cell_is_missing(const Cell *cell) {
    if (cell->kind == CELL_TEXT || cell->kind == CELL_TIMESTAMP) {
        return !cell->text;
    }
    return cell->kind == CELL_MISSING || !isfinite(cell->number);
}

/* To the minute. It stays in UTC, so a page reads the same wherever it is sent. */
static const char *short_timestamp(const char *timestamp, Formatted *room) {
    if (strlen(timestamp) < sizeof "2000-01-01T00:00Z" - 1 || timestamp[10] != 'T' ||
        !text_ends_with(timestamp, "Z")) {
        return timestamp;
    }
    snprintf(room->text, sizeof room->text, "%.10s %.5s UTC", timestamp, timestamp + 11);
    return room->text;
}

const char *cell_for_people(const Cell *cell, Formatted *room) {
    static Formatted (*const formats[])(double) = {
        [CELL_COUNT] = format_count,       [CELL_NUMBER] = format_number,
        [CELL_DURATION] = format_duration, [CELL_SIZE] = format_size,
        [CELL_FRACTION] = format_percent,  [CELL_FACTOR] = format_factor,
        [CELL_SPEEDUP] = format_speedup,   [CELL_FIGURE] = format_figure,
    };
    switch (cell_is_missing(cell) ? CELL_MISSING : cell->kind) {
    case CELL_MISSING:
        return "-";
    case CELL_TEXT:
        return cell->text;
    case CELL_TIMESTAMP:
        return short_timestamp(cell->text, room);
    case CELL_BOOLEAN:
        return cell->number != 0 ? "yes" : "no";
    default:
        if (cell->text) {
            return cell->text;
        }
        *room = formats[cell->kind](cell->number);
        return room->text;
    }
}

void cell_write_exact(const Cell *cell, FILE *out) {
    double number = cell->number;
    if (cell->kind == CELL_BOOLEAN) {
        fputs_unlocked(number != 0 ? "true" : "false", out);
    } else {
        fputs_unlocked(format_exact(number).text, out);
    }
}
