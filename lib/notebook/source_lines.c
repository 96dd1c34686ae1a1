#include "notebook/source_lines.h"

#include "base/file.h"
#include "base/path.h"
#include "notebook/code_change.h"
#include "vcs/checkout.h"

#include <string.h>

enum {
    MOST_LINES_WITH_TEXT = 1000, /* the hottest */
    LONGEST_TEXT = 200,
    LARGEST_FILE = 64 << 20,
};

typedef struct {
    Project *project;
    Arena *arena;
    const ProfiledSide *side;
    Checkout checkout;
    Map places;
    LIST(StringList) files; /* each as its lines */
} SourceFiles;

/* As -fdebug-prefix-map=$PWD=. leaves it. */
static const char *path_of(const ProfileLine *line) {
    const char *rest = text_after(line->file, "./");
    return rest ? rest : line->file;
}

static void read_file(SourceFiles *sources, const char *path, Buffer *contents) {
    const Project *project = sources->project;
    const CheckoutFile *file = checkout_find(&sources->checkout, path);
    if (file && file->id && text_starts_with(file->id, "100")) {
        checkout_read(&sources->checkout, file, contents, IGNORED_ERROR);
    }
    /* Outside git the files are all there is, and they have only just been profiled. */
    const char *whole = path_join(sources->arena, project->root, path);
    const char *top = text_equal(project->root, "/") ? project->folder : project->root;
    if (!project->repo && sources->side->is_fresh && path_inside(top, whole)) {
        file_read(whole, LARGEST_FILE, contents, IGNORED_ERROR);
    }
}

static const char *text_of(SourceFiles *sources, const ProfileLine *line) {
    size_t place = sources->files.count;
    map_find(&sources->places, path_of(line), &place);
    if (place >= sources->files.count) {
        SCOPED_BUFFER(contents);
        read_file(sources, path_of(line), &contents);
        map_put(sources->arena, &sources->places, path_of(line), place);
        LIST_ADD(sources->arena, &sources->files,
                 contents.length > 0 ? text_split(sources->arena, buffer_text(&contents), '\n')
                                     : (StringList){0});
    }
    const StringList *lines = &sources->files.items[place];
    return line->line >= 1 && (size_t)line->line <= lines->count ? lines->items[line->line - 1]
                                                                 : NULL;
}

/* A secret is masked first, so that none is left half. */
static const char *shortened(Project *project, const char *text) {
    SCOPED_ARENA(scratch);
    text = text_trim(&scratch, secrets_mask_text(&scratch, &project->secrets, text));
    size_t length = strnlen(text, LONGEST_TEXT);
    while (length > 0 && (text[length] & 0xc0) == 0x80) {
        length--;
    }
    return text_printf(project->arena, "%.*s%s", (int)length, text, text[length] ? "..." : "");
}

static int find_staying(Project *project, Arena *arena, const ProfiledSide *side, Map *staying,
                        Error *error) {
    Outgoing outgoing = {project};
    StringList paths = {0};
    CodeState state = {.code = side->code,
                       .files_read = side->run ? side->run->files_read : (StringList){0}};
    TRY(code_state_find_staying(&outgoing, arena, &state, &paths, error));
    *staying = map_of(arena, &paths);
    return 0;
}

static int find_texts(SourceFiles *sources, bool leaves, Error *error) {
    Project *project = sources->project;
    bool is_guarded = leaves && project->repo && sources->side->code.snapshot;
    Map staying = {0};
    StringList withheld = {0};
    if (is_guarded && sources->checkout.files.count > 0) {
        TRY(find_staying(project, sources->arena, sources->side, &staying, error));
    }
    EACH (profile, &sources->side->profiles) {
        EACH (line, &(*profile)->lines) {
            const char *path = path_of(line);
            bool is_hot = line - (*profile)->lines.items < MOST_LINES_WITH_TEXT;
            const char *text = line->text ? line->text : is_hot ? text_of(sources, line) : NULL;
            bool stays = is_guarded && (map_find(&staying, path, NULL) ||
                                        !checkout_find(&sources->checkout, path));
            line->text = text && !stays ? shortened(project, text) : NULL;
            if (text && stays && path[0] != '/' && !strings_contain(&withheld, path)) {
                LIST_ADD(sources->arena, &withheld, path);
            }
        }
    }
    if (withheld.count > 0) {
        project_warn(project, "files-withheld",
                     "the lines of %s are given without their text, which may not leave the clone; "
                     "`git add` what may, or read them in the terminal",
                     strings_summarise(sources->arena, &withheld, 5));
    }
    return 0;
}

int source_lines_find(Project *project, const ProfiledSide *side, bool is_wanted, bool leaves,
                      Error *error) {
    if (!is_wanted) {
        EACH (profile, &side->profiles) {
            EACH (line, &(*profile)->lines) {
                line->text = NULL;
            }
        }
        return 0;
    }
    SCOPED_ARENA(scratch);
    SourceFiles sources = {project, &scratch, side};
    if (project->repo && side->code.snapshot &&
        vcs_has_commit(project->repo, side->code.snapshot)) {
        checkout_list(project->repo, &scratch, &side->code, &sources.checkout, IGNORED_ERROR);
    }
    int result = find_texts(&sources, leaves, error);
    checkout_close(&sources.checkout);
    return result;
}
