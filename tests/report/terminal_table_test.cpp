#include "report/terminal_table.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "base/text.h"

namespace opgauge {
namespace {

TEST(TerminalTable, AlignsNumbersRightAndDropsEmptyColumns) {
  EXPECT_EQ(
      terminal_table({{"name"}, {"empty"}, {"us", true}}, {{"a", "", "100"}, {"bcdef", "", "2"}}),
      "name    us\na      100\nbcdef    2\n");
}

TEST(TerminalTable, AChineseCharacterTakesTwoColumnsAndAnAccentNone) {
  EXPECT_EQ(terminal_table({{"name"}, {"us", true}},
                           {{"昇腾卡", "1"}, {"cafe\u0301", "2"}, {"\xFF", "3"}}),
            "name    us\n昇腾卡   1\ncafe\u0301     2\n\xFF        3\n");
  EXPECT_EQ(MB_CUR_MAX, 1) << "the process has its own locale again";
}

TEST(TerminalTable, WrapsHeadingsThenDropsColumnsThenWrapsText) {
  const auto at = [](size_t width) {
    return terminal_table({{"case"}, {"median us", true}, {"noise", true, 1}},
                          {{"sinc/fp32/1024", "2.5", "1%"}}, {width});
  };
  EXPECT_EQ(at(32), "case            median us  noise\nsinc/fp32/1024        2.5     1%\n");
  EXPECT_EQ(
      at(31),
      "case            median  noise\n                    us\nsinc/fp32/1024     2.5     1%\n");
  EXPECT_EQ(at(22), "case            median\n                    us\nsinc/fp32/1024     2.5\n");
  EXPECT_EQ(at(19), "case         median\n                 us\nsinc/fp32/      2.5\n1024\n");
}

RC_GTEST_PROP(TerminalTable, AWrappedCellFitsAndLosesOnlySpaces, ()) {
  const std::vector<std::string> pieces = {"a", "bcdefg", " ", "/", ",", "昇"};
  const std::string text =
      join(*rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces)), "");
  const auto width = *rc::gen::inRange<size_t>(2, 20);
  const std::vector<std::string> lines = wrap_cell(text, width);
  for (const std::string& line : lines) RC_ASSERT(display_width(line) <= width);
  RC_ASSERT(replace_all(join(lines, ""), " ", "") == replace_all(text, " ", ""));
}

TEST(TerminalTable, WrappedProseKeepsEachWordWhole) {
  EXPECT_EQ(wrap_text("  ran it from /a/very/long/path.so today\n\nend", 14),
            "  ran it from\n    /a/very/long/path.so\n    today\n\nend\n");
}

}  // namespace
}  // namespace opgauge
