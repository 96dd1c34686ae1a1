#include "workspace/contents.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"
#include "vcs/vcs.h"
#include "workspace/listing.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>

enum {
    BEGINNING_BYTES = 8000
};

typedef struct {
    char bytes[BEGINNING_BYTES + 1];
    size_t length;
    mode_t mode;
} Beginning;

static bool is_regular(const char *path, struct stat *status) {
    return stat(path, status) == 0 && S_ISREG(status->st_mode);
}

static void read_beginning(const char *path, Beginning *beginning) {
    struct stat status;
    SCOPED_FD int fd = is_regular(path, &status) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    ssize_t length = fd < 0 ? 0 : fd_read(fd, beginning->bytes, BEGINNING_BYTES);
    beginning->length = length > 0 ? (size_t)length : 0;
    beginning->bytes[beginning->length] = '\0';
    beginning->mode = fd < 0 ? 0 : status.st_mode;
}

bool contents_are_binary(const char *path) {
    Beginning beginning;
    read_beginning(path, &beginning);
    return strlen(beginning.bytes) < beginning.length;
}

bool contents_are_loadable(const char *path) {
    Beginning beginning;
    read_beginning(path, &beginning);
    Elf32_Ehdr header; /* the 64-bit one starts alike */
    if (beginning.length < sizeof header) {
        return false;
    }
    memcpy(&header, beginning.bytes, sizeof header);
    return memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_type != ET_REL;
}

bool contents_are_code(const char *path) {
    Beginning beginning;
    read_beginning(path, &beginning);
    return (beginning.mode & S_IXUSR) || text_starts_with(beginning.bytes, "#!") ||
           vcs_file_is_compiled(path);
}

static bool has_line_starting(const char *text, const char *const *starts) {
    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        for (const char *const *start = starts; *start; start++) {
            if (text_starts_with(line, *start)) {
                return true;
            }
        }
    }
    return false;
}

bool contents_are_source(const char *path) {
    SCOPED_ARENA(scratch);
    struct stat status;
    bool is_text = is_regular(path, &status) && !contents_are_binary(path);
    const char *text = is_text ? file_read_text(&scratch, path) : NULL;
    /* JSON, scripts, and prose that quotes code. */
    if (!text || !*text || strchr("{[", text[0]) || text_starts_with(text, "#!/") ||
        has_line_starting(text, WORDS("```"))) {
        return false;
    }
    return has_line_starting(text, WORDS("#include ", "#define ", "#pragma ", "package ")) ||
           (strchr(";}", text[strlen(text) - 1]) && strchr(text, '('));
}

bool contents_are_script(const char *path) {
    Beginning beginning;
    read_beginning(path, &beginning);
    return has_line_starting(beginning.bytes, WORDS("#!/", "import ", "def ", "class ", "function ",
                                                    "local ", "require", "export "));
}

uint64_t contents_digest(const char *path) {
    Hash hash = hash_start();
    struct stat status;
    double bytes = 0;
    if (!is_regular(path, &status) || hash_add_file(&hash, path, &bytes, IGNORED_ERROR) < 0) {
        return 0;
    }
    return stamp_of_text(hash_digest(&hash).hex);
}
