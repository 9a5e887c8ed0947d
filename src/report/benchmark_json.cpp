#include "report/benchmark_json.h"

#include <benchmark/benchmark.h>

#include <nlohmann/json.hpp>

#include "report/host.h"

namespace opgauge {
namespace {

using Json = nlohmann::ordered_json;

Json context() {
  const benchmark::CPUInfo& cpu = benchmark::CPUInfo::Get();
  Json caches = Json::array();
  for (const benchmark::CPUInfo::CacheInfo& cache : cpu.caches) {
    caches.push_back({{"type", cache.type},
                      {"level", cache.level},
                      {"size", cache.size},
                      {"num_sharing", cache.num_sharing}});
  }
  return {{"date", utc_now()},
          {"host_name", host_name()},
          {"executable", "opgauge"},
          {"num_cpus", cpu.num_cpus},
          {"mhz_per_cpu", static_cast<int64_t>(cpu.cycles_per_second / 1e6)},
          {"cpu_scaling_enabled", cpu.scaling == benchmark::CPUInfo::ENABLED},
          {"caches", caches},
          {"load_avg", cpu.load_avg}};
}

}  // namespace

BenchmarkJson::BenchmarkJson(OutputFile file, bool names_backends)
    : file_(std::move(file)), names_backends_(names_backends) {
  file_.write("{\"context\": " + context().dump() + ",\n\"benchmarks\": [");
}

void BenchmarkJson::add(const Row& row) {
  if (!row.latency) return;
  const std::string name = (names_backends_ ? row.backend + "/" : "") + row.test.id;
  const std::vector<RoundSummary>& rounds = row.latency->rounds;
  std::string text;
  for (size_t i = 0; i < rounds.size(); ++i) {
    Json entry = {{"name", name},
                  {"family_index", families_},
                  {"per_family_instance_index", 0},
                  {"run_name", name},
                  {"run_type", "iteration"},
                  {"repetitions", rounds.size()},
                  {"repetition_index", i},
                  {"threads", 1},
                  {"iterations", rounds[i].samples},
                  {"real_time", rounds[i].median_us},
                  {"cpu_time", rounds[i].host_cpu_us},
                  {"time_unit", "us"}};
    if (rounds[i].median_us > 0) {
      entry["bytes_per_second"] = row.test.traffic_bytes() / rounds[i].median_us * 1e6;
    }
    text += (families_ == 0 && i == 0 ? "\n" : ",\n") + entry.dump();
  }
  file_.write(text);
  ++families_;
}

}  // namespace opgauge
