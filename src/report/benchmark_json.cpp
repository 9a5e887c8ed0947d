#include "report/run_reports.h"

namespace opgauge {
namespace {

class BenchmarkJson : public RunReport {
 public:
  BenchmarkJson(OutputFile file, bool names_backends)
      : file_(std::move(file)), names_backends_(names_backends) {
    file_.write(R"({"benchmarks": [)");
  }

  void add(const Record& record) override {
    if (record["rounds_us"].empty()) return;
    const std::string name =
        (names_backends_ ? record.text("backend") + "/" : "") + record.text("case_id");
    const std::vector<double> rounds = record.numbers("rounds_us");
    const double median_us = record.number("median_us").value_or(0);
    const double bytes = record.number("gbps").value_or(0) * median_us * 1e3;
    const double tflops = record.number("tflops").value_or(0);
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
      if (tflops > 0 && time > 0) entry["tflops"] = tflops * median_us / time;
      text += (families_ == 0 && i == 0 ? "\n" : ",\n") + entry.dump();
    }
    file_.write(text);
    ++families_;
  }

  void finish(const std::optional<Manifest>& manifest, const Summary& /*summary*/) override {
    const Manifest run = manifest.value_or(Manifest());
    Json context = {{"date", run.started}, {"host_name", run.host.name}, {"executable", "opgauge"}};
    context.update(run.host.cpu);
    file_.write("\n],\n\"context\": " + context.dump() + "}\n");
    file_.publish();
  }

 private:
  OutputFile file_;
  bool names_backends_;
  int64_t families_ = 0;
};

}  // namespace

std::unique_ptr<RunReport> make_benchmark_report(OutputFile file, bool names_backends) {
  return std::make_unique<BenchmarkJson>(std::move(file), names_backends);
}

}  // namespace opgauge
