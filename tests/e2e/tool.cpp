#include "e2e/tool.h"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "base/text.h"
#include "formats/csv_rows.h"

namespace e2e {

Table parse_table(const std::string& csv) {
  std::vector<opgauge::CsvRow> rows = opgauge::parse_csv(csv, ',', "the output");
  Table table;
  for (size_t row = 1; row < rows.size(); ++row) {
    const std::vector<std::string>& header = rows.front().cells;
    EXPECT_LE(rows[row].cells.size(), header.size());
    rows[row].cells.resize(header.size());
    for (size_t i = 0; i < header.size(); ++i) table[header[i]].push_back(rows[row].cells[i]);
  }
  return table;
}

void Tool::SetUp() {
  std::string name = testing::TempDir() + "opgauge-test-XXXXXX";
  ASSERT_NE(mkdtemp(name.data()), nullptr);
  folder_ = name;
}

void Tool::TearDown() { std::filesystem::remove_all(folder_); }

// PyTorch's threads wait by spinning, and would crawl while other tests share the cores.
Result Tool::shell(const std::string& script) const {
  const std::string preamble = R"(cd "$1"; ulimit -c 0; unset COLUMNS
      export PATH=$2/bin:$PATH LIB=$2/lib TEST_LIB=$2/tests/lib SOURCE=$3 CONFIGS=$3/configs
      export FAULTY=$TEST_LIB/libplanted.so OMP_WAIT_POLICY=passive
      exec </dev/null >.out 2>.err
  )";
  // NOLINTNEXTLINE(bugprone-command-processor): these tests are about use from a shell.
  const int status = std::system(opgauge::shell_command({"bash", "-c", preamble + script + "\nexit",
                                                         "test", folder_, BUILD_DIR, SOURCE_DIR})
                                     .c_str());
  return {WEXITSTATUS(status), read(".out"), read(".err")};
}

Result Tool::check(const std::string& arguments, const std::string& environment) const {
  return shell(environment + " opgauge run --mode check --format csv --out none " + arguments);
}

Result Tool::check_planted(const std::string& behaviour, const std::string& arguments,
                           const std::string& environment) const {
  return check("--backend \"$FAULTY\" " + arguments, environment + " PLANTED=" + behaviour);
}

void Tool::make_scripted_build(const std::string& name, const std::string& script) const {
  const std::filesystem::path library = folder_ / (name + ".so");
  std::filesystem::remove(library);
  std::filesystem::copy_file(BUILD_DIR "/tests/lib/libscripted.so", library);
  std::ofstream(library, std::ios::app) << '\0' << script;
}

bool Tool::is_sanitized() const {
  return shell("ldd \"$LIB/libaclnn_cpu.so\" | grep libasan").status == 0;
}

std::string Tool::read(const std::string& name) const {
  std::ostringstream text;
  text << std::ifstream(folder_ / name).rdbuf();
  return text.str();
}

void Tool::write(const std::string& name, const std::string& text) const {
  std::ofstream(folder_ / name) << text;
}

}  // namespace e2e
