#include "workspace/outside.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"
#include "workspace/contents.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

enum {
    DIGEST_NAME_LENGTH = 30,
    NEVER_MATCHES = 2, /* stamps are odd, or 0 */
};

/* No trace shows which variables are read, so all count but those that describe the session. */
static const char *const session_variables[] = {
    "_",         "PWD",           "OLDPWD",           "SHLVL",       "TERM*",       "COLORTERM",
    "COLUMNS",   "LINES",         "NO_COLOR",         "LS_COLORS",   "PS[0-4]",     "SSH_*",
    "TMUX*",     "STY",           "WINDOW*",          "*DISPLAY",    "XAUTHORITY",  "XDG_SESSION_*",
    "DBUS_*",    "GPG_TTY",       "SESSION_MANAGER",  "VSCODE_*",    "KITTY_*",     "WEZTERM_*",
    "KONSOLE_*", "ALACRITTY_*",   "GNOME_TERMINAL_*", "WT_SESSION",  "WSL_INTEROP", "STARSHIP_*",
    "ATUIN_*",   "INVOCATION_ID", "JOURNAL_STREAM",   "BENCHBOOK_*", "SLURM_*",
};

/* Such an entry is named by a digest of what it holds, or lies in a folder that is. */
bool outside_is_cached(const char *path) {
    const char *at = path_name(path) - 1;
    while (at > path && *--at != '/') {
    }
    size_t run = 0;
    for (; *at && run < DIGEST_NAME_LENGTH; at++) {
        run = isdigit((unsigned char)*at) || islower((unsigned char)*at) ? run + 1 : 0;
    }
    return run == DIGEST_NAME_LENGTH;
}

/* Tools list the folders above a project in search of settings, and those are always changing. */
static uint64_t stamp_outside(const Copy *copy, const ListedFile *file, unsigned uses) {
    SCOPED_ARENA(scratch);
    if (!S_ISDIR(file->mode) || !(uses & USE_LISTED) || path_inside(file->path, copy->view.root) ||
        path_inside(file->path, copy->view.copy)) {
        return file->stamp;
    }
    return stamp_of_text(text_printf(&scratch, "%.9f", timespec_seconds(file->modified)));
}

static bool belongs_to_git(const Copy *copy, const char *path) {
    return path_inside(vcs_common_dir(copy->snapshot.parts.items[0].repo), path) ||
           (copy->view.origin && path_inside(copy->view.origin, path));
}

void outside_note(Copy *copy, const char *path, unsigned uses, double started) {
    ListedFile file = listing_look("", path);
    bool is_written = uses & USE_WRITTEN;
    if (belongs_to_git(copy, path) || outside_is_cached(path) || (is_written && !file.stamp)) {
        return;
    }
    KeptFacts *is = &build_record_file(&copy->record, path)->is;
    is->uses |= uses;
    is->stamp = stamp_outside(copy, &file, is->uses);
    double modified = timespec_seconds(file.modified);
    if (is->uses & USE_WRITTEN) {
        is->marks = S_ISDIR(file.mode) ? KEPT_FOLDER : vcs_file_is_compiled(path) ? KEPT_BINARY : 0;
        is->digest = is->uses & USE_APPENDED ? 0 : contents_digest(path);
    } else if (S_ISREG(file.mode) && started < modified && modified < clock_wall_seconds()) {
        is->stamp = NEVER_MATCHES; /* the build may have read it before that */
    }
}

/* Logs and locks that a build writes may change as they like, but not its code. */
bool outside_has_changed(const Copy *copy, const KeptFile *kept) {
    ListedFile file = listing_look("", kept->path);
    if ((kept->is.uses & USE_WRITTEN) && !(kept->is.marks & KEPT_BINARY)) {
        return !file.stamp && !(kept->is.uses & USE_APPENDED);
    }
    return stamp_outside(copy, &file, kept->is.uses) != kept->is.stamp;
}

static bool variable_counts(const char *name, const char *build) {
    SCOPED_ARENA(scratch);
    for (size_t i = 0; i < COUNT_OF(session_variables); i++) {
        if (fnmatch(session_variables[i], name, 0) == 0) {
            return strstr(build, text_printf(&scratch, "$%s", name)) ||
                   strstr(build, text_printf(&scratch, "${%s", name));
        }
    }
    return true;
}

uint64_t outside_environment(const StringList *environment, const char *build) {
    SCOPED_ARENA(scratch);
    StringList counted = {0};
    EACH (entry, environment) {
        if (variable_counts(text_copy_part(&scratch, *entry, strcspn(*entry, "=")), build)) {
            LIST_ADD(&scratch, &counted, *entry);
        }
    }
    strings_sort(&counted);
    return stamp_of_text(strings_join(&scratch, &counted, "\n"));
}
