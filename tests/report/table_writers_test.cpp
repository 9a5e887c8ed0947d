#include "report/table_writers.h"

#include <gmock/gmock.h>

#include "report/html/page.h"

namespace opgauge {
namespace {

std::vector<TableColumn> name_and_time() { return {{"name"}, {"us", true}}; }

std::string written_by(DataWriter writer, const std::vector<RowCells>& rows) {
  std::string text = writer.opening();
  for (const RowCells& cells : rows) text += writer.row(cells);
  return text + writer.closing();
}

TEST(TableWriters, CsvQuotesCellsAndDefusesFormulas) {
  EXPECT_EQ(written_by({Format::kCsv, name_and_time()}, {{"a,b", "-1"}, {"=A1", ""}}),
            "name,us\n\"a,b\",-1\n'=A1,\n");
}

TEST(TableWriters, JsonHasNumbersNullsAndInfinity) {
  const std::vector<RowCells> rows = {{"1", "1e+06"}, {"", "inf"}};
  EXPECT_EQ(written_by({Format::kJson, name_and_time()}, rows),
            "[\n{\"name\": \"1\", \"us\": 1e+06},\n{\"name\": null, \"us\": \"inf\"}\n]\n");
  EXPECT_EQ(written_by({Format::kJson, name_and_time(), DataWriter::JsonStyle::kCompact}, rows),
            "[\n{\"name\":\"1\",\"us\":1000000.0},\n{\"name\":null,\"us\":\"inf\"}\n]\n");
  EXPECT_EQ(written_by({Format::kJson, name_and_time()}, {}), "[\n]\n");
}

TEST(TableWriters, MarkdownTurnsMarkupIntoCode) {
  EXPECT_EQ(markdown_table(name_and_time(), {{"ask @me a|b", "1.5"}}),
            "| name | us |\n|---|--:|\n| ask `@me` `a\\|b` | 1.5 |\n");
}

TEST(TableWriters, APageAbbreviatesRepeatsAndCannotBeEndedByACell) {
  PageWriter page;
  EXPECT_THAT(PageWriter::opening("t", name_and_time()),
              testing::HasSubstr(R"({"name":"us","isNumber":true})"));
  EXPECT_EQ(page.row({"a", "1"}), "[\"a\",\"1\"]\n");
  EXPECT_EQ(page.row({"</script>", "1"}), "[\"\\u003c/script>\",0]\n");
}

}  // namespace
}  // namespace opgauge
