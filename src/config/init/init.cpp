#include "config/init/init.h"

#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "base/log.h"
#include "base/text.h"
#include "config/init/outline_yaml.h"
#include "config/init/package.h"
#include "config/plan.h"

namespace opgauge {
namespace {

constexpr size_t kMaxInitBytes = 16 << 20;

// Op-info has no entry of its own for an in-place form, and may have none for a later version.
std::vector<std::string> names_in_op_info(const std::string& name) {
  constexpr std::string_view kInPlace = "Inplace";
  std::vector<std::string> names = {name};
  if (name.starts_with(kInPlace)) names.push_back(name.substr(kInPlace.size()));
  const std::string last = names.back();
  const size_t v = last.find_last_not_of("0123456789");
  if (v != std::string::npos && v + 1 < last.size() && last[v] == 'V')
    names.push_back(last.substr(0, v));
  std::erase(names, "");
  return names;
}

class ConfigMaker {
 public:
  explicit ConfigMaker(const InitSource& source) : source_(source) {}

  std::string make() && {
    std::error_code ignored;
    is_package_ = std::filesystem::is_directory(source_.path, ignored);
    // A mistake in this file concerns every operator.
    if (source_.op_info) op_info_file(*source_.op_info);
    for (const std::string& path :
         is_package_ ? headers_in_package(source_.path) : std::vector{source_.path}) {
      or_leave_out(source_name(path), [&] { add_header(path); });
    }
    if (!written_.empty()) return config_text(parts_);
    throw InputError({source_name(source_.path)},
                     parts_.empty() ? "found no declaration of aclnnNAMEGetWorkspaceSize"
                                    : "none of its operators can be written");
  }

 private:
  template <class Work>
  void or_leave_out(const std::string& what, Work work) {
    try {
      work();
    } catch (const InputError& error) {
      if (!is_package_) throw;
      leave_out(what, error.what());
    }
  }

  void leave_out(const std::string& what, const std::string& cause) {
    const std::string message = fmt::format("{} is left out: {}", printable(what), cause);
    log_warning(message);
    parts_.push_back(left_out_part(message));
  }

  std::string text_of(const std::string& path) const {
    return read_text_file(path, kMaxInitBytes, source_.encoding);
  }

  const OpInfoFile& op_info_file(const std::string& path) {
    if (!op_info_files_.contains(path))
      op_info_files_.try_emplace(path, text_of(path), source_name(path));
    return op_info_files_.at(path);
  }

  std::optional<OpInfo> find_op_info(const HeaderEntry& entry,
                                     const std::vector<std::string>& paths) {
    for (const std::string& name : names_in_op_info(entry.name)) {
      for (const std::string& path : paths) {
        if (std::optional<OpInfo> info = op_info_file(path).find(name)) return info;
      }
    }
    if (!paths.empty())
      log_warning(
          fmt::format("the op-info lacks {}, so its dtypes are guessed", quote(entry.name)));
    return std::nullopt;
  }

  void add_header(const std::string& path) {
    const std::vector<std::string> op_infos =
        source_.op_info ? std::vector{*source_.op_info} : op_info_files_for(path);
    for (const HeaderEntry& entry : read_header(text_of(path), source_name(path)))
      or_leave_out(entry.symbol(), [&] { add(entry, op_infos); });
  }

  void add(const HeaderEntry& entry, const std::vector<std::string>& op_infos) {
    if (const auto earlier = written_.find(entry.name); earlier != written_.end()) {
      // C allows a declaration to be repeated, and only a different one is news.
      if (!std::ranges::equal(entry.parameters, earlier->second.parameters, {}, &CParameter::kind,
                              &CParameter::kind)) {
        leave_out("another " + entry.symbol(),
                  entry.place.text() + ": the first is at " + earlier->second.place.text());
      }
      return;
    }
    const std::optional<OpInfo> info = find_op_info(entry, op_infos);
    Outline outline = outline_of(entry, info, shipped_);
    if (info && op_infos.size() > 1) {
      const std::filesystem::path file(*info->place.source);
      outline.notes.push_back(
          fmt::format("The package has several SoCs, and this is {}. --op-info chooses another.",
                      file.parent_path().filename().string()));
    }
    ConfigPart part = config_part(outline);
    require_loadable(entry, part);
    parts_.push_back(std::move(part));
    written_.emplace(entry.name, entry);
  }

  // The readers of configs have the last word, so their limits need no copy here.
  void require_loadable(const HeaderEntry& entry, const ConfigPart& part) {
    ConfigFile file{"init.yaml", config_text({part})};
    try {
      file.declared = loaded_.load(file.text, file.path);
      make_plan({.files = {file}}, loaded_);
    } catch (const InputError& error) {
      // The user never sees that file, so its place would mislead.
      const std::string_view message = error.what();
      throw InputError(entry.place, fmt::format("{} cannot be defined: {}", entry.symbol(),
                                                message.substr(message.find(": ") + 2)));
    }
  }

  const InitSource& source_;
  bool is_package_ = false;
  Catalogue shipped_ = Catalogue::shipped();
  // This also has what is written so far.
  Catalogue loaded_ = Catalogue::shipped();
  std::map<std::string, OpInfoFile> op_info_files_;
  std::map<std::string, HeaderEntry> written_;
  std::vector<ConfigPart> parts_;
};

}  // namespace

std::string first_config(const InitSource& source) { return ConfigMaker(source).make(); }

}  // namespace opgauge
