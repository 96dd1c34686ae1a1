#include "analysis/diagnosis.h"

#include "analysis/stopping.h"
#include "base/format.h"
#include "stats/paired.h"
#include "stats/summary.h"

static const double COARSE_CLOCK_NS = 1000;
static const double SLOW_CLOCK_NS = 300;
static const double WIDE_SPREAD = 0.1;

static void add_problem(Arena *arena, Diagnosis *diagnosis, const char *topic, const char *finding,
                        const char *remedy) {
    LIST_ADD(arena, &diagnosis->problems, (Problem){topic, finding, remedy});
}

static void judge_noise(Arena *arena, const Checkup *checkup, Diagnosis *diagnosis) {
    NumberList times = {0};
    NumberList differences = {0};
    for (size_t i = 0; i < checkup->noise[0].count; i++) {
        double one = checkup->noise[0].items[i];
        double other = checkup->noise[1].items[i];
        LIST_ADD(arena, &times, one);
        LIST_ADD(arena, &times, other);
        LIST_ADD(arena, &differences, log(one / other));
    }
    stats_sort(&times);
    Summary summary = stats_summary(&times);
    Estimate estimate = paired_estimate(&differences, stopping_alpha(1, 1, true));
    diagnosis->spread = (summary.third_quartile - summary.first_quartile) / summary.median;
    diagnosis->smallest_change = expm1((estimate.high - estimate.low) / 2);
    if (diagnosis->spread > WIDE_SPREAD) {
        add_problem(arena, diagnosis, "noise",
                    text_printf(arena, "the same command's times spread by %s",
                                format_percent(diagnosis->spread).text),
                    "close other programs, pin the command with --cpu, or give a larger --budget");
    }
}

static void judge_machine(Arena *arena, const Checkup *checkup, Diagnosis *diagnosis) {
    const ClockFacts *clock = &checkup->clocks[0];
    const Machine *machine = &checkup->machine;
    if (clock->resolution_ns > COARSE_CLOCK_NS || clock->latency_ns > SLOW_CLOCK_NS) {
        add_problem(arena, diagnosis, "clock",
                    text_printf(arena, "the clock steps by %s and takes %s to read",
                                format_duration(clock->resolution_ns).text,
                                format_duration(clock->latency_ns).text),
                    "keep regions far longer than that, or choose tsc in "
                    "/sys/devices/system/clocksource/clocksource0/current_clocksource");
    }
    if (machine->load > fmax(machine->cores / 2, 1)) {
        add_problem(
            arena, diagnosis, "load",
            text_printf(arena, "the load is %.1f on %.0f cores", machine->load, machine->cores),
            "let other work end first; `top` shows what it is");
    }
    if (checkup->live_run != 0) {
        add_problem(arena, diagnosis, "load",
                    text_printf(arena, "%s is being measured right now",
                                format_id('r', checkup->live_run).text),
                    "let it end before you measure anything else");
    }
    if (machine->governor && !text_equal(machine->governor, "performance")) {
        add_problem(
            arena, diagnosis, "governor",
            text_printf(arena, "the %s governor changes the processor's speed", machine->governor),
            "sudo cpupower frequency-set --governor performance");
    }
    if (text_equal(checkup->turbo, "on")) {
        add_problem(arena, diagnosis, "turbo", "turbo makes the speed depend on the temperature",
                    "write 1 to intel_pstate/no_turbo, or 0 to cpufreq/boost, in "
                    "/sys/devices/system/cpu");
    }
    if (checkup->virtualisation && text_ends_with(checkup->virtualisation, "virtual machine")) {
        add_problem(arena, diagnosis, "virtualisation",
                    "other guests can change this machine's speed from minute to minute",
                    "compare with a control (a hypothesis, or --against), not with an earlier run");
    }
}

static void judge_tools(Arena *arena, const Checkup *checkup, Diagnosis *diagnosis) {
    if (!checkup->has_counters) {
        add_problem(arena, diagnosis, "counters",
                    "there are no hardware counters, so runs record no cycles or instructions",
                    "they need kernel.perf_event_paranoid at 2 or less, and in a virtual machine "
                    "a virtual PMU; `benchbook profile --with callgrind` counts instructions "
                    "without them");
    }
    for (size_t i = 0; i < COUNT_OF(checkup->profilers); i++) {
        const ProfilerFacts *profiler = &checkup->profilers[i];
        if (profiler->problem) {
            add_problem(arena, diagnosis, profiler->name, profiler->problem, profiler->remedy);
        }
    }
    if (checkup->notebook_problems.count > 0) {
        add_problem(arena, diagnosis, "notebook",
                    strings_summarise(arena, &checkup->notebook_problems, 3),
                    "keep a copy of the file; then restore a backup, import an export into a new "
                    "notebook, or try sqlite3's .recover");
    }
}

Diagnosis diagnose(Arena *arena, const Checkup *checkup) {
    Diagnosis diagnosis = {0};
    judge_noise(arena, checkup, &diagnosis);
    judge_machine(arena, checkup, &diagnosis);
    judge_tools(arena, checkup, &diagnosis);
    return diagnosis;
}

static void add_clocks(Node *page, const Checkup *checkup) {
    static const Column columns[] = {
        {"name", "clock"},
        {"stated_resolution_ns", "stated resolution"},
        {"resolution_ns", "smallest step seen"},
        {"latency_ns", "one reading"},
    };
    Node *section = doc_group(page, NULL, "Clocks");
    Node *table = doc_table(section, "clocks", columns, COUNT_OF(columns));
    for (size_t i = 0; i < COUNT_OF(checkup->clocks); i++) {
        const ClockFacts *clock = &checkup->clocks[i];
        doc_row(table,
                (Cell[]){cell_text(clock->name), cell_duration(clock->stated_ns),
                         cell_duration(clock->resolution_ns), cell_duration(clock->latency_ns)});
    }
    doc_field(section, "clock_source", "source", cell_text(checkup->clock_source));
}

static void add_limits(Node *page, const Checkup *checkup, const Diagnosis *diagnosis) {
    Node *section = doc_group(page, NULL, "What can be measured now");
    size_t rounds = checkup->noise[0].count;
    doc_field(section, "floor.wall_ns", "time of a program that does nothing",
              cell_duration(checkup->floor_ns));
    doc_field(section, "floor.max_rss_bytes", "its peak RSS", cell_size(checkup->floor_rss_bytes));
    doc_field(section, "noise.spread", "noise (middle half of the times)",
              cell_fraction(diagnosis->spread));
    doc_field(section, "noise.rounds", NULL, cell_count((double)rounds));
    doc_field(section, "noise.smallest_change",
              text_printf(doc_arena(page), "smallest change seen in %zu rounds", rounds),
              cell_fraction(diagnosis->smallest_change));
}

static void add_machine(Node *page, const Checkup *checkup) {
    const Machine *machine = &checkup->machine;
    Node *section = doc_group(page, "machine", "Machine");
    doc_field(section, "cpu", "processor", cell_text(machine->cpu));
    doc_field(section, "cores", "cores", cell_count(machine->cores));
    doc_field(section, "memory_bytes", "memory", cell_size(machine->memory_bytes));
    doc_field(section, "kernel", "kernel", cell_text(machine->kernel));
    doc_field(section, "load", "load", cell_number(machine->load));
    doc_field(section, "governor", "governor", cell_text(machine->governor));
    doc_field(section, "turbo", "turbo", cell_text(checkup->turbo));
    doc_field(section, "virtualisation", "virtualisation", cell_text(checkup->virtualisation));
    doc_field(section, "counters", "hardware counters", cell_boolean(checkup->has_counters));

    section = doc_group(page, "profilers", "Profilers");
    for (size_t i = 0; i < COUNT_OF(checkup->profilers); i++) {
        const ProfilerFacts *profiler = &checkup->profilers[i];
        doc_field(section, profiler->name, NULL, cell_boolean(!profiler->problem));
        doc_field(section, NULL, profiler->name,
                  cell_text(profiler->problem ? "unavailable" : profiler->program));
    }
}

static void add_notebook(Node *page, const Checkup *checkup) {
    bool healthy = checkup->notebook_problems.count == 0;
    Node *section = doc_group(page, "notebook", "Notebook");
    doc_field(section, "path", "file", cell_text(checkup->notebook_path));
    doc_field(section, "exists", NULL, cell_boolean(checkup->notebook_exists));
    doc_field(section, "healthy", NULL, cell_boolean(healthy));
    doc_field(section, NULL, "integrity",
              !healthy ? cell_toned(cell_text("failed"), TONE_BAD)
                       : cell_text(checkup->notebook_exists ? "ok" : "not created yet"));
}

static void add_problems(Node *page, const Diagnosis *diagnosis) {
    static const Column columns[] = {{"topic"}, {"problem"}, {"remedy"}};
    Node *section = doc_group(page, NULL, "Problems");
    Node *table = doc_table(section, "problems", columns, COUNT_OF(columns));
    doc_choose_csv(doc_only_for(table, AUDIENCE_JSON));
    EACH (problem, &diagnosis->problems) {
        doc_row(table, (Cell[]){cell_text(problem->topic), cell_text(problem->finding),
                                cell_text(problem->remedy)});
        doc_line(section, TONE_DOUBTFUL, "%s: %s", problem->topic, problem->finding);
        doc_line(section, TONE_PLAIN, "  Remedy: %s", problem->remedy);
    }
    if (diagnosis->problems.count == 0) {
        doc_line(section, TONE_GOOD, "None found.");
    }
}

void diagnosis_page(Node *page, const Checkup *checkup) {
    Diagnosis diagnosis = diagnose(doc_arena(page), checkup);
    add_clocks(page, checkup);
    add_limits(page, checkup, &diagnosis);
    add_machine(page, checkup);
    add_notebook(page, checkup);
    add_problems(page, &diagnosis);
}
