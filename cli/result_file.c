#include "cli/result_file.h"

#include "base/file.h"
#include "base/quantity.h"
#include "cli/merging.h"
#include "import/timings.h"

const Option result_file_options[] = {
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

static int read_options(const Context *context, TableOptions *options, Error *error) {
    *options = (TableOptions){0};
    if (!option_exists(context, "column")) {
        return 0;
    }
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

int result_file_read(Context *context, Source *source, Run **run, Error *error) {
    if (merging_recognises(source)) {
        error_set(error, ERROR_USAGE, "%s holds a notebook's records, not one run's results",
                  source_name(source));
        return FAIL_HINT(error, "merge it with `benchbook import`, then name its runs");
    }
    TableOptions options;
    TRY(read_options(context, &options, error));
    return timings_read(context->arena, source, &options, run, error);
}

int result_file_open(const char *path, Source **source, Error *error) {
    if (file_is_folder(path)) {
        error_set(error, ERROR_SYSTEM, "%s is a folder", path);
        return FAIL_HINT(error, "name the files in it; criterion.rs keeps its samples in "
                                "target/criterion/NAME/new/sample.json");
    }
    return source_open(path, source, error);
}

int result_file_load(Context *context, const char *path, Run **run, Error *error) {
    SCOPED_SOURCE(source);
    TRY(result_file_open(path, &source, error));
    return result_file_read(context, source, run, error);
}
