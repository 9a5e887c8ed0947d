#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <string>
#include <vector>

#include "base/text.h"
#include "formats/csv_rows.h"

namespace opgauge {
namespace {

using testing::ElementsAre;

TEST(Csv, RowsKnowTheirLines) {
  const auto rows = parse_csv("# note\na;\"b\nc\";;\n;;\n\n d ;e", ';', "f");
  ASSERT_EQ(rows.size(), 2);
  EXPECT_THAT(rows[0].cells, ElementsAre("a", "b\nc"));
  EXPECT_THAT(rows[1].cells, ElementsAre("d", "e"));
  EXPECT_EQ(rows[0].line, 2);
  EXPECT_EQ(rows[1].line, 6);
}

RC_GTEST_PROP(Csv, CellsSurviveWriting, ()) {
  const auto text = rc::gen::container<std::string>(rc::gen::elementOf(std::string("a,\"\n;' #")));
  auto cells = *rc::gen::nonEmpty(rc::gen::container<std::vector<std::string>>(text));
  for (std::string& cell : cells) cell.insert(0, 1, '<').push_back('>');
  RC_ASSERT(parse_csv("heading\n" + format_csv(cells), ',', "f").at(1).cells == cells);
}

}  // namespace
}  // namespace opgauge
