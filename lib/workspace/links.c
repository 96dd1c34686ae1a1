#include "workspace/links.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_NOTE_BYTES = 16 << 20,
    MOST_RESPONSE_DEPTH = 4,
};

static const char wrapper[] =
#include "link_wrapper.inc"
    ;

const char *links_folder(Arena *arena, const Copy *copy, const char *part) {
    return path_join(arena, path_join(arena, copy->slot.folder, "links"), part);
}

static void set_variable(Arena *arena, StringList *environment, const char *name,
                         const char *value) {
    *environment = environment_with(arena, environment, text_printf(arena, "%s=%s", name, value));
}

/* The variable hides what `go env -w` has set, so that is asked for. NULL where Go is not used. */
static const char *go_flags(const Copy *copy, const StringList *environment) {
    bool has_module = false;
    EACH (file, &copy->snapshot.files) {
        has_module |= text_equal(path_name(file->path), "go.mod");
    }
    SCOPED_BUFFER(flags);
    Process ask = {WORDS("go", "env", "GOFLAGS"), "/", *environment, .output = &flags};
    int status = 0;
    return has_module && process_run(&ask, &status, IGNORED_ERROR) == 0 && status == 0
               ? text_trim(copy->arena, buffer_text(&flags))
               : NULL;
}

void links_intercept(const Copy *copy, StringList *environment) {
    Arena *arena = copy->arena;
    const char *bin = links_folder(arena, copy, "bin");
    const char *own = environment_value(environment, "COMPILER_PATH");
    if (!strchr(bin, ':')) {
        set_variable(arena, environment, "COMPILER_PATH",
                     text_is_empty(own) ? bin : text_printf(arena, "%s:%s", bin, own));
    }
    const char *flags = strpbrk(bin, " \t\n'\"") ? NULL : go_flags(copy, environment);
    if (flags && !strstr(flags, "-toolexec")) {
        set_variable(arena, environment, "GOFLAGS",
                     text_printf(arena, "-toolexec=%s/go-tool %s", bin, flags));
    }
}

int links_open(const Copy *copy, Error *error) {
    SCOPED_ARENA(scratch);
    for (const char *const *part = WORDS("bin", "new", "kept", "files"); *part; part++) {
        TRY(folder_create(links_folder(&scratch, copy, *part), error));
    }
    const char *bin = links_folder(&scratch, copy, "bin");
    /* GCC asks collect2 whatever the linker, even one that rustc has put before ours. */
    TRY(file_write(path_join(&scratch, bin, "collect2"), wrapper, strlen(wrapper), 0755, error));
    for (const char *const *name = WORDS("ld", "ld.bfd", "ld.gold", "ld.lld", "ld.mold", "go-tool");
         *name; name++) {
        if (symlink("collect2", path_join(&scratch, bin, *name)) < 0 && errno != EEXIST) {
            return FAIL_ERRNO(error, "cannot make a link in %s", bin);
        }
    }
    return 0;
}

int links_forget(const Copy *copy, Error *error) {
    SCOPED_ARENA(scratch);
    return folder_remove(links_folder(&scratch, copy, "."), error);
}

const char *link_resolve(Arena *arena, const Copy *copy, const Link *link, const char *name) {
    return view_resolve(arena, &copy->view,
                        name[0] == '/' ? name : text_printf(arena, "%s/%s", link->folder, name),
                        NULL);
}

/* Where the link finds the file that it once read under this name. */
static const char *link_input(Arena *arena, const Copy *copy, Link *link, const char *name) {
    const char *saved = text_printf(arena, "%s%s", links_folder(arena, copy, "files"),
                                    link_resolve(arena, copy, link, name));
    if (!S_ISREG(listing_look("", saved).mode)) {
        return name;
    }
    LIST_ADD(arena, &link->saved, saved);
    return saved;
}

/* As GCC and LLVM read them: a backslash escapes even within single quotes. */
static StringList split_response_file(Arena *arena, const char *text) {
    StringList words = {0};
    SCOPED_BUFFER(word);
    while (*(text += strspn(text, " \t\r\n"))) {
        for (char quote = 0; *text && (quote || !isspace((unsigned char)*text)); text++) {
            if (*text == '\\' && text[1]) {
                buffer_add_char(&word, *++text);
            } else if (*text == quote || (!quote && strchr("'\"", *text))) {
                quote = (char)(quote ? 0 : *text);
            } else {
                buffer_add_char(&word, *text);
            }
        }
        LIST_ADD(arena, &words, buffer_copy(arena, &word));
        buffer_truncate(&word, 0);
    }
    return words;
}

static const char *read_input(Arena *arena, const Copy *copy, Link *link, const char *name) {
    SCOPED_BUFFER(text);
    const char *path = link_resolve(arena, copy, link, link_input(arena, copy, link, name));
    return file_read(view_locate(arena, &copy->view, path), MOST_NOTE_BYTES, &text,
                     IGNORED_ERROR) == 0
               ? buffer_copy(arena, &text)
               : NULL;
}

static void add_word(Arena *arena, const Copy *copy, Link *link, const char *word, int depth) {
    const char *last = link->words.count > 0 ? *LIST_LAST(&link->words) : "";
    const char *text = word[0] == '@' && depth < MOST_RESPONSE_DEPTH
                           ? read_input(arena, copy, link, word + 1)
                           : NULL;
    if (text) {
        StringList words = split_response_file(arena, text);
        EACH (inner, &words) {
            add_word(arena, copy, link, *inner, depth + 1);
        }
    } else if (text_equal(last, "-o")) {
        link->words.count--;
        link->output = link_resolve(arena, copy, link, word);
    } else if (word[0] == '-' && !strchr(word, '=')) {
        LIST_ADD(arena, &link->words, word);
    } else {
        const char *name = word[0] == '-' ? strchr(word, '=') + 1 : word;
        word = text_printf(arena, "%.*s%s", (int)(name - word), word,
                           link_input(arena, copy, link, name));
        LIST_ADD(arena, &link->words, word);
    }
}

/* Go names its packages in a file, which is written anew with the places where they now are. */
static void turn_go_packages(Arena *arena, const Copy *copy, Link *link) {
    for (size_t i = 1; i < link->words.count; i++) {
        const char **word = &link->words.items[i];
        const char *text =
            text_equal(word[-1], "-importcfg") ? read_input(arena, copy, link, *word) : NULL;
        if (!text) {
            continue;
        }
        StringList lines = text_split(arena, text, '\n');
        EACH (line, &lines) {
            const char *sign = strchr(*line, '=');
            if (sign && text_starts_with(*line, "packagefile ")) {
                *line = text_printf(arena, "%.*s=%s", (int)(sign - *line), *line,
                                    link_input(arena, copy, link, sign + 1));
            }
        }
        link->go_packages = strings_join(arena, &lines, "\n");
        *word = links_folder(arena, copy, "work/packages");
    }
}

/* A note is the folder, variables, "--", the linker and its words, each ended by a NUL. */
static Link read_note(Arena *arena, const Copy *copy, const char *path) {
    Link link = {path, file_modified_at(path)};
    SCOPED_BUFFER(note);
    if (file_read(path, MOST_NOTE_BYTES, &note, IGNORED_ERROR) < 0) {
        return link;
    }
    bool in_command = false;
    for (size_t at = 0; at < note.length; at += strlen(note.data + at) + 1) {
        const char *field = text_copy(arena, note.data + at);
        if (!link.folder) {
            link.folder = field;
        } else if (link.linker) {
            add_word(arena, copy, &link, field, 0);
        } else if (in_command) {
            link.linker = field;
        } else if (!(in_command = text_equal(field, "--"))) {
            LIST_ADD(arena, &link.environment, field);
        }
    }
    turn_go_packages(arena, copy, &link);
    if (!link.output && link.linker && !link.go_packages) {
        link.output = link_resolve(arena, copy, &link, "a.out");
    }
    return link;
}

static int latest_first(const void *left, const void *right) {
    double later = ((const Link *)right)->made_at - ((const Link *)left)->made_at;
    return (later > 0) - (later < 0);
}

static LinkList read_notes(Arena *arena, const Copy *copy, const char *part) {
    const char *folder = links_folder(arena, copy, part);
    StringList names = {0};
    LinkList links = {0};
    folder_list(arena, folder, &names, IGNORED_ERROR);
    EACH (name, &names) {
        Link link = read_note(arena, copy, path_join(arena, folder, *name));
        if (link.output) {
            LIST_ADD(arena, &links, link);
        }
    }
    return links;
}

LinkList links_load(Arena *arena, const Copy *copy) {
    LinkList links = read_notes(arena, copy, "kept");
    if (links.count > 1) {
        qsort(links.items, links.count, sizeof *links.items, latest_first);
    }
    return links;
}

typedef struct {
    const Copy *copy;
    Map needed;
} Sweep;

static WalkStep drop_needless_file(void *context, const WalkEntry *entry, Error *error) {
    (void)error;
    const Sweep *sweep = context;
    SCOPED_ARENA(scratch);
    const char *path = text_printf(&scratch, "/%s", entry->relative);
    ListedFile original = listing_look("", view_locate(&scratch, &sweep->copy->view, path));
    bool is_as_it_was =
        original.bytes == (double)entry->status.st_size &&
        memcmp(&original.modified, &entry->status.st_mtim, sizeof original.modified) == 0;
    /* One outside the side, as in /tmp, is not ours to count on. */
    bool is_own = path_inside(view_top(&sweep->copy->view), path) != NULL;
    if (S_ISREG(entry->status.st_mode) &&
        ((is_as_it_was && is_own) || !map_find(&sweep->needed, entry->path, NULL))) {
        unlink(entry->path);
    }
    return WALK_ON;
}

/* Go links into a temporary folder, so there a program is known by its main package. */
static const char *subject_of(Arena *arena, const Link *link) {
    return link->go_packages
               ? text_copy_part(arena, link->go_packages, strcspn(link->go_packages, "="))
               : link->output;
}

void links_settle(const Copy *copy) {
    SCOPED_ARENA(scratch);
    LinkList old = read_notes(&scratch, copy, "kept");
    LinkList new = read_notes(&scratch, copy, "new");
    Map remade = {0};
    EACH (link, &new) {
        map_put(&scratch, &remade, subject_of(&scratch, link), 0);
        rename(link->note,
               path_join(&scratch, links_folder(&scratch, copy, "kept"), path_name(link->note)));
    }
    EACH (link, &old) {
        if (map_find(&remade, subject_of(&scratch, link), NULL)) {
            unlink(link->note);
        } else {
            LIST_ADD(&scratch, &new, *link);
        }
    }
    Sweep sweep = {copy};
    EACH (link, &new) {
        EACH (path, &link->saved) {
            map_put(&scratch, &sweep.needed, *path, 0);
        }
    }
    folder_walk(links_folder(&scratch, copy, "files"), drop_needless_file, &sweep, IGNORED_ERROR);
    folder_remove(links_folder(&scratch, copy, "new"), IGNORED_ERROR);
}
