#include "timing/benchmark_driver.h"

#include <benchmark/benchmark.h>

#include <exception>
#include <stdexcept>

namespace opgauge {
namespace {

class Collector final : public benchmark::BenchmarkReporter {
 public:
  explicit Collector(Measurement& measurement) : measurement_(measurement) {}

  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    measurement_.mean_us = runs.front().GetAdjustedRealTime();
  }

 private:
  Measurement& measurement_;
};

}  // namespace

Measurement run_benchmark(const std::string& name, int64_t iterations,
                          const std::function<double()>& sample_us) {
  Measurement measurement;
  std::exception_ptr failure;  // The library does not expect an exception from a body.
  const auto body = [&](benchmark::State& state) {
    try {
      while (state.KeepRunning()) {
        state.SetIterationTime(measurement.samples_us.emplace_back(sample_us()) * 1e-6);
      }
    } catch (...) {
      failure = std::current_exception();
      state.SkipWithError("the backend failed");
    }
  };
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library's registry owns it.
  benchmark::RegisterBenchmark(name.c_str(), body)
      ->UseManualTime()
      ->Iterations(iterations)
      ->Repetitions(1)
      ->Unit(benchmark::kMicrosecond);
  Collector collector(measurement);
  benchmark::RunSpecifiedBenchmarks(&collector, "all");
  benchmark::ClearRegisteredBenchmarks();
  if (failure) std::rethrow_exception(failure);
  if (measurement.samples_us.empty()) throw std::logic_error("Google Benchmark ran nothing");
  return measurement;
}

}  // namespace opgauge
