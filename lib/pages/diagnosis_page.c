#include "pages/diagnosis_page.h"

#include "analysis/diagnosis.h"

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

    section = doc_group(page, "sides", "Sides");
    doc_field(section, "namespace", NULL, cell_boolean(!checkup->namespaces.problem));
    doc_field(section, NULL, "copies",
              cell_text(checkup->namespaces.problem ? "at a scratch path"
                                                    : "mounted at the work tree's own path"));
    doc_field(section, "traced", "checked with strace", cell_boolean(!checkup->tracing.problem));

    section = doc_group(page, "profilers", "Profilers");
    EACH (profiler, &checkup->profilers) {
        doc_field(section, profiler->name, NULL, cell_boolean(!profiler->problem));
        /* The first two are among the problems; nobody need have the others. */
        const char *lack = !profiler->problem || profiler < checkup->profilers.items + 2
                               ? "unavailable"
                               : text_printf(doc_arena(page), "unavailable: %s", profiler->remedy);
        doc_field(section, NULL, profiler->name,
                  cell_text(profiler->problem ? lack : profiler->program));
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

static void add_problems(Node *page, const Checkup *checkup, const Diagnosis *diagnosis) {
    static const Column columns[] = {{"topic"}, {"problem"}, {"remedy"}};
    Arena *arena = doc_arena(page);
    const Machine *machine = &checkup->machine;
    const ProfilerFacts *profilers = checkup->profilers.items;
    const struct {
        bool found;
        const char *topic;
        const char *finding;
        const char *remedy;
    } problems[] = {
        {diagnosis->noisy, "noise",
         text_printf(arena, "the same command's times spread by %s",
                     format_percent(diagnosis->spread).text),
         "close other programs, pin the command with --cpu, or give a larger --budget"},
        {diagnosis->poor_clock, "clock",
         text_printf(arena, "the clock steps by %s and takes %s to read",
                     format_duration(checkup->clocks[0].resolution_ns).text,
                     format_duration(checkup->clocks[0].latency_ns).text),
         "keep regions far longer than that, or choose tsc in "
         "/sys/devices/system/clocksource/clocksource0/current_clocksource"},
        {diagnosis->busy, "load",
         text_printf(arena, "the load is %.1f on %.0f cores", machine->load, machine->cores),
         "let other work end first; `top` shows what it is"},
        {checkup->live_run != 0, "load",
         text_printf(arena, "%s is being measured right now",
                     format_id('r', checkup->live_run).text),
         "let it end before you measure anything else"},
        {diagnosis->governor_varies, "governor",
         text_printf(arena, "the %s governor changes the processor's speed",
                     machine->governor ? machine->governor : ""),
         "sudo cpupower frequency-set --governor performance"},
        {diagnosis->turbo, "turbo", "turbo makes the speed depend on the temperature",
         "write 1 to intel_pstate/no_turbo, or 0 to cpufreq/boost, in /sys/devices/system/cpu"},
        {diagnosis->guest, "virtualisation",
         "other guests can change this machine's speed from minute to minute",
         "compare with a control (a hypothesis, or --against), not with an earlier run"},
        {!checkup->has_counters, "counters",
         "there are no hardware counters, so runs record no cycles or instructions",
         "they need kernel.perf_event_paranoid at 2 or less, no filter against perf_event_open, no "
         "BENCHBOOK_COUNTERS=off, and in a virtual machine a virtual PMU; "
         "`benchbook profile --with callgrind` counts instructions without them"},
        {checkup->namespaces.problem != NULL, "namespace",
         text_printf(arena, "%s, so code that names the work tree by its full path gets no control",
                     checkup->namespaces.problem ? checkup->namespaces.problem : ""),
         checkup->namespaces.remedy},
        {checkup->tracing.problem != NULL, "strace",
         text_printf(arena, "%s, so sides are not checked and every build is a full one",
                     checkup->tracing.problem ? checkup->tracing.problem : ""),
         checkup->tracing.remedy},
        {profilers[0].problem != NULL, profilers[0].name, profilers[0].problem,
         profilers[0].remedy},
        {profilers[1].problem != NULL, profilers[1].name, profilers[1].problem,
         profilers[1].remedy},
        {checkup->notebook_problems.count > 0, "notebook",
         strings_summarise(arena, &checkup->notebook_problems, 3),
         "keep a copy of the file; then restore a backup, import an export into a new notebook, "
         "or try sqlite3's .recover"},
    };
    Node *section = doc_group(page, NULL, "Problems");
    Node *table = doc_table(section, "problems", columns, COUNT_OF(columns));
    doc_choose_csv(doc_only_for(table, AUDIENCE_JSON));
    bool any = false;
    for (size_t i = 0; i < COUNT_OF(problems); i++) {
        if (problems[i].found) {
            doc_row(table, (Cell[]){cell_text(problems[i].topic), cell_text(problems[i].finding),
                                    cell_text(problems[i].remedy)});
            doc_line(section, TONE_DOUBTFUL, "%s: %s", problems[i].topic, problems[i].finding);
            doc_line(section, TONE_PLAIN, "  Remedy: %s", problems[i].remedy);
            any = true;
        }
    }
    if (!any) {
        doc_line(section, TONE_GOOD, "None found.");
    }
}

void diagnosis_page(Node *page, const Checkup *checkup) {
    Diagnosis diagnosis = diagnose(checkup);
    add_clocks(page, checkup);
    add_limits(page, checkup, &diagnosis);
    add_machine(page, checkup);
    add_notebook(page, checkup);
    add_problems(page, checkup, &diagnosis);
}
