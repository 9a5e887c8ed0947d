#pragma once

#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <memory>

#include "config/plan.h"
#include "ops/cases.h"

// These make plans from the text of a file.
namespace opgauge {

inline Plan plan_of(const std::string& text, const std::string& name = "sweep.yaml",
                    Selection selection = {}, const Catalogue& catalogue = shipped_ops(),
                    const Encoding& encoding = {}) {
  const std::string path = testing::TempDir() + std::to_string(getpid()) + "-" + name;
  std::ofstream(path) << text;
  const std::shared_ptr<void> cleanup(nullptr, [&](void*) { std::filesystem::remove(path); });
  Catalogue unused;
  selection.files = {load_config(path, encoding, unused)};
  return make_plan(selection, catalogue);
}

// For a row that cannot be run, the reason stands in for the id.
inline std::vector<std::string> ids_of(const std::string& text,
                                       const std::string& name = "sweep.yaml",
                                       const Selection& selection = {},
                                       const Encoding& encoding = {}) {
  std::vector<std::string> ids;
  for (const PlannedCase& planned : plan_of(text, name, selection, shipped_ops(), encoding).cases) {
    ids.push_back(planned.is_runnable() ? planned.id : *planned.origin->obstacle);
  }
  return ids;
}

inline std::string error_of(const std::string& text, const std::string& name = "sweep.yaml") {
  try {
    plan_of(text, name);
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

inline Selection with_flag(const std::string& key, const std::string& value) {
  return {.flags = {{key, value, {"a flag"}}}};
}

}  // namespace opgauge
