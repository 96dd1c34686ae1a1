#include "notebook/secret_files.h"

#include "model/secrets.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

enum {
    LONGEST_NAME = 64,
    SHORTEST_VALUE = 3,
};

/* Any folder on the way counts, as does the file. */
static bool has_secret_name(const char *path) {
    const char *const *patterns =
        WORDS(".env*", "*.env", "*.env[.~_-]*", "*secret*", "*credential*", "*password*", "*passwd",
              ".aws", ".azure", ".docker", ".gnupg", ".kube", "*kubeconfig*", ".ssh", "id_[dr]sa*",
              "id_ecdsa*", "id_ed25519*", "*[_-]key", "*.key", "*.pem", "*.p12", "*.pfx", "*.ppk",
              "*.der", "*.jks", "*.keystore", "*.keytab", "*.kdbx", "*.gpg", "*.tfvars",
              "*.tfstate*", "*netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".s3cfg", "token",
              "token.txt", "token.json", "*[._-]token", "*_history");
    SCOPED_ARENA(scratch);
    StringList names = text_split(&scratch, path, '/');
    EACH (name, &names) {
        for (const char *const *pattern = patterns; *pattern; pattern++) {
            if (fnmatch(*pattern, *name, FNM_CASEFOLD) == 0) {
                return true;
            }
        }
    }
    return false;
}

/* The name that is given a value by the "=" or ":" at `sign`. */
static const char *name_before(Arena *arena, const char *contents, const char *sign) {
    const char *end = sign;
    while (end > contents && strchr(" \t\"']", end[-1])) {
        end--;
    }
    const char *start = end;
    while (start > contents && end - start < LONGEST_NAME &&
           (isalnum((unsigned char)start[-1]) || start[-1] == '_' || start[-1] == '-')) {
        start--;
    }
    return text_copy_part(arena, start, (size_t)(end - start));
}

/* The length of a value that is spelt out, in quotes or to the end of its line; 0 for code that
 * works one out. */
static size_t literal_length(const char *value) {
    if (*value == '"' || *value == '\'') {
        return strchr("${", value[1]) ? 0 : strcspn(value + 1, "\"'\n");
    }
    size_t length = strcspn(value, " \t\r\n([{;,");
    char next = value[length + strspn(value + length, " \t\r")];
    return *value != '$' && *value != '=' && strchr("\n#", next) ? length : 0;
}

static bool assigns_secret(const char *contents) {
    for (const char *sign = contents; (sign = strpbrk(sign, "=:")); sign++) {
        SCOPED_ARENA(scratch);
        const char *name = name_before(&scratch, contents, sign);
        if (!name_marks_secret(name)) {
            continue;
        }
        const char *value = sign + 1 + strspn(sign + 1, " \t");
        size_t length = literal_length(value);
        /* Source code and data are full of these, with plain words for values. */
        bool is_everyday = text_is_one_of(name, WORDS("key", "token", "pass"));
        if (length >= SHORTEST_VALUE &&
            (!is_everyday || strpbrk(text_copy_part(&scratch, value, length + 1), "0123456789"))) {
            return true;
        }
    }
    return false;
}

bool file_looks_secret(const char *path, const char *contents) {
    return has_secret_name(path) || text_holds_credential(contents) || assigns_secret(contents);
}
