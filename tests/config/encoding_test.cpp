#include "formats/encoding.h"

#include <rapidcheck/gtest.h>

#include "config/plan_of.h"

namespace opgauge {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Encoding, IsTheMarksOrElseTheNamedOne) {
  using namespace std::string_literals;
  const Encoding gbk("gbk");
  EXPECT_EQ(gbk.decode("\xB2\xE2\xCA\xD4"), "测试");
  EXPECT_EQ(Encoding("windows-1252").decode("M\xFCller"), "Müller");
  EXPECT_EQ(Encoding("windows-1258").decode("ba"), "ba") << "iconv holds the last letter back";
  for (const std::string& marked : {"\uFEFFé"s, "\xFF\xFE\xE9\0"s, "\xFE\xFF\0\xE9"s,
                                    "\xFF\xFE\0\0\xE9\0\0\0"s, "\0\0\xFE\xFF\0\0\0\xE9"s}) {
    EXPECT_EQ(gbk.decode(marked), "\uFEFFé");
  }
  EXPECT_EQ(Encoding().decode("\xFF\xFE\0\xD8x\0y"s), "\uFEFF\uFFFDx\uFFFD");
  for (const char* name : {"", "gkb", "gbk//IGNORE"}) EXPECT_THROW(Encoding{name}, ParseError);
}

TEST(Encoding, ALongTextIsWhole) {
  EXPECT_EQ(Encoding("windows-1252").decode(std::string(100'000, '\x80')).size(), 300'000);
}

RC_GTEST_PROP(Encoding, BytesInARemarkChangeNothing, ()) {
  const auto note =
      *rc::gen::container<std::string>(rc::gen::cast<char>(rc::gen::inRange(0xC3, 0x100)));
  const std::vector<std::string> expected = {"sinc/fp16/8"};
  RC_ASSERT(ids_of("A " + note + "\nop|shape|note|dtype\nsinc|8|" + note + "|fp16", "a.csv") ==
            expected);
  RC_ASSERT(ids_of("# " + note + "\nop: sinc\nnote: " + note + "\nshape: 8\ndtype: fp16") ==
            expected);
}

TEST(Encoding, ANoteSwallowsNoDelimiter) {
  const std::string text = "op|shape|note|dtype\nsinc|8|caf\xE9|fp16\n";
  EXPECT_THAT(ids_of(text, "a.csv"), ElementsAre("sinc/fp16/8"));
  EXPECT_THAT(ids_of(text, "a.csv", {}, Encoding("windows-1252")), ElementsAre("sinc/fp16/8"));
}

TEST(Encoding, BytesThatMatterAreAnErrorUntilTheirEncodingIsNamed) {
  const std::string ttk = "testcase_name,op_name,input_shapes,input_dtypes,output_dtypes,remark";
  const std::string ttk_row = ",sinc,[8],fp16,fp16,\xB2\xE2";
  const std::string atk =
      R"(","aclnn_name":"Sinc","inputs":[{"type":"tensor","dtype":"fp16","shape":[8],"range_values":1}]}])";
  // In GBK these are a multiplication sign, a character that ends in a bar, and a wide space.
  const std::vector<std::array<std::string, 3>> files = {
      {"a.csv", "op,shape,dtype\nsinc,4\241\3012,fp16", ":2: '4??2'"},
      {"a.csv", "op|shape|note|dtype|out.dtype\nsinc|8|\x96||fp16|", ":2: '?'"},
      {"a.csv", "op,shape,dtype\xA1\xA1\nsinc,8,fp16", ":1: 'dtype"},
      {"a.yaml", "op: sinc\ndtype: fp16\nshapes:\n- 4\241\3012", ":4: '4"},
      {"a.csv", ttk + "\n\xB2\xE2" + ttk_row, ":2: '"},
      {"a.csv", ttk + ",input_data_ranges\xA1\xA1\na" + ttk_row, ":1: 'input_data_ranges"},
      {"a.json", "[\n{\"id\":\"\xB2\xE2" + atk, ":2: '"}};
  for (const auto& [name, text, place] : files) {
    EXPECT_THAT(error_of(text, name), AllOf(HasSubstr(place), HasSubstr("--encoding gbk")));
    EXPECT_THAT(ids_of(text, name, {}, Encoding("gbk")), ElementsAre(HasSubstr("sinc/fp16/")));
  }
  EXPECT_EQ(error_of(ttk + "\na" + ttk_row, "a.csv"), "no error");
  EXPECT_EQ(error_of("[{\"note\":\"\xB2\xE2" + atk, "a.json"), "no error");
}

}  // namespace
}  // namespace opgauge
