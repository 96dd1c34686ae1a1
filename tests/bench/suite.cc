// Ten benchmarks of different work. One of them does PERCENT of its usual amount.
#include <benchmark/benchmark.h>

#include <cstdint>
#include <vector>

// As data, so that both sides have the same machine code.
static volatile int percent = PERCENT;

static void walk(benchmark::State &state) {
    std::vector<uint32_t> table(size_t{16} << state.range(0), 1);
    int64_t steps = 100 * (state.range(0) == 3 ? percent : 100);
    uint32_t hash = 1;
    for (auto _ : state) {
        benchmark::DoNotOptimize(steps);
        for (int64_t i = 0; i < steps; i++) {
            hash = hash * 2654435761U + table[(hash >> 8) & (table.size() - 1)];
        }
        benchmark::DoNotOptimize(hash);
    }
}

BENCHMARK(walk)->DenseRange(0, 9);
BENCHMARK_MAIN();
