// These tests hold the source to the architecture in docs/development.md.
#include <algorithm>
#include <set>
#include <sstream>

#include "e2e/tool.h"

namespace e2e {
namespace {

using Layers = Tool;

// Ninja knows every file that each object was compiled from, however it was reached.
TEST_F(Layers, TheToolAndTheKernelsShareOnlyThePublicHeaders) {
  const Result result = shell(R"sh(cd "$LIB/.."
      uses() {
        ninja -t deps | awk -v part="^$1/" '/^[^ ]/ { mine = $0 ~ part } mine && /^ / { print $1 }' |
          sort -u | xargs realpath -m --relative-to="$SOURCE"
      }
      uses src | grep '^kernels/' | cut -d/ -f1,2 | sort -u
      uses kernels | grep -E '^(src|kernels)/' | cut -d/ -f1 | sort -u
      ldd bin/opgauge | grep aclnn)sh");
  EXPECT_EQ(result.out, "kernels/include\nkernels\n") << result.err;
}

// Each folder may include the folders in its row, and whatever those may include. So the two wings
// meet only in cli, and the ground knows neither.
const std::map<std::string, std::vector<std::string>>& layer_table() {
  // clang-format off
  static const std::map<std::string, std::vector<std::string>> table = {
      {"base", {}},
      {"formats", {"base"}},
      {"tensor", {"formats"}},
      {"formula", {"tensor"}},
      {"ops", {"formula"}},
      {"model", {"ops"}},

      {"config", {"model"}},
      {"store", {"model"}},
      {"analysis", {"store"}},
      {"report", {"store"}},
      {"python", {"model"}},
      {"run", {"analysis", "config", "python", "report"}},

      {"backend", {"model"}},
      {"golden", {"model"}},
      {"check", {"backend", "golden"}},
      {"timing", {"backend"}},
      {"hardware", {"backend"}},
      {"worker", {"check", "hardware", "timing"}},

      {"cli", {"run", "worker"}}};
  // clang-format on
  return table;
}

bool may_include(const std::string& folder, const std::string& other) {
  return folder == other || std::ranges::any_of(layer_table().at(folder), [&](const auto& below) {
           return may_include(below, other);
         });
}

TEST_F(Layers, EachFolderIncludesOnlyWhatItsRowAllows) {
  const Result result = shell(R"sh(cd "$SOURCE/src"
      grep -rE '^ *# *include *["<]' . | sed -E 's|^\./(([^/]+)/[^:]*):[^"<]*.([^/">]*).*|\1 \2 \3|')sh");
  std::istringstream includes(result.out);
  std::set<std::string> folders;
  for (std::string file, folder, other; includes >> file >> folder >> other;) {
    ASSERT_TRUE(layer_table().contains(folder)) << file << " is in a folder that has no row";
    folders.insert(folder);
    if (other != ".." && !layer_table().contains(other)) continue;
    EXPECT_TRUE(may_include(folder, other)) << file << " includes from " << other;
  }
  EXPECT_EQ(folders.size(), layer_table().size());
}

TEST_F(Layers, EachFolderOfUnitTestsMirrorsAFolderOfTheTool) {
  EXPECT_EQ(shell(R"(comm -13 <(ls "$SOURCE/src") <(ls "$SOURCE/tests") | xargs)").out,
            "e2e fixtures fuzz kernels libraries\n");
}

}  // namespace
}  // namespace e2e
