#include "workspace/relinking.h"

#include "base/file.h"
#include "base/path.h"
#include "base/random.h"
#include "base/words.h"
#include "measure/signals.h"
#include "workspace/archive.h"
#include "workspace/padding.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_LEADING_LINES = 64, /* a page */
    MOST_INNER_LINES = 4,
    MOST_GUESSES = 8, /* at the link of a product that was moved */
    MOST_ARCHIVE_BYTES = 1 << 30,
};

/* One more link, to pad within static libraries, is not worth waiting for beyond this. */
static const double slow_link_ns = 2e9;

static const char *own_file(Arena *arena, const Relinker *relinker, const char *name,
                            size_t number) {
    return text_printf(arena, "%s/%s-%zu", relinker->folder, name, number);
}

const char *relinker_output(Arena *arena, const Relinker *relinker, int32_t layout) {
    return own_file(arena, relinker, "layout", (size_t)layout % LAYOUTS_IN_BLOCK);
}

static const char *product_of(Arena *arena, const Relinker *relinker) {
    return path_join(arena, relinker->side->copy->slot.tree, relinker->path);
}

/* Reports would be written into the side. */
static bool names_a_report(const char *word, const char *ending) {
    SCOPED_ARENA(scratch);
    const char *name = text_printf(&scratch, "%s=", word + strspn(word, "-"));
    for (const char *const *option = WORDS("Map=", "dependency-file="); *option; option++) {
        const char *rest = word[0] == '-' ? text_after(name, *option) : NULL;
        if (rest && (!ending || text_equal(rest, ending))) {
            return true;
        }
    }
    return false;
}

/* A line of shell text. Nothing reads the debugging information, which is much of a link's time;
 * but in Go, leaving it out moves the data. */
static const char *link_command(Arena *arena, const Link *link, const StringList *words,
                                const char *output) {
    static const char resolution[] = "-plugin-opt=-fresolution=";
    StringList command = {0};
    LIST_ADD(arena, &command, link->linker);
    LIST_ADD(arena, &command, "-o");
    LIST_ADD(arena, &command, output);
    if (!link->go_packages) {
        LIST_ADD(arena, &command, "--strip-debug");
    }
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (text_starts_with(word, resolution)) {
            LIST_ADD(arena, &command, text_printf(arena, "%s%s.res", resolution, output));
        } else if (!names_a_report(word, NULL)) {
            LIST_ADD(arena, &command, word);
        }
        i += names_a_report(word, "");
    }
    unlink(output);
    return words_join(arena, &command);
}

/* Runs the commands at once, as the build ran the link. `*own_ns` is their time without what other
 * programs took of it. */
static int run_links(const Relinker *relinker, const StringList *commands, double *own_ns,
                     Error *error) {
    SCOPED_ARENA(scratch);
    const Link *link = &relinker->link;
    const Copy *copy = relinker->side->copy;
    if (link->go_packages) {
        TRY(file_write(links_folder(&scratch, copy, "work/packages"), link->go_packages,
                       strlen(link->go_packages), 0644, error));
    }
    SCOPED_BUFFER(script);
    buffer_printf(&script, "cd %s 2>/dev/null\n", words_quote(&scratch, link->folder));
    EACH (variable, &link->environment) {
        buffer_printf(&script, "export %s\n", words_quote(&scratch, *variable));
    }
    EACH (command, commands) {
        buffer_printf(&script, "%s &\nlinks=\"$links $!\"\n", *command);
    }
    buffer_add_text(&script, "for link in $links; do wait $link || exit; done\n");
    const char *path = path_join(&scratch, relinker->folder, "script");
    TRY(file_write(path, script.data, script.length, 0644, error));
    Launch launch = placement_hook(&scratch, &relinker->side->placement, SETTING_BUILD, NULL);
    launch.arguments = (StringList){(const char *[]){launch.program, path}, 2};
    launch.show_output = false;
    launch.ticker = relinker->ticker;
    Execution execution;
    TRY(launcher_run(relinker->launcher, &launch, &execution, error));
    if (execution.interrupted || execution.reading.sample.failed) {
        const char *said = launcher_last_words(relinker->launcher, &scratch);
        return FAIL(error, ERROR_COMMAND, "linking %s again failed (%.*s)", relinker->path,
                    (int)strcspn(said, "\n"), said);
    }
    const double *metrics = execution.reading.metrics;
    *own_ns = fmin(metrics[METRIC_WALL], metrics[METRIC_USER] + metrics[METRIC_SYSTEM]);
    return 0;
}

/* Links with no padding. The linker lists what it takes in the file "inputs". */
static int reproduce(Relinker *relinker, const Digest *product, Error *error) {
    SCOPED_ARENA(scratch);
    const Link *link = &relinker->link;
    const char *output = path_join(&scratch, relinker->folder, "plain");
    const char *command = link_command(&scratch, link, &link->words, output);
    if (!link->go_packages) {
        command =
            text_printf(&scratch, "%s -t -t >%s", command,
                        words_quote(&scratch, path_join(&scratch, relinker->folder, "inputs")));
    }
    TRY(run_links(relinker, &(StringList){&command, 1}, &relinker->link_ns, error));
    if (!text_equal(elf_loaded_digest(output).hex, product->hex)) {
        return FAIL(error, ERROR_COMMAND, "the build changes %s after linking it", relinker->path);
    }
    return 0;
}

/* Its code is the same on every side, and is moved in one piece. */
static bool is_of_the_toolchain(const char *path) {
    return text_starts_with(path, "/usr/lib") || text_starts_with(path, "/lib") ||
           strstr(path, "/lib/gcc/") || strstr(path, "/rustlib/");
}

typedef struct {
    const char *path;
    StringList members; /* that were taken, in order; once extracted, their files */
} Library;

typedef LIST(Library) LibraryList;

/* GNU ld writes "(LIBRARY)MEMBER", and the others "LIBRARY(MEMBER)". */
static LibraryList libraries_taken(Arena *arena, const char *inputs) {
    LibraryList libraries = {0};
    Map places = {0};
    StringList lines = text_split(arena, inputs ? inputs : "", '\n');
    EACH (each, &lines) {
        const char *line = *each;
        bool is_gnu = line[0] == '(' && !text_ends_with(line, ")");
        const char *cut = strrchr(line, is_gnu ? ')' : '(');
        const char *path =
            cut ? text_copy_part(arena, line + is_gnu, (size_t)(cut - line) - is_gnu) : NULL;
        if (!path || is_of_the_toolchain(path)) {
            continue;
        }
        size_t place = libraries.count;
        if (!map_find(&places, path, &place)) {
            map_put(arena, &places, path, place);
            LIST_ADD(arena, &libraries, (Library){path});
        }
        LIST_ADD(arena, &libraries.items[place].members,
                 text_copy_part(arena, cut + 1, strcspn(cut + 1, ")")));
    }
    return libraries;
}

static int extract(const Relinker *relinker, Library *library, size_t *count, Error *error) {
    Arena *arena = relinker->arena;
    const Copy *copy = relinker->side->copy;
    SCOPED_BUFFER(archive);
    const char *path = link_resolve(arena, copy, &relinker->link, library->path);
    TRY(file_read(view_locate(arena, &copy->view, path), MOST_ARCHIVE_BYTES, &archive, error));
    EACH (name, &library->members) {
        ArchiveMember member = archive_find(&archive, *name);
        if (!member.bytes) {
            return FAIL(error, ERROR_SYSTEM, "%s lacks %s", library->path, *name);
        }
        *name = text_printf(arena, "%s.o", own_file(arena, relinker, "member", ++*count));
        TRY(file_write(*name, member.bytes, member.length, 0644, error));
    }
    return 0;
}

static Library *library_named(const LibraryList *libraries, const char *word) {
    SCOPED_ARENA(scratch);
    const char *name = text_after(word, "-l");
    EACH (library, libraries) {
        if (name ? text_equal(path_name(library->path), text_printf(&scratch, "lib%s.a", name))
                 : text_equal(library->path, word)) {
            return library;
        }
    }
    return NULL;
}

/* No pad can be put between the members of a static library, so the ones that the linker took
 * stand in its place, provided that this gives the same program. */
static void unpack_libraries(Relinker *relinker, const Digest *product) {
    Arena *arena = relinker->arena;
    LibraryList libraries =
        libraries_taken(arena, file_read_text(arena, path_join(arena, relinker->folder, "inputs")));
    size_t count = 0;
    EACH (library, &libraries) {
        if (extract(relinker, library, &count, IGNORED_ERROR) < 0) {
            library->path = "";
        }
    }
    Relinker unpacked = *relinker;
    unpacked.link.words = (StringList){0};
    EACH (word, &relinker->link.words) {
        Library *library = **word ? library_named(&libraries, *word) : NULL;
        if (!library) {
            LIST_ADD(arena, &unpacked.link.words, *word);
            continue;
        }
        LIST_ADD_ALL(arena, &unpacked.link.words, &library->members);
        library->members.count = 0;
    }
    if (count > 1 && reproduce(&unpacked, product, IGNORED_ERROR) == 0) {
        *relinker = unpacked;
    }
}

static bool is_object_or_library(const char *word) {
    const char *ending = strrchr(word, '.');
    return word[0] != '-' && ending && !is_of_the_toolchain(word) &&
           text_is_one_of(ending, WORDS(".o", ".lo", ".obj", ".a", ".rlib"));
}

static Random random_for(const Relinker *relinker, int64_t subject) {
    Random mixer = {relinker->seed ^ (uint64_t)subject};
    return (Random){random_next(&mixer)};
}

static size_t place_in_line(Random *of_block, int32_t layout) {
    size_t places[LAYOUTS_IN_BLOCK] = {0, 1, 2, 3};
    random_shuffle(of_block, places, COUNT_OF(places));
    return PAD_STEP * places[layout % LAYOUTS_IN_BLOCK];
}

static size_t whole_lines(Random *own, size_t most) {
    return CACHE_LINE * (random_next(own) % most);
}

static size_t inner_bytes(Random *of_block, Random *own, int32_t layout) {
    return place_in_line(of_block, layout) + whole_lines(own, MOST_INNER_LINES);
}

static int add_inner_pad(Arena *arena, const Relinker *relinker, size_t bytes,
                         const ElfFile *product, StringList *words, Error *error) {
    const char *pad = own_file(arena, relinker, "pad", bytes);
    LIST_ADD(arena, words, pad);
    return file_exists(pad) ? 0 : pad_write(pad, PAD_INNER, bytes, product, error);
}

/* Over a block, every object starts once at each of the four places in a cache line, whatever lies
 * before it. A pad after the last does the same for the toolchain's static code. */
static int pad_words(Arena *arena, const Relinker *relinker, int32_t layout, const ElfFile *product,
                     StringList *words, Error *error) {
    Random of_block = random_for(relinker, -1 - (layout - 1) / LAYOUTS_IN_BLOCK);
    Random own = random_for(relinker, layout);
    const char *leading = text_printf(arena, "%s.o", relinker_output(arena, relinker, layout));
    size_t bytes =
        place_in_line(&of_block, layout) + CACHE_LINE + whole_lines(&own, MOST_LEADING_LINES);
    TRY(pad_write(leading, PAD_LEADING, bytes, product, error));
    LIST_ADD(arena, words, leading);
    const char **last = NULL;
    EACH (word, &relinker->link.words) {
        last = is_object_or_library(*word) ? word : last;
    }
    EACH (word, &relinker->link.words) {
        if (is_object_or_library(*word)) {
            TRY(add_inner_pad(arena, relinker, inner_bytes(&of_block, &own, layout), product, words,
                              error));
        }
        LIST_ADD(arena, words, *word);
        if (word == last) {
            TRY(add_inner_pad(arena, relinker, inner_bytes(&of_block, &own, layout), product, words,
                              error));
        }
    }
    return 0;
}

/* Go's linker shuffles the functions itself. Its flags end at the first word that is none. */
static StringList shuffled_go_words(Arena *arena, const Relinker *relinker, int32_t layout) {
    Random own = random_for(relinker, layout);
    StringList words = {0};
    LIST_ADD(arena, &words,
             text_printf(arena, "-randlayout=%" PRIu64, 1 + random_next(&own) % INT32_MAX));
    LIST_ADD_ALL(arena, &words, &relinker->link.words);
    return words;
}

int relinker_link(const Relinker *relinker, int32_t first, int32_t count, Error *error) {
    SCOPED_ARENA(scratch);
    SCOPED_ELF product = elf_open(&scratch, product_of(&scratch, relinker));
    StringList commands = {0};
    for (int32_t layout = first; layout < first + count; layout++) {
        StringList words = {0};
        if (relinker->link.go_packages) {
            words = shuffled_go_words(&scratch, relinker, layout);
        } else {
            TRY(pad_words(&scratch, relinker, layout, &product, &words, error));
        }
        LIST_ADD(&scratch, &commands,
                 link_command(&scratch, &relinker->link, &words,
                              relinker_output(&scratch, relinker, layout)));
    }
    return run_links(relinker, &commands, &(double){0}, error);
}

static int check_moves(Relinker *relinker, const Digest *product, Error *error) {
    SCOPED_ARENA(scratch);
    bool is_go = relinker->link.go_packages != NULL;
    if (relinker_link(relinker, 1, 1, error) < 0) {
        return is_go ? FAIL(error, ERROR_COMMAND, "the Go that linked %s lacks -randlayout",
                            relinker->path)
                     : -1;
    }
    const char *output = relinker_output(&scratch, relinker, 1);
    if (is_go ? text_equal(elf_loaded_digest(output).hex, product->hex) : !pad_leads(output)) {
        return FAIL(error, ERROR_COMMAND, "the linker does not move the code of %s",
                    relinker->path);
    }
    return 0;
}

/* The links whose output is the product or a copy of it, and then the latest whose output has gone:
 * `*likely` counts the former. */
static LinkList candidates_for(Arena *arena, const Relinker *relinker, const LinkList *links,
                               const Digest *product, size_t *likely) {
    const View *view = &relinker->side->copy->view;
    const char *seen = path_join(arena, view_top(view), relinker->path);
    LinkList candidates = {0};
    EACH (link, links) {
        if (text_equal(link->output, seen) ||
            text_equal(elf_loaded_digest(view_locate(arena, view, link->output)).hex,
                       product->hex)) {
            LIST_ADD(arena, &candidates, *link);
        }
    }
    *likely = candidates.count;
    EACH (link, links) {
        if (candidates.count < *likely + MOST_GUESSES &&
            !file_exists(view_locate(arena, view, link->output))) {
            LIST_ADD(arena, &candidates, *link);
        }
    }
    return candidates;
}

int relinker_open(Relinker *relinker, const LinkList *links, Error *error) {
    SCOPED_ARENA(scratch);
    Digest product = elf_loaded_digest(product_of(&scratch, relinker));
    size_t likely = 0;
    LinkList candidates = product.hex[0]
                              ? candidates_for(&scratch, relinker, links, &product, &likely)
                              : (LinkList){0};
    TRY(folder_create(relinker->folder, error));
    error_set(error, ERROR_COMMAND, "no link by GCC, Clang or Go was seen to give %s",
              relinker->path);
    for (size_t i = 0; i < candidates.count && !signals_caught(); i++) {
        relinker->link = candidates.items[i];
        if (reproduce(relinker, &product, i < likely ? error : IGNORED_ERROR) < 0) {
            continue;
        }
        if (!relinker->link.go_packages && relinker->link_ns < slow_link_ns) {
            unpack_libraries(relinker, &product);
        }
        if (check_moves(relinker, &product, error) == 0) {
            return 0;
        }
    }
    return -1;
}
