#include "measure/transcript.h"

#include <inttypes.h>
#include <string.h>

enum {
    FIRST_BLOCK_SIZE = 1 << 16,
    SHOWN_BEFORE = 30, /* bytes of a line on either side of the difference */
    SHOWN_AFTER = 40,
};

static uint64_t least(uint64_t left, uint64_t right) {
    return left < right ? left : right;
}

void transcript_release(Transcript *transcript) {
    for (size_t i = 0; i < MOST_REPLACEMENTS; i++) {
        buffer_release(&transcript->replacements[i].held);
    }
    buffer_release(&transcript->seen);
}

void transcript_start(Transcript *transcript, Window window) {
    transcript_release(transcript);
    *transcript =
        (Transcript){.hash = hash_start(), .block_size = FIRST_BLOCK_SIZE, .window = window};
}

void transcript_replace(Transcript *transcript, const char *from, const char *to) {
    if (transcript->replacement_count < MOST_REPLACEMENTS && *from && !text_equal(from, to)) {
        transcript->replacements[transcript->replacement_count++] =
            (Replacement){.from = from, .to = to};
    }
}

static uint64_t count_lines(const char *bytes, size_t length) {
    uint64_t lines = 0;
    for (size_t i = 0; i < length; i++) {
        lines += bytes[i] == '\n';
    }
    return lines;
}

static void add_checkpoint(Transcript *transcript) {
    memcpy(&transcript->checkpoints[transcript->checkpoint_count++],
           hash_digest(&transcript->hash).hex, sizeof *transcript->checkpoints);
    if (transcript->checkpoint_count == MOST_CHECKPOINTS) {
        transcript->checkpoint_count /= 2;
        transcript->block_size *= 2;
        for (size_t i = 0; i < transcript->checkpoint_count; i++) {
            transcript->checkpoints[i] = transcript->checkpoints[2 * i + 1];
        }
    }
}

static void digest(Transcript *transcript, const char *bytes, size_t length) {
    Window window = transcript->window;
    size_t before = least(length, window.start - least(window.start, transcript->length));
    size_t through = least(length, window.end - least(window.end, transcript->length));
    transcript->lines_before_window += count_lines(bytes, before);
    buffer_add(&transcript->seen, bytes + before, through - before);
    while (length > 0) {
        size_t part =
            least(length, transcript->block_size - transcript->length % transcript->block_size);
        hash_add(&transcript->hash, bytes, part);
        transcript->length += part;
        bytes += part;
        length -= part;
        if (transcript->length % transcript->block_size == 0) {
            add_checkpoint(transcript);
        }
    }
}

/* Passes bytes through the replacements from `level` on. */
static void pass(Transcript *transcript, size_t level, const char *bytes, size_t length) {
    if (level == transcript->replacement_count) {
        digest(transcript, bytes, length);
        return;
    }
    Replacement *replacement = &transcript->replacements[level];
    Buffer *held = &replacement->held;
    size_t from_length = strlen(replacement->from);
    buffer_add(held, bytes, length);
    const char *at = held->data;
    const char *end = at + held->length;
    for (const char *found = NULL;
         (found = memmem(at, (size_t)(end - at), replacement->from, from_length));
         at = found + from_length) {
        pass(transcript, level + 1, at, (size_t)(found - at));
        pass(transcript, level + 1, replacement->to, strlen(replacement->to));
    }
    size_t kept = least((size_t)(end - at), from_length - 1);
    pass(transcript, level + 1, at, (size_t)(end - at) - kept);
    memmove(held->data, end - kept, kept);
    buffer_truncate(held, kept);
}

static void take(void *context, const char *bytes, size_t length) {
    pass(context, 0, bytes, length);
}

static void restart(void *context) {
    Transcript *transcript = context;
    Transcript before = *transcript;
    transcript_start(transcript, before.window);
    for (size_t i = 0; i < before.replacement_count; i++) {
        transcript_replace(transcript, before.replacements[i].from, before.replacements[i].to);
    }
}

OutputSink transcript_sink(Transcript *transcript) {
    return (OutputSink){take, transcript, restart};
}

Digest transcript_finish(Transcript *transcript) {
    for (size_t level = 0; level < transcript->replacement_count; level++) {
        Buffer *held = &transcript->replacements[level].held;
        pass(transcript, level + 1, buffer_text(held), held->length);
        buffer_truncate(held, 0);
    }
    return hash_digest(&transcript->hash);
}

Window transcript_parting_window(const Transcript *left, const Transcript *right) {
    uint64_t block = left->block_size > right->block_size ? left->block_size : right->block_size;
    uint64_t start = 0;
    while (start + block <= least(left->length, right->length) &&
           left->checkpoints[(start + block) / left->block_size - 1] ==
               right->checkpoints[(start + block) / right->block_size - 1]) {
        start += block;
    }
    return (Window){start - least(start, SHOWN_BEFORE), start + block + SHOWN_AFTER};
}

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* The line around `at`, with its end shown where that is the difference. */
static const char *excerpt(Arena *arena, const Buffer *seen, size_t at) {
    const char *bytes = buffer_text(seen);
    size_t start = at;
    while (start > 0 && at - start < SHOWN_BEFORE && bytes[start - 1] != '\n') {
        start--;
    }
    while (start < at && continues_character(bytes[start])) {
        start++;
    }
    if (start == seen->length) {
        return "the end of the output";
    }
    SCOPED_BUFFER(shown);
    for (size_t i = start;
         i < seen->length && (i < at + SHOWN_AFTER || continues_character(bytes[i])); i++) {
        if (bytes[i] == '\n') {
            buffer_add_text(&shown, i == at ? "\\n" : "");
            break;
        }
        if ((unsigned char)bytes[i] < ' ') {
            buffer_printf(&shown, "\\x%02x", (unsigned)bytes[i]);
        } else {
            buffer_add_char(&shown, bytes[i]);
        }
    }
    return text_printf(arena, "\"%s\"", buffer_text(&shown));
}

const char *transcript_describe_parting(Arena *arena, const Transcript *before,
                                        const Transcript *after) {
    size_t at = 0;
    while (at < least(before->seen.length, after->seen.length) &&
           before->seen.data[at] == after->seen.data[at]) {
        at++;
    }
    uint64_t line = before->lines_before_window + count_lines(buffer_text(&before->seen), at) + 1;
    return text_printf(arena, "line %" PRIu64 " was %s and is now %s", line,
                       excerpt(arena, &before->seen, at), excerpt(arena, &after->seen, at));
}
