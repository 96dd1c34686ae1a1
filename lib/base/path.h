/* Names of files. Only path_real and the functions after it look at the system. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

#include "base/list.h"

#include <stdbool.h>

/* `name` as seen from `folder`, with "." and ".." resolved by text. An absolute `name` wins. */
char *path_join(Arena *arena, const char *folder, const char *name);
const char *path_name(const char *path);
char *path_parent(Arena *arena, const char *path);
/* The part of `path` below `folder`: "." for the folder itself, NULL when it lies outside. */
const char *path_inside(const char *folder, const char *path);
bool path_inside_any(const StringList *folders, const char *path);
/* The way from one absolute, joined path to another, going up where it must. */
char *path_relative(Arena *arena, const char *folder, const char *path);
/* Where a program called `name` is looked for, in `folder` with this PATH (NULL: the usual one). */
StringList path_program_candidates(Arena *arena, const char *name, const char *search_path,
                                   const char *folder);

/* Absolute, with links resolved; NULL when it does not exist. */
char *path_real(Arena *arena, const char *path);
bool path_is_program(const char *path);
/* The first of the candidates that is one, or NULL. */
const char *path_find_program(Arena *arena, const char *name, const char *search_path,
                              const char *folder);
/* benchbook's own folders by the XDG rules, not created here; NULL when the user has no home. */
char *path_cache_folder(Arena *arena);
char *path_state_folder(Arena *arena);
const char *path_temporary_folder(void);

#endif
