/* What `gcov --json-format` writes: a document for each object file, and with --stdout one a line.
 * A file's name is from the folder where the compiler ran. Branches need -b. */
#include "import/profiles/gcov.h"

#include "base/path.h"
#include "import/json.h"

#include <string.h>

/* The keys come in any order, so the version can lie far from the start. */
static bool has_own_key(const char *line) {
    return strstr(line, "\"gcc_version\"") || strstr(line, "\"unexecuted_block\"");
}

static const char *first_line(const StringList *head) {
    EACH (line, head) {
        if (*skip_blanks(*line)) {
            return skip_blanks(*line);
        }
    }
    return "";
}

static bool recognises(const StringList *head) {
    return *first_line(head) == '{' && any_line(head, has_own_key);
}

static int refuse_value(const Tally *tally, const Json *value, const char *wanted, Error *error) {
    error_set_at(error, tally->name, json_line(value), "expected %s", wanted);
    return FAIL_HINT(error, "give the file as gcov wrote it");
}

static int read_count(const Tally *tally, const Json *object, const char *key, double *count,
                      Error *error) {
    *count = json_get_number(object, key);
    return *count >= 0 && *count < 1e20 ? 0 : refuse_value(tally, object, "a count", error);
}

static int read_line(Tally *tally, const char *file, const Json *line, Error *error) {
    SCOPED_ARENA(scratch);
    double number = json_get_number(line, "line_number");
    double count;
    TRY(read_count(tally, line, "count", &count, error));
    TRY(gcov_add_line(tally, file, number, count, error));
    NumberList taken = {0};
    JSON_EACH (branch, json_get(line, "branches")) {
        TRY(read_count(tally, branch, "count", &count, error));
        LIST_ADD(&scratch, &taken, count);
    }
    return gcov_add_branches(tally, file, number, &taken, error);
}

static int read_file(Tally *tally, const char *folder, const Json *file, Error *error) {
    SCOPED_ARENA(scratch);
    const char *name = json_get_string(file, "file");
    if (text_is_empty(name)) {
        return refuse_value(tally, file, "the name of a file", error);
    }
    name = folder && *folder == '/' ? path_join(&scratch, folder, name) : name;
    JSON_EACH (line, json_get(file, "lines")) {
        TRY(read_line(tally, name, line, error));
    }
    JSON_EACH (function, json_get(file, "functions")) {
        const char *readable = json_get_string(function, "demangled_name");
        readable = readable ? readable : json_get_string(function, "name");
        double calls;
        TRY(read_count(tally, function, "execution_count", &calls, error));
        TRY(gcov_add_function(tally, readable ? readable : "", calls, error));
    }
    return 0;
}

static int read_document(Tally *tally, const Json *root, Error *error) {
    const Json *files = json_get(root, "files");
    if (json_type(files) != JSON_ARRAY) {
        return refuse_value(tally, root, "a list of \"files\"", error);
    }
    JSON_EACH (file, files) {
        TRY(read_file(tally, json_get_string(root, "current_working_directory"), file, error));
    }
    return 0;
}

static int read_document_line(void *context, char *line, Error *error) {
    Tally *tally = context;
    SCOPED_ARENA(scratch);
    const Json *root;
    if (*line == '\0') {
        return 0;
    }
    if (json_parse_result(&scratch, tally->source, line, &root, error) < 0) {
        return source_line_is_unended(tally->source) && !text_ends_with(line, "}")
                   ? tally_cut_off(tally, "it ends within its JSON", error)
                   : -1;
    }
    return read_document(tally, root, error);
}

static int read_json(Tally *tally, const StringList *head, Error *error) {
    if (*skip_blanks(first_line(head) + 1) != '\0') {
        return read_each_line(tally->source, read_document_line, tally, error);
    }
    SCOPED_ARENA(scratch);
    const Json *root;
    TRY(json_read_results(&scratch, tally->source, &root, error));
    return read_document(tally, root, error);
}

const ProfileFormat gcov_json_format = {"gcov", recognises, read_json, gcov_settle};
