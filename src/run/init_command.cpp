#include <filesystem>

#include "base/files.h"
#include "base/log.h"
#include "base/output_file.h"
#include "base/text.h"
#include "run/commands.h"

namespace opgauge {

void write_first_config(const InitSource& source, const std::optional<std::string>& out,
                        bool overwrites) {
  if (!out || *out == "-") return OutputFile::standard_output().write(first_config(source));
  std::error_code ignored;
  // Publishing renames a draft, which would put a file in the place of a device or a pipe.
  if (is_present(*out) && !std::filesystem::is_regular_file(*out, ignored))
    throw InputError({"--out"}, quote(*out) + " is not a file");
  if (std::filesystem::exists(std::filesystem::symlink_status(*out, ignored)) && !overwrites)
    throw InputError({"--out"}, quote(*out) + " exists; give --force to overwrite it");
  const std::string text = first_config(source);
  OutputFile file = OutputFile::draft(real_path(*out));
  file.write(text);
  file.publish();
  log_info("wrote " + printable(*out) + "; check each line that says \"guessed\"");
}

}  // namespace opgauge
