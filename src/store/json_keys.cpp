#include "store/json_keys.h"

#include "base/text.h"

namespace opgauge {
namespace {

Json parse_shallow_json(const std::string& text, const std::string& file) {
  // Copying and printing JSON are recursive, so deep nesting would overflow the stack.
  constexpr int kDeepest = 64;
  const auto limit_depth = [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth <= kDeepest) return true;
    throw ForeignManifest("this is not opgauge's " + file + ": it nests too deeply");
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

Json parse_stored(const std::string& text, const std::string& file, int newest_format) {
  Json json = parse_shallow_json(text, file);
  if (!json.contains("format_version") || !json["format_version"].is_number())
    throw ForeignManifest("this is not opgauge's " + file + ": it has no format_version");
  if (json["format_version"] > newest_format) {
    throw ForeignManifest(fmt::format(
        "the run has format version {}, and this opgauge reads up to {}; use a newer one",
        json["format_version"].dump(), newest_format));
  }
  return json;
}

}  // namespace opgauge
