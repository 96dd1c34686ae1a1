/* Reading the work tree through the git program, which changes only a copy of the index. */
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "vcs/backend.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

/* An entry reads "TAG MODE ID STAGE\tPATH". */
static void note_index_entry(const Repo *repo, Arena *arena, const char *entry,
                             TreeSurvey *survey) {
    const char *tab = strchr(entry, '\t');
    if (!tab) {
        return;
    }
    const char *path = tab + 1;
    const char *id = text_after(entry + 1, " 160000 ");
    bool skipped = entry[0] == 'S' || entry[0] == 's';
    if (id) {
        Gitlink link = {text_copy(arena, path), text_copy_part(arena, id, strcspn(id, " "))};
        LIST_ADD(arena, &survey->submodules, link);
    } else if (skipped || islower((unsigned char)entry[0])) {
        SCOPED_ARENA(scratch);
        /* A skipped file that is absent lies outside a sparse checkout, and is not deleted. */
        if (!skipped || file_exists(text_printf(&scratch, "%s/%s", repo->work_tree, path))) {
            LIST_ADD(arena, &survey->concealed, text_copy(arena, path));
            LIST_ADD(arena, &survey->edited, *LIST_LAST(&survey->concealed));
        }
    }
}

int program_read_index(Repo *repo, Arena *arena, TreeSurvey *survey, Error *error) {
    SCOPED_BUFFER(entries);
    TRY(repo_git(repo, (GitCall){WORDS("ls-files", "-z", "-v", "--stage"), .output = &entries},
                 error));
    for (size_t at = 0; at < entries.length; at += strlen(entries.data + at) + 1) {
        note_index_entry(repo, arena, entries.data + at, survey);
    }
    return 0;
}

typedef struct {
    const Repo *repo;
    Buffer entries;
    Error error;
} StatusCall;

/* Gives the error, or NULL. */
static void *read_status(void *context) {
    StatusCall *call = context;
    GitCall status = {WORDS("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all",
                            "--ignore-submodules=dirty"),
                      .output = &call->entries};
    return repo_git(call->repo, status, &call->error) < 0 ? &call->error : NULL;
}

/* Much of `git status` keeps only one core busy, so the index is listed meanwhile. */
int program_survey(Repo *repo, Arena *arena, TreeSurvey *survey, Error *error) {
    *survey = (TreeSurvey){0};
    StatusCall status = {repo};
    pthread_t thread;
    errno = pthread_create(&thread, NULL, read_status, &status);
    if (errno) {
        return FAIL_ERRNO(error, "cannot start a thread");
    }
    int result = program_read_index(repo, arena, survey, error);
    void *failure = NULL;
    pthread_join(thread, &failure);
    StringList entries = records_split(arena, &status.entries);
    buffer_release(&status.entries);
    if (failure) {
        *error = status.error;
        return -1;
    }
    EACH (entry, &entries) {
        char in_index = (*entry)[0];
        survey->staged |= in_index != ' ' && in_index != '?';
        if ((*entry)[1] != ' ') {
            LIST_ADD(arena, in_index == '?' ? &survey->untracked : &survey->edited, *entry + 3);
        }
    }
    return result;
}

int program_untracked(Repo *repo, Arena *arena, StringList *paths, Error *error) {
    GitCall list = {WORDS("ls-files", "-z", "--others", "--exclude-standard")};
    return repo_git_records(repo, arena, list, paths, error);
}

/* The copy keeps the time of the original, by which git knows which entries it may trust. */
static int copy_index(const Repo *repo, const char *copy, Error *error) {
    SCOPED_ARENA(scratch);
    const char *index = path_join(&scratch, repo->git_dir, "index");
    struct stat status;
    if (stat(index, &status) < 0) {
        return 0;
    }
    TRY(file_copy(index, copy, 0600, error));
    utimensat(AT_FDCWD, copy, (struct timespec[]){status.st_atim, status.st_mtim}, 0);
    return 0;
}

static int update_index(const Repo *repo, const char *index, const char *const *words,
                        const StringList *input, Error *error) {
    GitCall call = {words, .index = index, .input = input, .writes = true};
    return input->count > 0 ? repo_git(repo, call, error) : 0;
}

int program_write_tree(Repo *repo, Arena *arena, const TreeEdits *edits, const char **tree,
                       Error *error) {
    SCOPED_INDEX(own);
    TRY(private_index_create(arena, &own, error));
    const char *index = own.path;
    const StringList *concealed = &edits->survey->concealed;
    StringList present = {0};
    StringList gone = {0};
    EACH (path, &edits->paths) {
        struct stat status;
        StringList *list = repo_holds_path(repo, *path, &status) ? &present : &gone;
        LIST_ADD(arena, list, *path);
    }
    StringList links = {0};
    EACH (link, &edits->submodules) {
        LIST_ADD(arena, &links, text_printf(arena, "160000 %s\t%s", link->commit, link->path));
    }
    TRY(copy_index(repo, index, error));
    TRY(update_index(repo, index, WORDS("update-index", "--no-assume-unchanged", "-z", "--stdin"),
                     concealed, error));
    TRY(update_index(repo, index, WORDS("update-index", "--no-skip-worktree", "-z", "--stdin"),
                     concealed, error));
    TRY(update_index(repo, index, WORDS("update-index", "--force-remove", "-z", "--stdin"), &gone,
                     error));
    TRY(update_index(repo, index,
                     WORDS("update-index", "--add", "--remove", "--replace", "-z", "--stdin"),
                     &present, error));
    TRY(update_index(repo, index, WORDS("update-index", "-z", "--index-info"), &links, error));
    GitCall write = {WORDS("write-tree", "--missing-ok"), .index = index, .writes = true};
    return repo_git_line(repo, arena, write, tree, error);
}
