/* The few operations on a repository that all else is made of. Each exists twice: library_* uses
 * libgit2, and fails wherever it cannot be sure of git's answer; program_* runs git. */
#ifndef VCS_BACKEND_H
#define VCS_BACKEND_H

#include "vcs/git_call.h"

#define BACKEND(operation, ...)                                                                    \
    (library_##operation(__VA_ARGS__) == 0 ? 0 : program_##operation(__VA_ARGS__))

/* How the work tree stands to the index and HEAD. */
typedef struct {
    bool staged;          /* the index differs from HEAD */
    StringList edited;    /* tracked files that may differ from the index, or are gone */
    StringList concealed; /* those of them that the user told git not to look at */
    StringList untracked; /* a nested repository is one entry, ending in a slash */
    GitlinkList submodules;
} TreeSurvey;

/* What turns the index into a snapshot. */
typedef struct {
    const TreeSurvey *survey;
    StringList paths; /* taken as they are on disk, or removed when absent */
    GitlinkList submodules;
} TreeEdits;

typedef enum {
    PATCH_TO_APPLY, /* with the contents of binary files */
    PATCH_TO_READ,
} PatchUse;

/* Fills commit, snapshot, tree, subject and committed_at; all NULL for an unknown revision. */
int library_read_commit(Repo *repo, Arena *arena, const char *revision, Code *code, Error *error);
int program_read_commit(Repo *repo, Arena *arena, const char *revision, Code *code, Error *error);
/* The branch that a name such as HEAD or main stands for, or NULL. */
int library_branch(Repo *repo, Arena *arena, const char *name, const char **branch, Error *error);
int program_branch(Repo *repo, Arena *arena, const char *name, const char **branch, Error *error);
int library_commit(Repo *repo, Arena *arena, Code *code, Error *error);
int program_commit(Repo *repo, Arena *arena, Code *code, Error *error);
int library_set_ref(Repo *repo, const char *name, const char *commit, Error *error);
int program_set_ref(Repo *repo, const char *name, const char *commit, Error *error);
int library_diff(Repo *repo, const char *from, const char *to, PatchUse use, Buffer *patch,
                 Error *error);
int program_diff(Repo *repo, const char *from, const char *to, PatchUse use, Buffer *patch,
                 Error *error);
int library_changed_paths(Repo *repo, Arena *arena, const char *from, const char *to,
                          StringList *paths, Error *error);
int program_changed_paths(Repo *repo, Arena *arena, const char *from, const char *to,
                          StringList *paths, Error *error);

int library_survey(Repo *repo, Arena *arena, TreeSurvey *survey, Error *error);
int program_survey(Repo *repo, Arena *arena, TreeSurvey *survey, Error *error);
/* TreeSurvey.untracked alone, which git finds without looking at the tracked files. */
int library_untracked(Repo *repo, Arena *arena, StringList *paths, Error *error);
int program_untracked(Repo *repo, Arena *arena, StringList *paths, Error *error);
int library_write_tree(Repo *repo, Arena *arena, const TreeEdits *edits, const char **tree,
                       Error *error);
int program_write_tree(Repo *repo, Arena *arena, const TreeEdits *edits, const char **tree,
                       Error *error);

/* Only git reads an index that has submodules. */
int program_read_index(Repo *repo, Arena *arena, TreeSurvey *survey, Error *error);

/* Opens repo->library. */
int library_open(Repo *repo, Error *error);
/* The same, for work that the user's settings decide: how a file is stored, and who may
 * change it. Fails where a setting is in force that libgit2 does not follow. */
int library_open_for_work(Repo *repo, Error *error);
/* Whether the repository is so large that git, which is at hand, does the work sooner. */
bool library_is_slower(const Repo *repo);
/* Turns a libgit2 result into ours. */
int library_check(int result, Error *error);

#endif
