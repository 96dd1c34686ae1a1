#include "model/experiment.h"

const char *const decision_names[3] = {NULL, "keep", "discard"};
