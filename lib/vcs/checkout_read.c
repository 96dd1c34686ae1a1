#include "vcs/checkout.h"
#include "vcs/git_call.h"

#include <string.h>

int checkout_read(const Checkout *checkout, const CheckoutFile *file, Buffer *contents,
                  Error *error) {
    const char *object = strrchr(file->id, ' ') + 1;
    return repo_git(checkout->parts.items[file->part].repo,
                    (GitCall){WORDS("cat-file", "blob", object), .output = contents}, error);
}
