#include "run/dump_config.h"

#include <fmt/format.h>

#include "base/files.h"
#include "base/output_file.h"
#include "base/text.h"
#include "config/keys.h"
#include "formats/json.h"

namespace opgauge {

void write_dump_config(const Row& row) {
  constexpr std::array kLeadingKeys = {"op", "dtype", "shape"};
  const Case& test_case = row.test_case;
  const Op& op = *test_case.op;
  // A string of JSON is one of YAML too.
  Json keys;
  const std::vector<std::string> parts = split(test_case.id, "/");
  for (size_t i = 0; i < parts.size(); ++i) {
    const size_t equals = i < kLeadingKeys.size() ? std::string::npos : parts[i].find('=');
    keys[i < kLeadingKeys.size() ? kLeadingKeys.at(i) : parts[i].substr(0, equals)] =
        parts[i].substr(equals + 1);
  }
  keys.erase("copy");
  for (const Operand& operand : test_case.operands) {
    const auto key = [&](Field field) { return key_for(op, {test_case.index_of(operand), field}); };
    // No file can fill a tensor that overlaps itself, so the seed makes such an input again.
    if (operand.argument->is_read()) {
      keys[key(Field::kData)] = operand.view().is_nested()
                                    ? format_data_file({dump_file(op, *operand.argument, "input")})
                                    : format_data(operand.data);
    }
    if (!operand.expected) continue;
    // The dump of a crash has no copy of the results.
    const std::string copy = dump_file(op, *operand.argument, "golden");
    keys[key(Field::kExpected)] =
        format_data_file({is_present(std::filesystem::path(row.result.dump_folder) / copy)
                              ? copy
                              : std::filesystem::absolute(operand.expected->path()).string()});
  }
  keys["seed"] = std::to_string(row.settings.seed);
  keys["tolerance"] = format_tolerance(row.settings.tolerances.front());
  if (!op.plugins.empty()) keys["plugin_level"] = kStyleNames[row.settings.plugin_level];

  std::string text =
      "# 'opgauge run FOLDER' runs this case on the inputs in this folder. Give it the --backend,\n"
      "# and any --operators, --plugin and --python, of the first run.\n";
  for (const auto& [key, value] : keys.items())
    text +=
        fmt::format("{}: {}\n", key, value.dump(-1, ' ', false, Json::error_handler_t::replace));
  OutputFile file = OutputFile::draft(std::filesystem::path(row.result.dump_folder) / kDumpConfig);
  file.write(text);
  file.publish();
}

}  // namespace opgauge
