#include "report/causes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <iterator>
#include <sstream>

#include "base/text.h"
#include "report/terminal_table.h"

namespace opgauge {
namespace {

// The size comes from the shape, since a case that crashed has no count of elements.
double size_of_case(const Record& record) {
  double size = 1;
  for (const std::string& length : split(record["shape"], "x"))
    size *= length.empty() || !is_digit(length.front()) ? 1 : std::strtod(length.c_str(), nullptr);
  return size;
}

// A card stands for the failures of one cause, in one operator or in several.
struct FailureCard {
  const Record* smallest;
  int64_t cases;
  std::vector<std::string> ops;
};

std::string describe(const FailureCard& card, bool names_backend, size_t width) {
  constexpr size_t kMostOps = 12;
  const Record& record = *card.smallest;
  std::string text = fmt::format("{}: {}", record["verdict"], record["case_id"]);
  if (names_backend) text += fmt::format(" on {}", record["backend"]);
  if (card.cases > 1) text += fmt::format(", and {} like it", card.cases - 1);
  text += "\n";
  const auto add = [&](std::string_view label, std::string_view value) {
    if (!value.empty()) text += fmt::format("  {}{}\n", label, value);
  };
  add("", record["reason"]);
  if (card.ops.size() > 1)
    add(fmt::format("in {} operators: ", card.ops.size()), join_some(card.ops, kMostOps));
  add("excused: ", record["excuse"]);
  add("shrinks to: ", record["shrunk_case"]);
  add("dump: ", record["dump"]);
  text = wrap_text(text, width);
  add("replay: ", record["replay"]);
  return "\n" + text;
}

FailureCard merged(const std::vector<FailureCard>& cards) {
  FailureCard all{cards.front().smallest, 0, {}};
  for (const FailureCard& card : cards) {
    if (size_of_case(*card.smallest) < size_of_case(*all.smallest)) all.smallest = card.smallest;
    all.cases += card.cases;
    all.ops.push_back(card.ops.front());
  }
  return all;
}

// Numbers, entry points and quoted text tell one case from another, and not one cause. A dtype
// such as "fp16:" is a word.
bool tells_cases_apart(const std::string& word) {
  const auto is_alnum = [](unsigned char c) { return std::isalnum(c) != 0; };
  const bool is_a_word =
      !is_digit(word.front()) && std::all_of(word.begin(), word.end() - 1, is_alnum);
  return word.starts_with("aclnn") || word.starts_with('\'') ||
         (!is_a_word && std::ranges::any_of(word, is_digit));
}

const char* title_of(Verdict verdict) {
  if (verdict == Verdict::kXfail) return "known failures";
  if (verdict == Verdict::kPass) return "notes on passes";
  return verdict == Verdict::kSkipped ? "skipped" : "unchecked";
}

}  // namespace

void FailureGroups::add(const Record& record) {
  if (!record.has_failed()) return;
  const std::string_view reason = record["reason"];
  const Cause cause(record["backend"], record["verdict"], record["excuse"],
                    reason.substr(0, reason.find_first_of(":0123456789")));
  Group& group = by_cause_and_op_[cause].try_emplace(record.text("op"), record, 0).first->second;
  if (size_of_case(record) < size_of_case(group.smallest)) group.smallest = record;
  ++group.cases;
}

std::string FailureGroups::text(bool names_backends, size_t width) const {
  constexpr size_t kMostCards = 8;
  std::vector<std::vector<FailureCard>> causes;
  size_t cards = 0;
  for (const auto& [cause, groups] : by_cause_and_op_) {
    causes.emplace_back();
    for (const auto& [op, group] : groups)
      causes.back().push_back({&group.smallest, group.cases, {op}});
    cards += groups.size();
  }
  std::ranges::stable_sort(causes, {}, [](const std::vector<FailureCard>& cause) {
    const FailureCard all = merged(cause);
    return std::tuple(all.smallest->fails_the_run(), -std::ssize(cause), -all.cases);
  });
  std::string text;
  for (std::vector<FailureCard>& cause : causes) {
    // A cause that hundreds of operators share would push all others off the screen.
    if (cards > kMostCards) {
      cards -= cause.size() - 1;
      cause = {merged(cause)};
    }
    for (const FailureCard& card : cause) text += describe(card, names_backends, width);
  }
  return text;
}

void ReasonCounts::add(const Record& record) {
  const std::string_view reason = record[record.verdict() == Verdict::kXfail ? "excuse" : "reason"];
  if (record.has_failed() || reason.empty()) return;
  // A reason goes from the general to the particular, with a colon between its parts.
  const size_t first_colon = std::min(reason.find(": "), reason.size());
  const size_t end = std::min(reason.find(": ", first_colon + 1), reason.size());
  std::istringstream start{std::string(reason.substr(0, end))};
  const std::vector<std::string> words{std::istream_iterator<std::string>(start), {}};
  std::vector<std::string> pattern = words;
  std::ranges::replace_if(pattern, tells_cases_apart, "*");

  // A user wrote the reason of a known failure, and each difference in it may matter.
  const std::string key =
      record.verdict() == Verdict::kXfail ? std::string(reason) : join(pattern, " ");

  Count& count = by_verdict_and_backend_[{record.verdict(), record.text("backend")}][key];
  if (count.cases == 0) count = {0, record.text("case_id"), words, std::string(reason.substr(end))};
  ++count.cases;
  for (size_t i = 0; i < words.size(); ++i) {
    if (count.words[i] != words[i]) count.words[i] = "*";
  }
  if (count.details != reason.substr(end)) count.details = ": ...";
}

std::string ReasonCounts::text(bool names_backends, size_t width) const {
  constexpr size_t kMostReasons = 10;
  std::string text;
  for (const auto& [whose, by_pattern] : by_verdict_and_backend_) {
    std::vector<const Count*> counts;
    for (const auto& [pattern, count] : by_pattern) counts.push_back(&count);
    std::ranges::stable_sort(counts, std::greater(), &Count::cases);
    std::vector<RowCells> rows;
    int64_t others = 0;
    for (const Count* count : counts) {
      if (rows.size() == kMostReasons) {
        others += count->cases;
        continue;
      }
      const std::string id = count->cases == 1 ? " (" + count->first_case + ")" : "";
      rows.push_back({fmt::format("{:6}", count->cases),
                      fmt::format("{}{}{}", join(count->words, " "), count->details, id)});
    }
    if (others > 0) {
      rows.push_back({fmt::format("{:6}", others),
                      "for " + counted(std::ssize(counts) - std::ssize(rows), "other reason")});
    }
    text += fmt::format("\n{}{}:\n{}", title_of(whose.first),
                        names_backends ? " on " + whose.second : "",
                        terminal_table({{"", true}, {""}}, rows, {width, false}));
  }
  return text;
}

}  // namespace opgauge
