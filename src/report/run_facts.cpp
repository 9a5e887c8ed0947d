#include "report/run_facts.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include "formats/json.h"

#include "base/text.h"

namespace opgauge {
namespace {

std::string text_of(const Json& value) {
  if (value.is_null()) return "";
  return printable(value.is_string() ? value.get<std::string>()
                                     : value.dump(-1, ' ', false, Json::error_handler_t::replace));
}

const Json& member(const Json& json, const char* key) {
  static const Json nothing;
  return json.contains(key) ? json[key] : nothing;
}

std::vector<std::string> texts_of(const Json& list) {
  std::vector<std::string> texts;
  for (const Json& item : list) texts.push_back(text_of(item));
  return texts;
}

std::vector<Json> operator_libraries(const Json& backend) {
  const std::vector<std::string> suppliers = texts_of(member(backend, "entry_points"));
  std::vector<Json> libraries;
  for (const Json& library : member(backend, "libraries")) {
    if (std::ranges::count(suppliers, text_at(library, "/path")) > 0) libraries.push_back(library);
  }
  return libraries;
}

// Each pair is a pattern and a pointer; those with no value are left out.
std::string phrases(const Json& json,
                    std::initializer_list<std::pair<const char*, const char*>> parts) {
  std::vector<std::string> texts;
  for (const auto& [pattern, pointer] : parts) {
    const std::string value = text_at(json, pointer);
    if (!value.empty()) texts.push_back(replace_all(pattern, "{}", value));
  }
  return join(texts, ", ");
}

std::string describe_host(const Json& host) {
  return phrases(
      host, {{"{}", "/name"}, {"{}", "/processor"}, {"{} cores", "/cores"}, {"{}", "/system"}});
}

// A merged run has one for each shard.
std::string describe_hosts(const Json& manifest) {
  std::set<std::string> hosts = {describe_host(member(manifest, "host"))};
  for (const Json& shard : member(manifest, "merged_from"))
    hosts.insert(describe_host(member(shard, "host")));
  return join({hosts.begin(), hosts.end()}, "\n");
}

// A line for the device, and one for each library that supplies an operator.
std::string describe_backend(const Json& backend) {
  std::vector<std::string> lines = {phrases(
      backend,
      {{"{}", "/device/name"}, {"device {}", "/device/index"}, {"contract {}", "/contract"}})};
  if (const Json& threads = member(backend, "threads"); threads.is_number() && threads > 0) {
    lines.front() += ", threads " + text_of(threads);
  }
  for (const auto& version : member(backend, "versions").items()) {
    lines.front() += fmt::format(", {} {}", printable(version.key()), text_of(version.value()));
  }
  for (const Json& library : operator_libraries(backend)) {
    lines.push_back(phrases(library, {{"{}", "/path"}, {"SHA-256 {}", "/sha256"}}));
  }
  return join(lines, "\n");
}

std::vector<std::string> idle_backends(const Summary& summary) {
  if (summary.backends().empty()) return {"no case ran"};
  std::vector<std::string> messages;
  for (const Summary::BackendTotals& backend : summary.backends()) {
    if (backend.is_idle())
      messages.push_back("no case was judged or timed on backend " + backend.label);
  }
  return messages;
}

std::vector<std::string> prefixed(const char* prefix, const Json& list) {
  std::vector<std::string> texts = texts_of(list);
  for (std::string& text : texts) text.insert(0, prefix);
  return texts;
}

}  // namespace

std::string text_at(const Json& json, const std::string& pointer) {
  const Json::json_pointer path(pointer);
  return json.contains(path) ? text_of(json[path]) : "";
}

Facts describe_environment(const Json& manifest, const Summary& summary) {
  Facts facts = {
      {"Command", shell_command(texts_of(member(manifest, "command")))},
      {"Time", phrases(manifest, {{"started {}", "/started"}, {"ended {}", "/finished"}})},
      {"Sweep", phrases(manifest, {{"{} cases", "/cases"},
                                   {"seed {}", "/seed"},
                                   {"soaked for {} s", "/soak_seconds"},
                                   {"opgauge {}", "/tool_version"}})},
      {"Shard", member(manifest, "shard").is_object()
                    ? fmt::format("{}/{}", text_at(manifest, "/shard/index"),
                                  text_at(manifest, "/shard/count"))
                    : text_at(manifest, "/shard")},
      {"Host", describe_hosts(manifest)}};
  for (const Json& backend : member(manifest, "backends")) {
    facts.emplace_back("Backend " + text_at(backend, "/name"), describe_backend(backend));
  }
  if (manifest.is_null()) {
    for (const Summary::BackendTotals& backend : summary.backends()) {
      facts.emplace_back("Backend " + backend.label, backend.device);
    }
  }
  std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
  return facts;
}

std::vector<RunCheck> check_run(const Json& manifest, const Summary& summary) {
  std::vector<RunCheck> checks = {{"every backend ran cases", idle_backends(summary)}};
  if (manifest.is_null()) return checks;

  const std::string status = text_at(manifest, "/status");
  RunCheck finished{"the run finished", {}};
  if (status != "complete") {
    finished.errors = {
        fmt::format("the run was {} before its end", status == "running" ? "killed" : status)};
  }
  checks.insert(checks.begin(), finished);
  checks.push_back({"the requirements are met",
                    prefixed("unmet requirement: ", member(manifest, "unmet_requirements"))});
  if (manifest.contains("regressions")) {
    checks.push_back({"nothing regressed", prefixed("regression: ", manifest["regressions"])});
  }
  const auto holds = [](const RunCheck& check) { return check.errors.empty(); };
  if (member(manifest, "passed") != true && count_failures(summary) == 0 &&
      std::ranges::all_of(checks, holds)) {
    checks.push_back({"the run passed", {"run.json says that the run failed, but no row does"}});
  }
  return checks;
}

int64_t count_failures(const Summary& summary) {
  int64_t failures = 0;
  for (const Summary::BackendTotals& backend : summary.backends()) {
    failures += backend.failures();
  }
  return failures;
}

std::string operator_hashes(const Json& backend) {
  std::vector<std::string> hashes;
  for (const Json& library : operator_libraries(backend))
    hashes.push_back(text_at(library, "/sha256"));
  std::ranges::sort(hashes);
  return join(hashes, " ");
}

}  // namespace opgauge
