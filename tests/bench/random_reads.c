/* Work that lives in the cache: random_reads KIBIBYTES READS. Each read says where the next is. */
#include <stdlib.h>

typedef struct {
    size_t next;
    char rest[56];
} Line;

int main(int count, char **words) {
    size_t size = count == 3 ? strtoul(words[1], NULL, 10) * 1024 / sizeof(Line) : 0;
    Line *lines = size > 0 ? calloc(size, sizeof *lines) : NULL;
    if (!lines) {
        return 2;
    }
    /* Each line joins one cycle at a random place. */
    for (size_t i = 1; i < size; i++) {
        Line *earlier = &lines[(size_t)random() % i];
        lines[i].next = earlier->next;
        earlier->next = i;
    }
    size_t at = 0;
    for (long reads = strtol(words[2], NULL, 10); reads > 0; reads--) {
        at = lines[at].next;
    }
    free(lines);
    return at >= size;
}
