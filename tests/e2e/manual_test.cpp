// The manual's examples. A block marked `sh` runs here; one marked `bash` needs a build, a card or
// a cluster.
#include <nlohmann/json.hpp>

#include <cstdlib>
#include <sstream>

#include "e2e/tool.h"

namespace e2e {
namespace {

class Manual : public Tool {
 protected:
  // This writes each block in that language to a numbered file.
  std::string blocks(const std::string& language) const {
    return "language=" + language + R"sh(
        awk -v language=$language '
          /^```/ { name = $0 == "```" language ? "block" ++count "." language : ""; next }
          name { print >name }' "$SOURCE"/README*.md "$SOURCE"/docs/*.md
    )sh";
  }
};

TEST_F(Manual, ItsConfigsPass) {
  const Result result = shell(blocks("yaml") + R"(
      for file in block*.yaml; do
        # No library here has the operators that the manual defines.
        if grep -q 'args:' "$file"; then opgauge list "$file" >/dev/null || exit; continue; fi
        opgauge run "$file" --set rounds=1 --set budget=1ms --out none || exit
      done)");
  EXPECT_EQ(result.status, 0) << result.err;
}

// A slice stands in for a long sweep, and one short round for many. Where times decide a verdict,
// they come from the scripted clock, and it takes two rounds to make an interval.
constexpr const char* kQuickTool = R"sh(
    opgauge() {
      [[ $1 == run ]] || { command opgauge "$@"; return; }
      local more=() rounds=1
      [[ $* =~ conformance|perf && $* != *--shard* ]] && more+=(--shard 1/100)
      [[ $* == *gate* ]] && more+=(--shard 1/10)
      [[ $* =~ gate|example(\.yaml)?\  ]] && rounds=2
      [[ $rounds == 2 && $* != *--backend* ]] && more+=(--backend old.so)
      command opgauge "$@" "${more[@]}" --set rounds=$rounds --set budget=1ms
    }
    export -f opgauge
)sh";

TEST_F(Manual, ItsCommandsWork) {
  for (const char* build : {"old", "new"}) make_scripted_build(build, "other 1000\nnoise 0.1");
  const Result result = shell(blocks("sh") + kQuickTool + R"sh(set -e
      ln -s "$CONFIGS" configs; ln -s "$SOURCE/examples"; ln -s "$LIB/.." build
      cp configs/example-ttk-kernel.csv my_ttk_cases.csv
      for run in last-night tonight; do opgauge run example --out $run; done
      for run in main runs/2027-01-0{1,2}; do opgauge run gate --out $run; done
      for file in block*.sh; do
        if grep -q 'backend torch' "$file" && [[ ! -e $LIB/libaclnn_torch.so ]]; then continue; fi
        bash -ex -o pipefail "$file"
      done)sh");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, AllOf(HasSubstr("new.so against old.so: 2 same"),
                                HasSubstr("PASSED: tonight against last-night")));
  EXPECT_THAT(parse_table(read("pr/compare.csv"))["speed"], ElementsAre("same", "same"));
  EXPECT_TRUE(exists("whole/results.csv"));

  std::istringstream folders(shell("find . -name run.json -printf '%h\\n'").out);
  int timed_runs = 0;
  for (std::string folder; std::getline(folders, folder);) {
    const std::string command = nlohmann::json::parse(read(folder + "/run.json"))["command"].dump();
    // These only check, or show a fault that leaves nothing to time.
    if (testing::Value(command, testing::ContainsRegex("mode.*check|conformance|shrink"))) continue;
    Table table = parse_table(read(folder + "/results.csv"));
    EXPECT_THAT(table["verdict"], testing::Contains("pass")) << command;
    for (size_t row = 0; row < table["verdict"].size(); ++row) {
      if (table["verdict"][row] != "pass") continue;
      EXPECT_GT(std::strtod(table["median_us"][row].c_str(), nullptr), 0)
          << table["case_id"][row] << " in " << command;
    }
    ++timed_runs;
  }
  EXPECT_GT(timed_runs, 10);
}

// The gates only check here, since no verdict of a test may depend on the real clock.
TEST_F(Manual, ItsTutorialGivesTheVerdictsThatItShows) {
  if (is_sanitized()) GTEST_SKIP() << "its library is built without sanitizers";
  const Result result = shell(R"sh(
      blocks() { sed -n "/^\`\`\`$1/,/^\`\`\`\$/{/^\`/!p}" "$SOURCE/docs/tutorial.md"; }
      findings() { grep -E '^(PASSED|FAILED|fail:|  shrinks to:)'; }
      mkdir bin; ln -s "$LIB/../share" "$LIB/../include" "$LIB" .
      printf '#!/bin/bash\n[[ $1 != run || $* == *--mode* ]] || set -- "$@" --mode check\nexec %q "$@"\n' \
          "$(command -v opgauge)" >bin/opgauge
      chmod +x bin/opgauge
      blocks bash | PATH=$PWD/bin:$PATH bash | findings >found
      blocks text | findings >shown; wc -l <shown; diff shown found)sh");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_GT(std::stoi(result.out), 6);
}

TEST_F(Manual, ItsLinksLeadSomewhere) {
  const Result result = shell(R"sh(
      anchors() { sed -n 's/^#\+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'; }
      for page in "$SOURCE"/*.md "$SOURCE"/docs/*.md "$SOURCE"/examples/*/*.md; do
        grep -oP '\]\(\K[^)]+' "$page" | while IFS='#' read -r file anchor; do
          target=${page%/*}/${file:-${page##*/}}
          [[ -e $target ]] && { [[ -z $anchor ]] || anchors "$target" | grep -qx "$anchor"; } ||
            echo "$page: $file#$anchor"
        done
      done)sh");
  EXPECT_EQ(result.out + result.err, "");
}

}  // namespace
}  // namespace e2e
