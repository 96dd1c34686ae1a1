#include "cli/table_options.h"

#include "base/quantity.h"

const Option table_options[] = {
    {"column", 0, OPTION_LIST, "NAME",
     .help = "In a table, the column of times, by heading or number; with several, each is a case"},
    {"case-column", 0, OPTION_LIST, "NAME",
     .help = "In a table, a column that tells the cases apart"},
    {"unit", 0, OPTION_VALUE, "ns|us|ms|s|min|h", COMPLETE_CHOICE,
     "In a table, the unit of times that have none"},
    {"decimal", 0, OPTION_VALUE, "point|comma", COMPLETE_CHOICE,
     "In a table, the decimal mark, where 1,234 could be read two ways"},
    {0},
};

int table_options_read(const Context *context, TableOptions *options, Error *error) {
    *options = (TableOptions){0};
    options->time_columns = option_values(context, "column");
    options->case_columns = option_values(context, "case-column");
    const char *unit = option_value(context, "unit");
    options->unit_ns = unit ? quantity_time_unit(unit) : 0;
    if (unit && options->unit_ns == 0) {
        error_set(error, ERROR_USAGE, "--unit: '%s' is not a unit of time", unit);
        return FAIL_HINT(error, "give ns, us, ms, s, min or h");
    }
    const char *mark = option_value(context, "decimal");
    if (text_equal(mark, "point") || text_equal(mark, ".")) {
        options->decimal_mark = '.';
    } else if (text_equal(mark, "comma") || text_equal(mark, ",")) {
        options->decimal_mark = ',';
    } else if (mark) {
        return FAIL(error, ERROR_USAGE, "--decimal: '%s' is neither point nor comma", mark);
    }
    return 0;
}
