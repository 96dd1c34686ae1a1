#include "analysis/shares_lookup.h"

#include "analysis/call_graph.h"
#include "base/buffer.h"
#include "base/format.h"

#include <math.h>
#include <string.h>

enum {
    MOST_CANDIDATES = 8
};

/* Whether `name` is the end of `text`, after nothing or one of the separators. */
static bool ends_in_name(const char *text, const char *name, const char *separators) {
    size_t before = strlen(text) - strlen(name);
    return text_ends_with(text, name) && (before == 0 || strchr(separators, text[before - 1]));
}

static bool region_contains(const char *outer, const char *inner) {
    const char *rest = text_after(inner, outer);
    return rest && (*rest == '\0' || *rest == REGION_SEPARATOR);
}

static void cut_at(char *name, const char *mark) {
    char *found = strstr(name, mark);
    if (found && found > name) {
        *found = '\0';
    }
}

/* The name without what its brackets hold, for example "long demo::reduce". */
static const char *bare_name(Buffer *bare, const char *name) {
    static const char *const suffixes[] = {".constprop", ".isra",  ".part.", ".cold",
                                           ".lto_priv",  " const", "@",      " [clone"};
    size_t depth = 0;
    buffer_truncate(bare, 0);
    buffer_reserve(bare, strlen(name));
    for (const char *at = name; *at; at++) {
        depth += *at == '(' || *at == '<';
        if (depth == 0) {
            buffer_add_char(bare, *at);
        }
        depth -= depth > 0 && (*at == ')' || *at == '>');
    }
    bare->data[bare->length] = '\0';
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        cut_at(bare->data, suffixes[i]);
    }
    char *last = strrchr(bare->data, ':');
    if (last && last > bare->data && last[1] == 'h' && strspn(last + 2, "0123456789abcdef") == 16) {
        last[-1] = '\0'; /* Rust's hash */
    }
    for (size_t end = strlen(bare->data); end > 0 && bare->data[end - 1] == ' '; end--) {
        bare->data[end - 1] = '\0';
    }
    return bare->data;
}

static ShareList match_regions(const Shares *shares, const char *name) {
    const char separator[] = {REGION_SEPARATOR, '\0'};
    ShareList matches = {0};
    EACH (share, &shares->all) {
        bool wanted = share->is_region && ends_in_name(share->name, name, separator);
        EACH (outer, &matches) {
            wanted = wanted && !region_contains((*outer)->name, share->name);
        }
        if (wanted) {
            LIST_ADD(shares->arena, &matches, share);
        }
    }
    return matches;
}

static ShareList match_functions(const Shares *shares, const char *name) {
    SCOPED_BUFFER(bare);
    ShareList exact = {0};
    ShareList loose = {0};
    EACH (share, &shares->all) {
        if (share->is_region) {
            continue;
        }
        const char *rest = text_after(share->name, name);
        if (rest && *rest == '\0') {
            LIST_ADD(shares->arena, &exact, share);
        } else if ((rest && *rest == '(') || ends_in_name(share->name, name, ": ") ||
                   ends_in_name(bare_name(&bare, share->name), name, ":. *&")) {
            LIST_ADD(shares->arena, &loose, share);
        }
    }
    return exact.count > 0 ? exact : loose;
}

const char *shares_list(Arena *arena, const ShareList *shares) {
    StringList texts = {0};
    EACH (share, shares) {
        LIST_ADD(arena, &texts,
                 text_printf(arena, "%.200s (%s)", (*share)->name,
                             format_percent((*share)->share).text));
    }
    return strings_summarise(arena, &texts, MOST_CANDIDATES);
}

static void explain_unknown(const Shares *shares, const char *name, Error *error) {
    Formatted run = format_id('r', shares->run->id);
    if (shares->all.count == 0) {
        error_set(error, ERROR_USAGE, "%s has no profile and no regions to look \"%s\" up in",
                  run.text, name);
        error_set_hint(error, "run `benchbook profile %s` first, or give a share such as 0.4",
                       run.text);
        return;
    }
    ShareList similar = {0};
    ShareList largest = {0};
    EACH (share, &shares->all) {
        StringList one = {.items = &share->name, .count = 1};
        if (strcasestr(share->name, name) || strings_nearest(&one, name)) {
            LIST_ADD(shares->arena, &similar, share);
        } else if (!share->is_wrapper) {
            LIST_ADD(shares->arena, &largest, share);
        }
    }
    error_set(error, ERROR_USAGE, "%s has no function or region \"%s\"; %s: %s", run.text, name,
              similar.count > 0 ? "similar" : "the largest",
              shares_list(shares->arena, similar.count > 0 ? &similar : &largest));
    error_set_hint(
        error, "name one of these; a function that was inlined is seen only in a build with -g");
}

static int find(const Shares *shares, const char *typed, ShareList *matches, Error *error) {
    const char *function = text_after(typed, "function:");
    const char *region = text_after(typed, "region:");
    function = function && *function != ':' ? function : NULL;
    region = region && *region != ':' ? region : NULL;
    const char *name = function ? function : region ? region : typed;
    *matches = function ? (ShareList){0} : match_regions(shares, name);
    if (matches->count == 0 && !region) {
        *matches = match_functions(shares, name);
        if (matches->count > 1) {
            error_set(error, ERROR_USAGE, "\"%s\" could mean several functions: %s", name,
                      shares_list(shares->arena, matches));
            return FAIL_HINT(error, "give the whole name of one, in quotes");
        }
    }
    if (matches->count == 0) {
        explain_unknown(shares, name, error);
        return -1;
    }
    return 0;
}

static int fill_part(const Shares *shares, const ShareList *matches, Part *part, Error *error) {
    part->name = matches->count == 1 ? matches->items[0]->name : part->name;
    double most = shares_fill_part(shares, matches, part);
    if (most > 1 + 1e-9) {
        error_set(error, ERROR_USAGE,
                  "the region \"%s\" adds up to %s of the wall time, as threads ran side by side",
                  part->name, format_percent(most).text);
        return FAIL_HINT(error, "put a region around the whole parallel part, on one thread");
    }
    return 0;
}

static bool runs_inside(const Shares *shares, const Share *inner, const Share *outer) {
    if (inner->is_region) {
        return region_contains(outer->name, inner->name);
    }
    bool inside = inner == outer;
    EACH (profile, &shares->profiles) {
        SCOPED_ARENA(scratch);
        inside |= call_graph_callers(&scratch, *profile,
                                     inner->name)[profile_find(*profile, outer->name)];
    }
    return inside;
}

static int refuse_overlap(const Shares *shares, const Share *one, const Share *other,
                          Error *error) {
    if (one->is_region != other->is_region) {
        error_set(error, ERROR_USAGE,
                  "\"%s\" and \"%s\" may overlap: one is a region and the other a function",
                  one->name, other->name);
        return FAIL_HINT(error, "name only regions or only functions, or give shares as numbers");
    }
    bool one_inside = runs_inside(shares, one, other);
    if (!one_inside && !runs_inside(shares, other, one)) {
        return 0;
    }
    if (one == other) {
        error_set(error, ERROR_USAGE, "\"%s\" is given twice, and overlaps itself", one->name);
    } else {
        error_set(error, ERROR_USAGE,
                  "parts that overlap cannot be added up: \"%s\" runs inside \"%s\"",
                  one_inside ? one->name : other->name, one_inside ? other->name : one->name);
    }
    return FAIL_HINT(error, "keep one of them, or give shares that do not overlap as numbers");
}

int shares_resolve(Shares *shares, PartList *parts, Error *error) {
    ShareList taken = {0};
    EACH (part, parts) {
        if (!part->name) {
            continue;
        }
        ShareList matches;
        TRY(find(shares, part->name, &matches, error));
        TRY(fill_part(shares, &matches, part, error));
        EACH (share, &matches) {
            EACH (earlier, &taken) {
                TRY(refuse_overlap(shares, *share, *earlier, error));
            }
        }
        EACH (share, &matches) {
            LIST_ADD(shares->arena, &taken, *share);
            (*share)->part = (size_t)(part - parts->items) + 1;
        }
    }
    EACH (item, &shares->profiles) {
        const Profile *profile = *item;
        shares->may_overlap |= taken.count > 1 && !taken.items[0]->is_region &&
                               profile->calls.count == 0 && profile_has_inclusive(profile);
    }
    return 0;
}
