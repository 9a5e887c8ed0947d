#include "store/manifest.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "formats/json_optional.h"

namespace opgauge {
namespace {

// Each type lists its keys once, in the order of the file, for both the writer and the reader.
// `keys(name, field)` is always written and may be missing. `keys.required` may not be missing.
// `keys.only_if` is written only if its condition holds.
void list_keys(auto& keys, VerdictCounts& verdicts) {
  for (size_t i = 0; i < verdicts.counts.size(); ++i)
    keys(kVerdictNames[Verdict(i)], verdicts.counts[i]);
}

void list_keys(auto& keys, Manifest::Host& host) {
  keys("name", host.name);
  keys("system", host.system);
  keys("processor", host.processor);
  keys("cores", host.cores);
  keys.only_if(!host.cpu.empty(), "cpu", host.cpu);
}

void list_keys(auto& keys, Manifest::Device& device) {
  keys("index", device.index);
  keys("name", device.name);
  keys("count", device.count);
  keys("memory_bytes", device.memory_bytes);
  keys("saturates", device.saturates);
}

void list_keys(auto& keys, Manifest::Library& library) {
  keys("path", library.path);
  keys("sha256", library.sha256);
  keys.only_if(!library.kept.empty(), "kept", library.kept);
  keys.only_if(library.is_late, "is_late", library.is_late);
}

void list_keys(auto& keys, Manifest::Backend& backend) {
  keys.required("name", backend.name);
  keys("device", backend.device);
  keys("contract", backend.contract);
  keys("threads", backend.threads);
  keys("versions", backend.versions);
  keys("entry_points", backend.entry_points);
  keys("libraries", backend.libraries);
  keys.only_if(!backend.opened.empty(), "opened", backend.opened);
  keys.required("verdicts", backend.verdicts);
}

void list_keys(auto& keys, GateSetup::Pair& pair) {
  keys.required("base", pair.base);
  keys.required("new", pair.now);
}

void list_keys(auto& keys, GateSetup& gate) {
  keys("pairs", gate.pairs);
  keys.required("threshold", gate.rules.threshold);
  keys.required("max_inconclusive", gate.rules.max_inconclusive);
  keys.only_if(gate.rules.counts_every_inconclusive, "counts_every_inconclusive",
               gate.rules.counts_every_inconclusive);
}

void list_keys(auto& keys, Manifest::Baseline& baseline) {
  keys("path", baseline.path);
  keys("id", baseline.id);
  keys("dropped", baseline.dropped);
  keys("turns", baseline.turns);
  keys.required("regressions", baseline.regressions);
}

void list_keys(auto& keys, KnownFailure& known) {
  keys.required("case", known.case_glob);
  keys("reason", known.reason);
  keys("until", known.until);
  keys("backend", known.backend);
  keys("soc", known.soc);
  keys("source", known.source);
  keys("has_expired", known.has_expired);
  keys("labels", known.labels);
  keys("has_a_match", known.has_a_match);
  keys("failed", known.failed);
  keys("passed", known.passed);
  keys("first_pass", known.first_pass);
}

void list_keys(auto& keys, Manifest::ShardOfSweep& shard) {
  keys("index", shard.index);
  keys("count", shard.count);
  keys("sweep_hash", shard.sweep_hash);
  keys("sweep_cases", shard.sweep_cases);
  keys("max_skips", shard.max_skips);
}

void list_keys(auto& keys, Manifest::MergedShard& shard) {
  keys("path", shard.path);
  keys("command", shard.command);
  keys("host", shard.host);
}

void list_keys(auto& keys, Manifest& run) {
  keys.required("format_version", run.format_version);
  keys("tool_version", run.tool_version);
  keys("command", run.command);
  keys.only_if(!run.tags.empty(), "tags", run.tags);
  keys.required("status", run.status);
  keys("started", run.started);
  keys("finished", run.finished);
  keys("seed", run.seed);
  keys("soak_seconds", run.soak_seconds);
  keys.required("passed", run.passed);
  keys.required("unmet_requirements", run.unmet_requirements);
  keys.required("cases", run.cases);
  keys("plan_hash", run.plan_hash);
  keys("operators", run.operators);
  keys("left_out", run.left_out);
  keys("host", run.host);
  keys.required("backends", run.backends);
  keys.only_if(!run.gate.pairs.empty() || run.baseline, "gate", run.gate);
  keys.only_if(run.regressions.has_value(), "regressions", run.regressions);
  keys.only_if(run.baseline.has_value(), "baseline", run.baseline);
  keys.only_if(!run.known_failures.empty(), "known_failures", run.known_failures);
  keys.only_if(run.shard.has_value(), "shard", run.shard);
  keys.only_if(!run.merged_from.empty(), "merged_from", run.merged_from);
}

struct KeyWriter {
  Json& object;

  void operator()(const std::string& key, const auto& field) { object[key] = field; }
  void required(const std::string& key, const auto& field) { object[key] = field; }
  void only_if(bool is_written, const std::string& key, const auto& field) {
    if (is_written) object[key] = field;
  }
};

struct KeyReader {
  const Json& object;

  void operator()(const std::string& key, auto& field) {
    if (object.contains(key) && !object[key].is_null()) required(key, field);
  }
  void only_if(bool /*is_written*/, const std::string& key, auto& field) { (*this)(key, field); }

  template <class T>
  void required(const std::string& key, std::optional<T>& field) {
    required(key, field.emplace());
  }

  template <class T>
  void required(const std::string& key, T& field) {
    const std::string_view type = Json(field).type_name();
    if (!object.contains(key) || object[key].type_name() != type)
      throw ParseError(fmt::format("'{}' is missing, or is no {}", key, type));
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      using Limits = std::numeric_limits<T>;
      const double number = object[key];
      if (number != std::trunc(std::clamp(number, double(Limits::min()), double(Limits::max()))))
        throw ParseError(fmt::format("'{}' cannot be {}", key, object[key].dump()));
    }
    try {
      field = object[key].get<T>();
    } catch (const Json::type_error&) {
      throw ParseError(fmt::format("'{}' holds a value of the wrong type", key));
    }
  }
};

template <class T>
concept HasKeys = requires(KeyWriter keys, T value) { list_keys(keys, value); };

void require_a_valid_gate(const Manifest& manifest) {
  const auto require = [](bool is_valid, const std::string& key) {
    if (!is_valid) throw ParseError("the gate in run.json has no valid " + key);
  };
  require(manifest.gate.rules.threshold >= 0, "threshold");
  require(manifest.gate.rules.max_inconclusive >= 0, "max_inconclusive");
  for (const auto [base, now] : manifest.gate.pairs) {
    require(base < manifest.backends.size(), "base");
    require(now < manifest.backends.size(), "new");
  }
}

Json parse_shallow_json(const std::string& text) {
  // Copying and printing JSON are recursive, so deep nesting would overflow the stack.
  constexpr int kDeepest = 64;
  const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth <= kDeepest) return true;
    throw ForeignManifest("this is not opgauge's run.json: it nests too deeply");
  };
  try {
    return Json::parse(text, limit_depth);
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw ForeignManifest("this is not whole JSON:" +
                          printable(cause.substr(cause.find(']') + 1, 200)));
  }
}

}  // namespace

template <HasKeys T>
void to_json(Json& json, T value) {
  KeyWriter keys{json};
  list_keys(keys, value);
}

template <HasKeys T>
void from_json(const Json& json, T& value) {
  // The conversion throws a type_error for anything but an object.
  const Json object = json.get_ref<const Json::object_t&>();
  KeyReader keys{object};
  list_keys(keys, value);
}

std::vector<Manifest::Library> Manifest::Backend::operator_libraries() const {
  std::vector<Library> suppliers = libraries;
  std::erase_if(suppliers, [&](const Library& library) {
    return std::ranges::none_of(entry_points,
                                [&](const auto& entry) { return entry.second == library.path; });
  });
  return suppliers;
}

std::string format_manifest(const Manifest& manifest) {
  return Json(manifest).dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Manifest parse_manifest(const std::string& text) {
  const Json json = parse_shallow_json(text);
  if (!json.contains("format_version") || !json["format_version"].is_number())
    throw ForeignManifest("this is not opgauge's run.json: it has no format_version");
  if (json["format_version"] > kFormatVersion) {
    throw ForeignManifest(fmt::format(
        "the run has format version {}, and this opgauge reads up to {}; use a newer one",
        json["format_version"].dump(), kFormatVersion));
  }
  auto manifest = json.get<Manifest>();
  require_a_valid_gate(manifest);
  return manifest;
}

std::string value_text(const Json& value) {
  if (value.is_null()) return "";
  return printable(value.is_string() ? value.get<std::string>() : value.dump());
}

}  // namespace opgauge
