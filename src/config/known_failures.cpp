#include "config/known_failures.h"

#include <algorithm>
#include <chrono>

#include "base/names.h"
#include "formats/yaml.h"

namespace opgauge {
namespace {

// In this form, dates compare as their texts do.
void require_a_date(const std::string& text) {
  using namespace std::chrono;
  const auto part = [&](size_t start, size_t size) { return std::stoi(text.substr(start, size)); };
  std::string form = text;
  std::ranges::replace_if(form, is_digit, '0');
  if (form == "0000-00-00" && (year(part(0, 4)) / part(5, 2) / part(8, 2)).ok()) return;
  throw ParseError(quote(text) + " is not a date; write year, month and day, as in 2027-03-31");
}

KnownFailure read_known_failure(const Node& node, const std::string& source) {
  static constexpr std::array kEntryFields = {&KnownFailure::case_glob, &KnownFailure::reason,
                                              &KnownFailure::until, &KnownFailure::backend,
                                              &KnownFailure::soc};
  static constexpr EnumNames<size_t, kEntryFields.size()> kKeys{
      "key", {"case", "reason", "until", "backend", "soc"}};
  const Place place{source, node.line};
  if (!node.is_map()) throw InputError(place, "a known failure reads {case: GLOB, reason: TEXT}");
  KnownFailure known{.source = place.text()};
  for (const MapEntry& entry : map_entries(node, source)) {
    if (is_remark(entry.key)) continue;
    parse_at(entry.place, [&] {
      const auto field = kEntryFields.at(kKeys.parse(entry.key));
      // An empty `until` or `backend` would excuse more than was meant.
      if (!entry.value->is_text() || trim(entry.value->text).empty())
        throw ParseError(quote(entry.key) + " takes one value");
      const std::string text(trim(entry.value->text + entry.rest_of_value));
      if (field != &KnownFailure::reason) require_decoded(text, entry.place);
      if (field == &KnownFailure::until) require_a_date(text);
      known.*field = printable(text);
    });
  }
  if (known.case_glob.empty() || known.reason.empty())
    throw InputError(place, "a known failure needs both 'case' and 'reason'");
  return known;
}

std::optional<std::vector<KnownFailure>> read_documents(const std::string& text,
                                                        const std::string& source,
                                                        bool takes_a_bare_list) {
  std::optional<std::vector<KnownFailure>> found;
  const auto add = [&](const Node& list) {
    if (!found) found.emplace();
    if (list.is_blank()) return;
    for (const Node& node : list.as_list()) found->push_back(read_known_failure(node, source));
  };
  for (const Node& document : parse_yaml(text, source)) {
    if (!document.is_map()) {
      if (takes_a_bare_list) add(document);
      continue;
    }
    for (const MapEntry& entry : map_entries(document, source)) {
      if (is_same_name(entry.key, kKnownFailuresKey)) add(*entry.value);
    }
    if (takes_a_bare_list && !found)
      throw InputError({source, document.line}, "the file has no key 'known_failures'");
  }
  return found;
}

}  // namespace

std::optional<std::vector<KnownFailure>> known_failures_in(const std::string& text,
                                                           const std::string& source) {
  return read_documents(text, source, false);
}

std::vector<KnownFailure> load_known_failures(const std::string& path, const Encoding& encoding) {
  constexpr size_t kMostBytes = 16 << 20;
  return read_documents(read_text_file(path, kMostBytes, encoding), source_name(path), true)
      .value_or(std::vector<KnownFailure>());
}

}  // namespace opgauge
