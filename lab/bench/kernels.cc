// Times one pass of the gate in the scalar reference and in each instruction set's kernels.

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <hwy/targets.h>

#include "lab/bench/bench_main.h"
#include "testing/random_gate.h"

namespace eyelid::lab {
namespace {

constexpr double kMinSpeedUp = 8;  // The target for the kernels that this processor would use.

void TimePass(benchmark::State& state, int64_t target) {
  hwy::SetSupportedTargetsForTest(target);
  Random random(0);
  vision::Network network(test::RandomGate(random));
  vision::Activations input = vision::BlankInput();
  test::FillRandomly(input, random);
  for ([[maybe_unused]] const auto iteration : state) {
    benchmark::DoNotOptimize(target == 0 ? network.ScoreByReference(input) : network.Score(input));
  }
}

// The first run must be the scalar reference, and the second the best instruction set.
class RatioReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    times_us_.push_back(runs[0].GetAdjustedCPUTime());
    fmt::print("| {} | {:.0f} µs | {:.1f} |\n", runs[0].benchmark_name(), times_us_.back(),
               times_us_[0] / times_us_.back());
  }
  [[nodiscard]] double BestSpeedUp() const { return times_us_.at(0) / times_us_.at(1); }

 private:
  std::vector<double> times_us_;
};

bool Measure(Arguments /*arguments*/) {
  benchmark::RegisterBenchmark("scalar reference", TimePass, 0)->Unit(benchmark::kMicrosecond);
  for (const int64_t target : vision::RunnableKernelTargets()) {
    benchmark::RegisterBenchmark(hwy::TargetName(target), TimePass, target)
        ->Unit(benchmark::kMicrosecond);
  }
  fmt::print("| Kernels | One pass | Times the reference |\n|---|---|---|\n");
  RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  return reporter.BestSpeedUp() >= kMinSpeedUp;
}

}  // namespace
}  // namespace eyelid::lab

int main(int argc, char** argv) { return eyelid::lab::BenchMain(argc, argv, eyelid::lab::Measure); }
