/* Growable arrays in an arena. A zeroed list is empty. Adding may move the items, so pointers into
 * a list, and copies of the list itself, go stale. A list grows in one arena only. */
#ifndef BASE_LIST_H
#define BASE_LIST_H

#include "base/arena.h"

#include <stdint.h>

#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        __typeof__(Type) *items;                                                                   \
        size_t count;                                                                              \
        size_t capacity; /* 0 for a view of items that are owned elsewhere */                      \
    }

typedef LIST(const char *) StringList;
typedef LIST(double) NumberList;
typedef LIST(int64_t) IdList;

/* An array of strings that ends in NULL. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The items, with room for one more. */
void *list_make_room(Arena *arena, void *items, size_t count, size_t *capacity, size_t size);

/* Appends a value, which may be a compound literal. It must not refer to the list. */
#define LIST_ADD(arena, list, ...)                                                                 \
    ((list)->items = list_make_room((arena), (list)->items, (list)->count, &(list)->capacity,      \
                                    sizeof *(list)->items),                                        \
     (list)->items[(list)->count++] = (__VA_ARGS__))

#define LIST_LAST(list) (&(list)->items[(list)->count - 1])

/* EACH (sample, &samples) { ... } with `sample` a pointer to each item in turn. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name being declared */
#define EACH(item, list)                                                                           \
    for (__typeof__(*(list)->items) *item = (list)->items;                                         \
         (list)->count > 0 && item < (list)->items + (list)->count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Appends the items of another list. */
#define LIST_ADD_ALL(arena, list, more)                                                            \
    do {                                                                                           \
        EACH (added_item, more) {                                                                  \
            LIST_ADD(arena, list, *added_item);                                                    \
        }                                                                                          \
    } while (0)

#endif
