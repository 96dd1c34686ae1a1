#include "vcs/git_call.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const char *const locating_variables[] = {
    "GIT_DIR",        "GIT_WORK_TREE",        "GIT_COMMON_DIR",
    "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_PREFIX",     "GIT_NAMESPACE",        "GIT_SHALLOW_FILE",
};

static const char *const offline_variables[] = {
    "GIT_NO_LAZY_FETCH=1",
    "GIT_ALLOW_PROTOCOL=", /* for a git that is older than the variable above */
    "GIT_TERMINAL_PROMPT=0",
};

static const char *const fixed_variables[] = {
    "GIT_OPTIONAL_LOCKS=0",
    "GIT_DIFF_OPTS",
    "LANGUAGE=en",
    "GIT_AUTHOR_NAME=" SNAPSHOT_AUTHOR,
    "GIT_AUTHOR_EMAIL=" SNAPSHOT_EMAIL,
    "GIT_AUTHOR_DATE=@" SNAPSHOT_TIME " +0000",
    "GIT_COMMITTER_NAME=" SNAPSHOT_AUTHOR,
    "GIT_COMMITTER_EMAIL=" SNAPSHOT_EMAIL,
    "GIT_COMMITTER_DATE=@" SNAPSHOT_TIME " +0000",
};

static const char *const fixed_settings[] = {
    "core.hooksPath=/dev/null",
    "hook.post-index-change.enabled=false", /* hooks that are defined in config have no path */
    "hook.reference-transaction.enabled=false",
    "hook.pre-push.enabled=false",
    "core.filesRefLockTimeout=5000", /* runs that start together keep the same snapshot */
    "core.fsmonitor=",
    "core.splitIndex=false", /* or writing our own index would expire the user's shared one */
    "core.safecrlf=false",
    "core.ignoreStat=false",
    "i18n.commitEncoding=UTF-8",
    "lfs.url=file:///dev/null", /* git-lfs has no switch against downloads */
};

StringList repo_locating_variables(Arena *arena) {
    StringList names = {0};
    for (size_t i = 0; i < COUNT_OF(locating_variables); i++) {
        LIST_ADD(arena, &names, locating_variables[i]);
    }
    return names;
}

/* Where it can, git is left to find the repository, so that it also checks who owns it. */
static StringList call_environment(Arena *arena, const Repo *repo, const GitCall *call) {
    StringList changes = repo_locating_variables(arena);
    for (size_t i = 0; i < COUNT_OF(fixed_variables); i++) {
        LIST_ADD(arena, &changes, fixed_variables[i]);
    }
    for (size_t i = 0; !call->is_transport && i < COUNT_OF(offline_variables); i++) {
        LIST_ADD(arena, &changes, offline_variables[i]);
    }
    if (repo->located_by_hand) {
        LIST_ADD(arena, &changes, text_printf(arena, "GIT_DIR=%s", repo->git_dir));
        LIST_ADD(arena, &changes, "GIT_WORK_TREE=.");
    }
    if (call->work_tree) {
        LIST_ADD(arena, &changes, text_printf(arena, "GIT_WORK_TREE=%s", call->work_tree));
    }
    if (call->index) {
        LIST_ADD(arena, &changes, text_printf(arena, "GIT_INDEX_FILE=%s", call->index));
    }
    return changes;
}

static StringList call_argv(Arena *arena, const GitCall *call) {
    StringList argv = {0};
    LIST_ADD(arena, &argv, "git");
    for (size_t i = 0; i < COUNT_OF(fixed_settings); i++) {
        LIST_ADD(arena, &argv, "-c");
        LIST_ADD(arena, &argv, fixed_settings[i]);
    }
    strings_add_words(arena, &argv, call->words);
    LIST_ADD(arena, &argv, NULL);
    return argv;
}

/* The line that names the cause: git's last fatal one, else its first. */
static const char *complaint(Arena *arena, const Buffer *errors) {
    StringList lines = text_split(arena, text_trim(arena, buffer_text(errors)), '\n');
    const char *cause = text_after(lines.items[0], "error: ");
    EACH (line, &lines) {
        cause = text_starts_with(*line, "fatal: ") ? text_after(*line, "fatal: ") : cause;
    }
    return cause ? cause : *lines.items[0] ? lines.items[0] : "failed without a message";
}

static Process call_process(Arena *arena, const Repo *repo, const GitCall *call) {
    return (Process){.argv = call_argv(arena, call).items,
                     .folder = repo->work_tree ? repo->work_tree : repo->git_dir,
                     .environment = call_environment(arena, repo, call),
                     .output = call->output};
}

int repo_git_ask(const Repo *repo, Conversation *conversation, GitCall call, const char *question,
                 Error *error) {
    static const char last_line[] = "no more for now\n";
    SCOPED_ARENA(scratch);
    SCOPED_BUFFER(input);
    buffer_printf(&input, "%s\n%s", question, last_line);
    Process git = call_process(&scratch, repo, &call);
    git.input = &input;
    return conversation_ask(conversation, &git, last_line, error);
}

int repo_git(const Repo *repo, GitCall call, Error *error) {
    SCOPED_ARENA(scratch);
    SCOPED_BUFFER(input);
    SCOPED_BUFFER(errors);
    for (size_t i = 0; call.input && i < call.input->count; i++) {
        buffer_add_record(&input, call.input->items[i]);
    }
    Process git = call_process(&scratch, repo, &call);
    git.input = call.raw_input ? call.raw_input : &input;
    git.errors = &errors;
    int status = 0;
    if (process_run(&git, &status, error) < 0) {
        return FAIL_HINT(error, "this needs the git program; install it");
    }
    if (call.writes) {
        repo_give_back(repo);
    }
    if (call.errors) {
        buffer_add(call.errors, buffer_text(&errors), errors.length);
    }
    if (call.status) {
        *call.status = status;
    }
    if (status > (call.status ? 1 : 0)) {
        error_set(error, ERROR_SYSTEM, "git: %s", complaint(&scratch, &errors));
        if (strstr(buffer_text(&errors), "safe.directory")) {
            error_set_hint(error, "if you trust it: git config --global --add safe.directory %s",
                           git.folder);
        }
        return -1;
    }
    return 0;
}

int repo_git_line(const Repo *repo, Arena *arena, GitCall call, const char **line, Error *error) {
    SCOPED_BUFFER(output);
    call.output = &output;
    TRY(repo_git(repo, call, error));
    *line = text_trim(arena, buffer_text(&output));
    return 0;
}

StringList records_split(Arena *arena, const Buffer *buffer) {
    StringList records = {0};
    char *copy = buffer_copy(arena, buffer);
    for (size_t at = 0; at < buffer->length; at += strlen(copy + at) + 1) {
        LIST_ADD(arena, &records, copy + at);
    }
    return records;
}

int repo_git_records(const Repo *repo, Arena *arena, GitCall call, StringList *records,
                     Error *error) {
    SCOPED_BUFFER(output);
    call.output = &output;
    TRY(repo_git(repo, call, error));
    *records = records_split(arena, &output);
    return 0;
}

int private_index_create(Arena *arena, PrivateIndex *index, Error *error) {
    TRY(folder_create_temporary(arena, &index->folder, error));
    index->path = path_join(arena, index->folder, "index");
    return 0;
}

void private_index_remove(PrivateIndex *index) {
    if (index->folder) {
        folder_remove(index->folder, IGNORED_ERROR);
    }
}

bool repo_has_git_program(void) {
    SCOPED_ARENA(scratch);
    return path_find_program(&scratch, "git", getenv("PATH"), "/") != NULL;
}
