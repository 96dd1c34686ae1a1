/* A commit holds a change when, in each of its files, "after" lies on a shortest way from "before"
 * to the commit, counted in lines added and removed. Unlike applying a patch, that needs no
 * context, so other edits may be right beside it. */
#include "vcs/landing.h"

#include "base/map.h"
#include "base/text.h"
#include "vcs/git_call.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_COMMITS_TRIED = 50,
    MOST_PATHS_NAMED = 200, /* on git's command line; with more, it looks at all */
};

typedef struct {
    const char *path;
    size_t lines; /* 0 for a binary file, or a change of mode */
    bool is_deleted;
} FileEdit;

typedef struct {
    LIST(FileEdit) files;
    Map places;
} Edits;

static GitCall call_on_paths(Arena *arena, StringList words, const StringList *paths) {
    LIST_ADD(arena, &words, "--");
    for (size_t i = 0; paths->count <= MOST_PATHS_NAMED && i < paths->count; i++) {
        LIST_ADD(arena, &words, text_printf(arena, ":(top,literal)%s", paths->items[i]));
    }
    LIST_ADD(arena, &words, NULL);
    return (GitCall){words.items};
}

static const char *const *tips_of(Reach reach) {
    static const char *const head[] = {"HEAD", NULL};
    static const char *const branches[] = {"HEAD", "--branches", "--remotes", "--tags", NULL};
    return reach == REACH_HEAD ? head : branches;
}

static FileEdit *find_edit(const Edits *edits, const char *path) {
    size_t place = 0;
    return map_find(&edits->places, path, &place) ? &edits->files.items[place] : NULL;
}

/* git gives ":MODE MODE ID ID KIND" and the path for each file, then "ADDED\tREMOVED\tPATH". */
static int list_edits(Repo *repo, Arena *arena, const char *from, const char *to,
                      const StringList *paths, Edits *edits, Error *error) {
    StringList words = {0};
    StringList records;
    strings_add_words(arena, &words,
                      WORDS("diff-tree", "-r", "-z", "--raw", "--numstat", "--minimal",
                            "--no-renames", "--ignore-submodules=none", from, to));
    TRY(repo_git_records(repo, arena, call_on_paths(arena, words, paths), &records, error));
    *edits = (Edits){0};
    for (size_t i = 0; i < records.count; i++) {
        const char *record = records.items[i];
        const char *removed = strchr(record, '\t');
        const char *path = removed ? strchr(removed + 1, '\t') : NULL;
        FileEdit *edit = path ? find_edit(edits, path + 1) : NULL;
        if (record[0] == ':' && i + 1 < records.count) {
            map_put(arena, &edits->places, records.items[++i], edits->files.count);
            LIST_ADD(arena, &edits->files,
                     ((FileEdit){records.items[i], .is_deleted = text_ends_with(record, "D")}));
        } else if (edit) {
            edit->lines = strtoul(record, NULL, 10) + strtoul(removed + 1, NULL, 10);
        }
    }
    return 0;
}

typedef struct {
    Repo *repo;
    const Change *change;
    Edits own;
    StringList required; /* paths */
} LandingSearch;

static int holds_change(const LandingSearch *search, const char *commit, bool *holds,
                        Error *error) {
    SCOPED_ARENA(scratch);
    Edits whole = {0};
    Edits further;
    TRY(list_edits(search->repo, &scratch, search->change->after, commit, &search->required,
                   &further, error));
    if (further.files.count > 0) {
        TRY(list_edits(search->repo, &scratch, search->change->before, commit, &search->required,
                       &whole, error));
    }
    *holds = true;
    EACH (path, &search->required) {
        const FileEdit *own = find_edit(&search->own, *path);
        const FileEdit *rest = find_edit(&further, *path);
        const FileEdit *all = find_edit(&whole, *path);
        *holds = *holds && (!rest || (all && own->lines > 0 && !own->is_deleted &&
                                      !rest->is_deleted && all->lines == own->lines + rest->lines));
    }
    return 0;
}

static int is_first_to_hold(const LandingSearch *search, const char *commit, bool *is_first,
                            Error *error) {
    SCOPED_ARENA(scratch);
    const char *line = NULL;
    GitCall call = {WORDS("rev-list", "-1", "--parents", commit, "--")};
    TRY(repo_git_line(search->repo, &scratch, call, &line, error));
    StringList ids = text_split(&scratch, line, ' ');
    /* Where a shallow clone ends, the commit seems to bring all that it has. */
    bool was_held = ids.count == 1 && search->change->since;
    for (size_t i = 1; !was_held && i < ids.count; i++) {
        TRY(holds_change(search, ids.items[i], &was_held, error));
    }
    *is_first = !was_held;
    return 0;
}

static StringList required_paths(Arena *arena, const Edits *edits, const StringList *optional) {
    Map spared = map_of(arena, optional);
    StringList all = {0};
    StringList required = {0};
    EACH (edit, &edits->files) {
        LIST_ADD(arena, &all, edit->path);
        if (!map_find(&spared, edit->path, NULL)) {
            LIST_ADD(arena, &required, edit->path);
        }
    }
    return required.count > 0 ? required : all;
}

int vcs_find_landing(Repo *repo, Arena *arena, const Change *change, Reach reach,
                     const char **commit, Error *error) {
    SCOPED_ARENA(scratch);
    LandingSearch search = {repo, change};
    *commit = NULL;
    TRY(list_edits(repo, &scratch, change->before, change->after, &(StringList){0}, &search.own,
                   error));
    search.required = required_paths(&scratch, &search.own, &change->optional);
    if (search.required.count == 0) {
        return 0;
    }
    StringList words = {0};
    strings_add_words(&scratch, &words, WORDS("rev-list", "--reverse", "--topo-order"));
    strings_add_words(&scratch, &words, tips_of(reach));
    strings_add_words(&scratch, &words, WORDS("--not", change->since));
    const char *lines = NULL;
    TRY(repo_git_line(repo, &scratch, call_on_paths(&scratch, words, &search.required), &lines,
                      error));
    StringList commits = *lines ? text_split(&scratch, lines, '\n') : (StringList){0};
    for (size_t i = 0; !*commit && i < commits.count && i < MOST_COMMITS_TRIED; i++) {
        bool found = false;
        TRY(holds_change(&search, commits.items[i], &found, error));
        if (found) {
            TRY(is_first_to_hold(&search, commits.items[i], &found, error));
        }
        *commit = found ? text_copy(arena, commits.items[i]) : NULL;
    }
    return 0;
}

bool vcs_reaches(Repo *repo, Reach reach, const char *commit) {
    SCOPED_ARENA(scratch);
    StringList words = {0};
    strings_add_words(&scratch, &words,
                      WORDS("rev-list", "-1", "--ignore-missing", commit, "--not"));
    strings_add_words(&scratch, &words, tips_of(reach));
    const char *beyond = NULL;
    return vcs_has_commit(repo, commit) &&
           repo_git_line(repo, &scratch, call_on_paths(&scratch, words, &(StringList){0}), &beyond,
                         IGNORED_ERROR) == 0 &&
           !*beyond;
}
