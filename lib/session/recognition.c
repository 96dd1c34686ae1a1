#include "session/recognition.h"

#include "base/file.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/mman.h>

enum {
    LONGEST_RESULT_LINE = 4096
};

/* A program that uses criterion.rs may hold Rust's own harness too. */
static const Harness *const harnesses[] = {
    &google_harness, &go_harness,  &pytest_harness, &criterion_harness,
    &cargo_harness,  &jmh_harness, &catch2_harness, &benchbook_harness,
};

const Harness *harness_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(harnesses); i++) {
        if (text_equal(harnesses[i]->name, name)) {
            return harnesses[i];
        }
    }
    return NULL;
}

int harness_check(const Definition *definition, Error *error) {
    const char *name = definition_get(definition, SETTING_HARNESS);
    if (definition_has_harness(definition) && definition_get(definition, SETTING_METRIC)) {
        error_set(error, ERROR_USAGE, "--metric cannot tell a harness's benchmarks apart");
        return FAIL_HINT(error, "report the figure as a counter, or give --harness none");
    }
    if (!definition_has_harness(definition) || text_equal(name, "auto") || harness_named(name)) {
        return 0;
    }
    SCOPED_ARENA(scratch);
    StringList names = {0};
    for (size_t i = 0; i < COUNT_OF(harnesses); i++) {
        LIST_ADD(&scratch, &names, harnesses[i]->name);
    }
    error_set(error, ERROR_USAGE, "--harness: '%s' is not known", name);
    return FAIL_HINT(error, "choose auto, %s or none", strings_join(&scratch, &names, ", "));
}

const Harness *harness_of_words(const StringList *words) {
    for (size_t i = 0; i < COUNT_OF(harnesses); i++) {
        if (harnesses[i]->is_command && harnesses[i]->is_command(words)) {
            return harnesses[i];
        }
    }
    return NULL;
}

static const Harness *harness_marked_in(const void *bytes, size_t length) {
    for (size_t i = 0; i < COUNT_OF(harnesses); i++) {
        for (const char *const *mark = harnesses[i]->marks; mark && *mark; mark++) {
            if (memmem(bytes, length, *mark, strlen(*mark))) {
                return harnesses[i];
            }
        }
    }
    return NULL;
}

const Harness *harness_of_program(const char *path) {
    struct stat status;
    if (stat(path, &status) < 0 || !S_ISREG(status.st_mode) || !(status.st_mode & S_IXUSR)) {
        return NULL;
    }
    SCOPED_FD int fd = open(path, O_RDONLY | O_CLOEXEC);
    size_t length = (size_t)status.st_size;
    void *bytes = mmap(NULL, length, PROT_READ, MAP_PRIVATE, fd, 0);
    if (bytes == MAP_FAILED) {
        return NULL;
    }
    const Harness *harness = harness_marked_in(bytes, length);
    munmap(bytes, length);
    return harness;
}

bool harness_shows_in(const Harness *harness, const char *output) {
    char line[LONGEST_RESULT_LINE];
    for (const char *at = output; harness->signs && *at; at += *at == '\n') {
        size_t length = strcspn(at, "\n");
        snprintf(line, sizeof line, "%.*s", length < sizeof line ? (int)length : 0, at);
        at += length;
        for (const char *const *sign = harness->signs; *sign; sign++) {
            if (fnmatch(*sign, line, 0) == 0) {
                return true;
            }
        }
    }
    return false;
}

const Harness *harness_of_output(const char *output, const char *regions) {
    for (size_t i = 0; i < COUNT_OF(harnesses); i++) {
        if (harness_shows_in(harnesses[i], output)) {
            return harnesses[i];
        }
    }
    return strstr(regions, "s/op\n") || text_ends_with(regions, "s/op") ? &benchbook_harness : NULL;
}
