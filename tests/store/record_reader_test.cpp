#include "store/record_reader.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <fmt/format.h>

#include <cmath>

#include "base/errors.h"
#include "base/text.h"
#include "store/saved_number.h"

namespace opgauge {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using enum DecimalMark;

std::vector<Record> parse(const std::string& csv) {
  return parse_records(csv, "r.csv", CutRow::kRefuse);
}

TEST(SavedNumber, IsSpeltAsTheToolSpellsIt) {
  const std::vector<std::tuple<const char*, DecimalMark, const char*>> numbers = {
      {"1.00E-08", kPoint, "1e-08"},
      {"1,00E-08", kComma, "1e-08"},
      {"0,25", kUnknown, "0.25"},
      {"12.0", kPoint, "12"},
      {"1,048,576", kPoint, "1048576"},
      {"1.048.576", kComma, "1048576"},
      {"1.234,5", kComma, "1234.5"},
      {"1,234.5", kPoint, "1234.5"},
      {"1,024", kPoint, "1024"},
      {"1,024", kComma, "1.024"},
      {"1.024", kUnknown, "1.024"},
      {"Inf", kPoint, "inf"},
      {"9223372036854775807", kPoint, "9223372036854775807"}};
  for (const auto& [text, mark, expected] : numbers) {
    EXPECT_EQ(normalise_number(text, mark), expected) << text;
  }
}

TEST(SavedNumber, IsNeverGuessed) {
  EXPECT_THAT([] { normalise_number("1,024", kUnknown); },
              ThrowsMessage<ParseError>(HasSubstr("may be 1024 or 1.024")));
  EXPECT_THROW(normalise_number("1.024", kComma), ParseError);
  for (const char* text : {"n/a", "1.2.3", "1,2,3", "12 us", "0x10", "-", "+", "1e999"}) {
    EXPECT_THROW(normalise_number(text, kPoint), ParseError) << text;
  }
}

RC_GTEST_PROP(SavedNumber, WhatTheToolWroteIsUnchanged, (double value, int8_t exponent)) {
  const std::string text = fmt::format("{:.6g}", std::ldexp(value, exponent));
  RC_ASSERT(normalise_number(text, kPoint) == text);
}

TEST(RecordReader, BindsColumnsByName) {
  const std::vector<Record> records = parse(
      "Nightly \"run\";;\n\nNotes;Verdict;case_id;median_us;rounds_us;backend;reason;;\n"
      "mine;PASS;sinc/fp32/8;1,5;1.25 1.75;'=a;=b;;\n;;;;\n");
  ASSERT_EQ(records.size(), 1);
  EXPECT_EQ(records[0]["case_id"], "sinc/fp32/8");
  EXPECT_EQ(records[0]["verdict"], "pass");
  EXPECT_EQ(records[0]["median_us"], "1.5");
  EXPECT_EQ(records[0]["rounds_us"], "1.25 1.75");
  EXPECT_EQ(records[0]["backend"], "=a");
  EXPECT_EQ(records[0]["reason"], "=b");
  EXPECT_EQ(records[0]["digest"], "");
}

TEST(RecordReader, NamesThePlaceAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> files = {
      {"", "r.csv: the file is empty"},
      {"name,time\na,1\n", "r.csv: these are not opgauge's results"},
      {"b,fail\ncase_id,verdict\na,pass\n", "r.csv:1: this row stands above the header"},
      {"case_id,verdict,host\na,pass,M\xFCller\n", "r.csv:2: 'M?ller' has bytes that cannot be"},
      {"case_id,op\na,b\n", "r.csv:1: these are not the results of a run"},
      {"case_id,verdict,verdict\n", "r.csv:1: the column 'verdict' is there twice"},
      {"case_id,verdict\na,good\n", "r.csv:2: unknown verdict 'good'"},
      {"case_id,verdict\n,pass\n", "r.csv:2: this row has no case_id"},
      {"case_id,verdict,gbps\na,pass,1,5\n", "r.csv:2: this row has 4 cells"},
      {"title\ncase_id,verdict,gbps\na,pass,#N/A\n", "r.csv:3: gbps: '#N/A' is not a number"},
      {"case_id,verdict,rounds_us\na,pass,1 x\n", "r.csv:2: rounds_us: 'x' is not a number"},
      {"case_id,verdict,median_us\na,pass,NaN\n", "r.csv:2: median_us: 'nan' is not a time"},
      {"case_id;verdict;median_us;rounds_us\na;pass;189.225;1.8675 1.917\n",
       "thousands separators"}};
  for (const auto& file : files) {
    EXPECT_THAT([&] { parse(file.first); }, ThrowsMessage<InputError>(HasSubstr(file.second)));
  }
}

TEST(RecordReader, LosesNoRowToItsFirstCell) {
  const std::vector<Record> records =
      parse("note,case_id,verdict\n#1,a,fail\n# a comment\n# 2,b,pass\n");
  ASSERT_EQ(records.size(), 2);
  EXPECT_EQ(records[0]["verdict"], "fail");
}

TEST(RecordReader, AFailureMayHaveAnImpossibleTime) {
  EXPECT_EQ(parse("case_id,verdict,median_us\na,fail,-1\n").at(0).number("median_us"), -1);
}

constexpr const char* kFirstRow =
    "case_id,op,verdict,reason,replay\na,Sinc,pass,,run --case a --tolerance strict --mode check\n";

TEST(RecordReader, SeesACutInTheLastRow) {
  const std::string last = "b,Sinc,fail,\"x, y\",run --case b --tolerance strict --mode check";
  for (size_t kept = 1; kept < last.size(); ++kept) {
    const std::string csv = kFirstRow + last.substr(0, kept);
    // Another row may end there.
    if (trim(csv).ends_with("strict")) continue;
    EXPECT_THAT([&] { parse(csv); },
                ThrowsMessage<InputError>(HasSubstr("r.csv:3: the file is truncated")))
        << csv;
    EXPECT_EQ(parse_records(csv, "r.csv", CutRow::kDrop).size(), 1);
  }
}

TEST(RecordReader, AWholeFileNeedsNoLastLineEnd) {
  for (const char* last :
       {"b,Sinc,fail,,run --case b --tolerance strict --mode check",
        "b,Sinc,pass,,run --case b --tolerance strict",
        "b,Sinc,pass,,run --case b --tolerance 'ulp(2)' --timeout 3", "b,,skipped,why,",
        "b,Sinc,pass,,\"run --case b --tolerance torch\"", "b,,fail,\"two\nlines\","}) {
    for (const CutRow cut_row : {CutRow::kRefuse, CutRow::kDrop}) {
      EXPECT_EQ(parse_records(std::string(kFirstRow) + last, "r.csv", cut_row).size(), 2) << last;
    }
  }
  EXPECT_EQ(parse("case_id,verdict,mine\na,pass,x\nb,pass").size(), 2);
}

TEST(Records, AStoredReasonNamesItsKindOfFailureEvenIfThatKindIsUnknown) {
  const auto stored_name = [](const std::string& reason) {
    return parse_records("case_id,verdict,reason\na,fail," + reason + "\n", "f", CutRow::kRefuse)
        .at(0)
        .failure_name();
  };
  for (auto kind = FailureKind{}; kind < FailureKind::kWorkerLost;
       kind = FailureKind(int(kind) + 1)) {
    EXPECT_EQ(stored_name(failed_with({kind, "guard: leak"}).reason), kFailureNames[kind]);
  }
  EXPECT_NE(stored_name("alpha: x"), stored_name("beta: x"));
}

}  // namespace
}  // namespace opgauge
