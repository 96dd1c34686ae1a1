/* Running the git program in a repository. */
#ifndef VCS_GIT_CALL_H
#define VCS_GIT_CALL_H

#include "vcs/repo.h"

typedef struct {
    const char *const *words; /* what follows "git"; see WORDS */
    const char *index;        /* NULL: the user's, which is only read */
    const char *work_tree;    /* NULL: the user's */
    const StringList *input;  /* each item is sent with a NUL after it */
    Buffer *output;
    bool writes; /* it may add objects or refs */
    int *status; /* when given, 1 is an answer; any other status but 0 is a failure */

    const Buffer *raw_input; /* in place of `input` */
    Buffer *errors;          /* gets all that git said */
    bool is_transport;       /* it may reach a remote, and ask the user for credentials */
} GitCall;

/* Runs no hook, takes no optional lock and uses the network only for transport. */
int repo_git(const Repo *repo, GitCall call, Error *error);
/* For a command that reads questions line by line, and repeats a line that it does not know. */
int repo_git_ask(const Repo *repo, Conversation *conversation, GitCall call, const char *question,
                 Error *error);
/* The output without its line end. */
int repo_git_line(const Repo *repo, Arena *arena, GitCall call, const char **line, Error *error);
/* The output as NUL-terminated records. */
int repo_git_records(const Repo *repo, Arena *arena, GitCall call, StringList *records,
                     Error *error);

/* A place for an index of our own, in a folder that is removed when it leaves its scope. */
typedef struct {
    const char *folder;
    const char *path;
} PrivateIndex;

int private_index_create(Arena *arena, PrivateIndex *index, Error *error);
void private_index_remove(PrivateIndex *index);
#define SCOPED_INDEX(name) CLEANUP(private_index_remove) PrivateIndex name = {0}

bool repo_has_git_program(void);
/* The variables by which git would find another repository than the one around it. */
StringList repo_locating_variables(Arena *arena);

/* Every snapshot has this author, time and subject, so equal trees give equal commits. */
#define SNAPSHOT_AUTHOR "benchbook"
#define SNAPSHOT_EMAIL "benchbook@localhost"
#define SNAPSHOT_TIME "946684800"
#define SNAPSHOT_SUBJECT "benchbook: the work tree as measured"

/* Lists of records, split at each NUL. */
StringList records_split(Arena *arena, const Buffer *buffer);

#endif
