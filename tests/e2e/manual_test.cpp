// The manual's examples. A block marked `sh` runs here; one marked `bash` needs a build, a card or
// a cluster.
#include "e2e/tool.h"

namespace e2e {
namespace {

class Manual : public Tool {
 protected:
  // Writes each block in that language to a numbered file.
  std::string blocks(const std::string& language) const {
    return "language=" + language + R"sh(
        awk -v language=$language '
          /^```/ { name = $0 == "```" language ? "block" ++count "." language : ""; next }
          name { print >name }' "$SOURCE"/README.md "$SOURCE"/docs/*.md
    )sh";
  }
};

TEST_F(Manual, ItsConfigsPass) {
  const Result result = shell(blocks("yaml") + R"(
      for file in block*.yaml; do
        opgauge run "$file" --set rounds=1 --set budget=1ms --out none || exit
      done)");
  EXPECT_EQ(result.status, 0) << result.err;
}

// Times decide nothing here, and a slice stands in for a long sweep.
constexpr const char* kQuickTool = R"sh(
    opgauge() {
      local more=()
      [[ $1 == run ]] && more+=(--mode check)
      [[ $1 == run && $* =~ acceptance|perf && $* != *--shard* ]] && more+=(--shard 1/100)
      command opgauge "$@" "${more[@]}"
    }
    export -f opgauge
)sh";

TEST_F(Manual, ItsCommandsWork) {
  const Result result = shell(blocks("sh") + kQuickTool + R"sh(set -e
      ln -s "$CONFIGS" configs; ln -s "$LIB/.." build
      cp "$LIB/libaclnn_cpu.so" old.so; cp old.so new.so
      cp configs/example-ttk-kernel.csv my_ttk_cases.csv
      for run in last-night tonight; do opgauge run example --out $run; done
      for file in block*.sh; do
        if grep -q 'backend torch' "$file" && [[ ! -e $LIB/libaclnn_torch.so ]]; then continue; fi
        bash -ex -o pipefail "$file"
      done)sh");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_TRUE(exists("whole/results.csv"));
  EXPECT_TRUE(exists("runs/baseline/run.json"));
}

TEST_F(Manual, ItsLinksLeadSomewhere) {
  const Result result = shell(R"sh(
      anchors() { sed -n 's/^#\+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'; }
      for page in "$SOURCE"/README.md "$SOURCE"/docs/*.md; do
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
