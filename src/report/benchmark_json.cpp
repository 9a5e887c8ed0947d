#include "report/benchmark_json.h"

#include <benchmark/benchmark.h>

#include <cstdlib>
#include <fstream>

#include "base/text.h"
#include "formats/json.h"
#include "report/run_facts.h"

namespace opgauge {

Json describe_cpu() {
  const benchmark::CPUInfo& cpu = benchmark::CPUInfo::Get();
  Json caches = Json::array();
  for (const benchmark::CPUInfo::CacheInfo& cache : cpu.caches) {
    caches.push_back({{"type", cache.type},
                      {"level", cache.level},
                      {"size", cache.size},
                      {"num_sharing", cache.num_sharing}});
  }
  return {{"num_cpus", cpu.num_cpus},
          {"mhz_per_cpu", static_cast<int64_t>(cpu.cycles_per_second / 1e6)},
          {"cpu_scaling_enabled", cpu.scaling == benchmark::CPUInfo::ENABLED},
          {"caches", caches},
          {"load_avg", cpu.load_avg}};
}

void recover_cpu(Json& manifest, const std::filesystem::path& benchmark_file) {
  if (!manifest.contains("host") || !manifest["host"].is_object() ||
      manifest["host"].contains("cpu")) {
    return;
  }
  const auto is_wanted = [](int depth, Json::parse_event_t event, const Json& value) {
    constexpr int kDeepest = 4;
    return depth <= kDeepest &&
           (depth != 1 || event != Json::parse_event_t::key || value == "context");
  };
  std::ifstream file(benchmark_file);
  const Json earlier = Json::parse(file, is_wanted, false);
  if (text_at(earlier, "/context/date") == text_at(manifest, "/started") &&
      earlier.contains("context")) {
    manifest["host"]["cpu"] = earlier["context"];
  }
}

BenchmarkJson::BenchmarkJson(OutputFile file, bool names_backends)
    : file_(std::move(file)), names_backends_(names_backends) {
  file_.write(R"({"benchmarks": [)");
}

void BenchmarkJson::add(const Record& record) {
  if (record["rounds_us"].empty()) return;
  const std::string name = (names_backends_ ? record["backend"] + "/" : "") + record["case_id"];
  const std::vector<double> rounds = record.numbers("rounds_us");
  const double bytes =
      record.number("gbps").value_or(0) * record.number("median_us").value_or(0) * 1e3;
  const auto samples = static_cast<size_t>(record.number("samples").value_or(0));
  std::string text;
  for (size_t i = 0; i < rounds.size(); ++i) {
    const double time = rounds[i];
    Json entry = {{"name", name},
                  {"family_index", families_},
                  {"per_family_instance_index", 0},
                  {"run_name", name},
                  {"run_type", "iteration"},
                  {"repetitions", rounds.size()},
                  {"repetition_index", i},
                  {"threads", 1},
                  {"iterations", samples / rounds.size()},
                  {"real_time", time},
                  // Readers need this key, and the host's own time would be mostly cache control.
                  {"cpu_time", time},
                  {"time_unit", "us"}};
    if (bytes > 0 && time > 0) entry["bytes_per_second"] = bytes / time * 1e6;
    text += (families_ == 0 && i == 0 ? "\n" : ",\n") + entry.dump();
  }
  file_.write(text);
  ++families_;
}

void BenchmarkJson::finish(const Json& manifest) {
  Json context = {{"date", text_at(manifest, "/started")},
                  {"host_name", text_at(manifest, "/host/name")},
                  {"executable", "opgauge"}};
  if (const Json::json_pointer cpu("/host/cpu");
      manifest.contains(cpu) && manifest[cpu].is_object()) {
    context.update(manifest[cpu]);
  }
  file_.write("\n],\n\"context\": " + context.dump() + "}\n");
  file_.publish();
}

}  // namespace opgauge
