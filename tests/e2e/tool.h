// The fixture runs the real binary, from a shell, in a folder of the test's own.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace e2e {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// A Table holds CSV by column.
using Table = std::map<std::string, std::vector<std::string>>;
Table parse_table(const std::string& csv);

struct Result {
  int status;
  std::string out;
  std::string err;

  Table table() const { return parse_table(out); }
};

class Tool : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  // `opgauge` is on the PATH. $CONFIGS, $LIB and $TEST_LIB are folders, and $FAULTY is the library
  // whose behaviour PLANTED chooses.
  Result shell(const std::string& script) const;

  // This is `opgauge run ARGUMENTS` in check mode, to CSV, with no folder.
  Result check(const std::string& arguments, const std::string& environment = "") const;
  Result check_planted(const std::string& behaviour, const std::string& arguments,
                       const std::string& environment = "") const;

  // This makes NAME.so, whose times follow a script in the form of tests/libraries/scripted.cpp.
  void make_scripted_build(const std::string& name, const std::string& script) const;

  // These tests are built without sanitizers, so no macro tells whether the product has them.
  bool is_sanitized() const;

  std::string read(const std::string& name) const;
  void write(const std::string& name, const std::string& text) const;
  bool exists(const std::string& name) const { return std::filesystem::exists(folder_ / name); }

 private:
  std::filesystem::path folder_;
};

}  // namespace e2e
