#ifndef MODEL_AMENDMENT_H
#define MODEL_AMENDMENT_H

#include "model/definition.h"

/* The arguments of `run` that turn one definition into the other, when typed in the folder of `to`.
 */
const char *definition_amendment(Arena *arena, const Definition *from, const Definition *to);

#endif
