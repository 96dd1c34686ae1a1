#include "import/spans.h"

#include "base/clock.h"
#include "base/format.h"
#include "base/map.h"
#include "base/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_LINE = 4096,
    UNKNOWN = -1,
};

/* Leaves room for the nanoseconds since 1970, and for adding two. */
static const int64_t LARGEST_FIGURE = INT64_MAX / 2;

typedef struct {
    int64_t start;
    int64_t ns;
    double waited;
    size_t track;
} Span;

/* One region on one thread. */
typedef struct {
    const char *name;
    size_t thread;
    size_t process;
    size_t kept;
    int64_t closed_until;
    Span open; /* `ns` is UNKNOWN for none */
    Span rest; /* the stretch of the dropped ones */
    int64_t dropped;
    double dropped_ns;
} Track;

typedef struct {
    Arena *arena;
    Arena *scratch;
    Map processes;
    Map threads;
    Map track_indexes;
    LIST(Track) tracks;
    LIST(Span) spans;
    double without_track;
} SpanReader;

typedef struct {
    const char *kind;
    const char *process;
    const char *thread;
    const char *name;
    Span span;
    int64_t count;
    int64_t total_ns;
} SpanLine;

static char *take_word(char **text) {
    char *word = *text + strspn(*text, " \t");
    char *end = word + strcspn(word, " \t");
    *text = end + (*end != '\0');
    *end = '\0';
    return word;
}

/* UNKNOWN for anything but digits. */
static int64_t figure_of(const char *word) {
    if (!*word || word[strspn(word, "0123456789")] != '\0') {
        return UNKNOWN;
    }
    int64_t figure = strtoll(word, NULL, 10);
    return figure <= LARGEST_FIGURE ? figure : UNKNOWN;
}

static bool parse_line(char *text, SpanLine *line) {
    *line = (SpanLine){.kind = take_word(&text), .count = 1};
    line->process = take_word(&text);
    line->thread = take_word(&text);
    line->span.start = figure_of(take_word(&text));
    line->span.ns = line->total_ns = figure_of(take_word(&text));
    const char *waited = take_word(&text);
    line->span.waited = text_equal(waited, "-") ? NAN : (double)figure_of(waited);
    if (text_equal(line->kind, "dropped")) {
        line->count = figure_of(take_word(&text));
        line->total_ns = figure_of(take_word(&text));
    }
    text_trim_end(text);
    line->name = text + strspn(text, " \t");
    return text_is_one_of(line->kind, WORDS("span", "open", "dropped")) && *line->name &&
           line->span.start >= 0 && line->span.ns >= 0 && line->count > 0 && line->total_ns >= 0 &&
           !(line->span.waited < 0 || line->span.waited > (double)line->total_ns);
}

bool spans_recognise(const Source *source) {
    SCOPED_ARENA(scratch);
    const char *start = source_peek(source);
    start += strspn(start, " \t\n");
    SpanLine line;
    return parse_line(text_copy_part(&scratch, start, strcspn(start, "\n")), &line);
}

static size_t index_in(Arena *arena, Map *map, const char *key) {
    size_t index = map->count;
    if (!map_find(map, key, &index)) {
        map_put(arena, map, key, index);
    }
    return index;
}

/* NULL when there are too many. */
static Track *track_for(SpanReader *reader, const SpanLine *line) {
    char key[LONGEST_LINE + 1];
    snprintf(key, sizeof key, "%s %s %s", line->process, line->thread, line->name);
    size_t index = reader->tracks.count;
    if (!map_find(&reader->track_indexes, key, &index) && index < SPANS_MOST_TRACKS) {
        map_put(reader->scratch, &reader->track_indexes, key, index);
        key[strlen(line->process) + 1 + strlen(line->thread)] = '\0';
        LIST_ADD(reader->scratch, &reader->tracks,
                 (Track){text_copy(reader->arena, line->name),
                         index_in(reader->scratch, &reader->threads, key),
                         index_in(reader->scratch, &reader->processes, line->process),
                         .open.ns = UNKNOWN});
    }
    return index < SPANS_MOST_TRACKS ? &reader->tracks.items[index] : NULL;
}

static int64_t later(int64_t left, int64_t right) {
    return left > right ? left : right;
}

static void drop(Track *track, Span span, int64_t count, double total_ns) {
    if (track->dropped > 0) {
        int64_t end = later(span.start + span.ns, track->rest.start + track->rest.ns);
        span.start = span.start < track->rest.start ? span.start : track->rest.start;
        span.ns = end - span.start;
        span.waited += track->rest.waited;
    }
    track->rest = span;
    track->dropped += count < LARGEST_FIGURE - track->dropped ? count : 0;
    track->dropped_ns += total_ns;
}

static int longer_first(const void *left_item, const void *right_item) {
    const Span *left = left_item;
    const Span *right = right_item;
    return left->ns != right->ns ? (left->ns < right->ns) - (left->ns > right->ns)
                                 : (left->start > right->start) - (left->start < right->start);
}

/* The most that a track can keep, if all that have more are held to it. */
static size_t fair_share(const SpanReader *reader) {
    size_t fits = 0;
    for (size_t step = (size_t)1 << 20; step > 0; step /= 2) {
        size_t sum = 0;
        EACH (track, &reader->tracks) {
            sum += track->kept < fits + step ? track->kept : fits + step;
        }
        fits += sum <= SPANS_MOST ? step : 0;
    }
    return fits;
}

static void thin(SpanReader *reader) {
    if (reader->spans.count <= SPANS_MOST) {
        return;
    }
    size_t most = fair_share(reader);
    EACH (track, &reader->tracks) {
        track->kept = 0;
    }
    qsort(reader->spans.items, reader->spans.count, sizeof(Span), longer_first);
    size_t kept = 0;
    EACH (span, &reader->spans) {
        Track *track = &reader->tracks.items[span->track];
        if (track->kept < most) {
            track->kept++;
            reader->spans.items[kept++] = *span;
        } else {
            drop(track, *span, 1, (double)span->ns);
        }
    }
    reader->spans.count = kept;
}

static void keep(SpanReader *reader, Span span) {
    reader->tracks.items[span.track].kept++;
    LIST_ADD(reader->scratch, &reader->spans, span);
    if (reader->spans.count == 2 * (size_t)SPANS_MOST) {
        thin(reader);
    }
}

static void add_line(SpanReader *reader, SpanLine *line) {
    Track *track = track_for(reader, line);
    if (!track) {
        reader->without_track += (double)line->count;
        return;
    }
    Span span = line->span;
    span.track = (size_t)(track - reader->tracks.items);
    if (text_equal(line->kind, "open")) {
        bool is_newer = span.start + span.ns > track->open.start + track->open.ns;
        track->open = is_newer ? span : track->open;
        return;
    }
    track->closed_until = later(track->closed_until, span.start + span.ns);
    if (text_equal(line->kind, "span")) {
        keep(reader, span);
    } else {
        drop(track, span, line->count, (double)line->total_ns);
    }
}

/* A span comes before those inside it. */
static int earlier_first(const void *left_item, const void *right_item) {
    const ProfileSpan *left = left_item;
    const ProfileSpan *right = right_item;
    double lead = right->start_ns - left->start_ns;
    lead = lead != 0 ? lead : left->duration_ns - right->duration_ns;
    lead = lead != 0 ? lead : (double)(right->thread - left->thread);
    return lead > 0 ? -1 : lead < 0 ? 1 : strcmp(left->name, right->name);
}

static int64_t number_in_turn(int64_t *numbers, int64_t index, int64_t *count) {
    return numbers[index] ? numbers[index] : (numbers[index] = ++*count);
}

static void fill_profile(SpanReader *reader, Profile *profile) {
    size_t kept = reader->spans.count;
    EACH (track, &reader->tracks) {
        if (track->dropped > 0) {
            LIST_ADD(reader->scratch, &reader->spans, track->rest);
        }
    }
    int64_t origin = INT64_MAX;
    EACH (span, &reader->spans) {
        origin = span->start < origin ? span->start : origin;
    }
    EACH (span, &reader->spans) {
        const Track *track = &reader->tracks.items[span->track];
        bool is_rest = profile->spans.count >= kept;
        LIST_ADD(reader->arena, &profile->spans,
                 (ProfileSpan){track->name, (int64_t)track->thread, (double)(span->start - origin),
                               (double)span->ns, (int64_t)track->process, span->waited,
                               is_rest ? track->dropped : 0, is_rest ? track->dropped_ns : 0});
    }
    if (profile->spans.count > 0) {
        qsort(profile->spans.items, profile->spans.count, sizeof(ProfileSpan), earlier_first);
    }
    int64_t *threads = NEW_ARRAY(reader->scratch, int64_t, reader->threads.count);
    int64_t *processes = NEW_ARRAY(reader->scratch, int64_t, reader->processes.count);
    int64_t thread_count = 0;
    int64_t process_count = 0;
    EACH (span, &profile->spans) {
        span->thread = number_in_turn(threads, span->thread, &thread_count);
        span->process = number_in_turn(processes, span->process, &process_count);
        profile->total = fmax(profile->total, span->start_ns + span->duration_ns);
    }
}

int spans_read(Arena *arena, Source *source, const char *name, Profile **profile,
               WarningList *warnings, Error *error) {
    SCOPED_ARENA(scratch);
    SpanReader reader = {arena, &scratch};
    size_t bad_lines = 0;
    size_t first_bad = 0;
    for (;;) {
        char *text;
        SpanLine line;
        TRY(source_read_line(source, &text, error));
        if (!text) {
            break;
        }
        if (text[strspn(text, " \t")] == '\0') {
            continue;
        }
        if (strlen(text) <= LONGEST_LINE && parse_line(text, &line)) {
            add_line(&reader, &line);
        } else if (bad_lines++ == 0) {
            first_bad = source_line_number(source);
        }
    }
    /* What was open at one report may have been closed by the next. */
    EACH (track, &reader.tracks) {
        if (track->open.ns != UNKNOWN && track->open.start >= track->closed_until) {
            keep(&reader, track->open);
        }
    }
    thin(&reader);
    *profile = NEW(arena, Profile);
    **profile = (Profile){.uid = random_uid(arena),
                          .format = "timeline",
                          .metric = "time",
                          .samples = NAN,
                          .taken_at = timestamp_now(arena)};
    fill_profile(&reader, *profile);
    if (bad_lines > 0) {
        warnings_add(arena, warnings, "bad-region",
                     "%s: left out %zu line%s, first line %zu: a line is \"span PROCESS THREAD "
                     "START DURATION WAITED NAME\", in whole nanoseconds and at most 4,096 bytes",
                     name, bad_lines, text_plural(bad_lines), first_bad);
    }
    if (reader.without_track > 0) {
        warnings_add(arena, warnings, "profile-incomplete",
                     "%s: left out %s spans altogether, beyond the limit of %s pairs of a thread "
                     "and a region; profile a shorter run",
                     name, format_count(reader.without_track).text,
                     format_count(SPANS_MOST_TRACKS).text);
    }
    return 0;
}
