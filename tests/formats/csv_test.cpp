#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <string>
#include <vector>

#include "base/errors.h"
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

TEST(Csv, AQuotationMarkOutOfPlaceNamesItsLine) {
  const auto error_of = [](const char* text) -> std::string {
    try {
      parse_csv(text, ',', "f");
    } catch (const InputError& error) {
      return error.what();
    }
    return "none";
  };
  EXPECT_EQ(error_of("a,b\n \"x\" ,\t\"\"\"\"\n"), "none");
  EXPECT_EQ(error_of("a,b\n1,5\"\n"), "f:2: a quotation mark stands inside a cell");
  EXPECT_EQ(error_of("a,b\n\"1\n2\"x,3\n"), "f:3: a quotation mark stands inside a cell");
  EXPECT_EQ(error_of("a,b\n1,\"2\n3,4\n"), "f:2: a quoted cell is never closed");
}

RC_GTEST_PROP(Csv, CellsSurviveWriting, ()) {
  const auto text = rc::gen::container<std::string>(rc::gen::elementOf(std::string("a,\"\n;' #")));
  auto cells = *rc::gen::nonEmpty(rc::gen::container<std::vector<std::string>>(text));
  for (std::string& cell : cells) cell.insert(0, 1, '<').push_back('>');
  RC_ASSERT(parse_csv("heading\n" + format_csv(cells), ',', "f").at(1).cells == cells);
}

}  // namespace
}  // namespace opgauge
