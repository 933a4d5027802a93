#include <gmock/gmock.h>

#include "app/peers/noxim_table.h"

namespace flitcube {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

NoximTable table_of(const std::string& text) {
  return read_noxim_table(LineReader::from_text("table", text), 16);
}

TEST(NoximTable, MissingColumnsTakeNoximsDefaults) {
  const NoximTable table = table_of("% flows\n0 1\n2 3 1.35e-005\n4 5 0.1 0.9 10 20 50\n");
  EXPECT_TRUE(table.uses_default);
  EXPECT_THAT(table.flows,
              testing::ElementsAre(testing::FieldsAre(0, 1, 0.01, 0.01, 0, kNever, kNever),
                                   testing::FieldsAre(2, 3, 1.35e-5, 1.35e-5, 0, kNever, kNever),
                                   testing::FieldsAre(4, 5, 0.1, 0.9, 10, 20, 50)));
}

TEST(NoximTable, ReadsTheSameHoweverItWasSaved) {
  for (const char* text :
       {"\xef\xbb\xbf 4\t5  0.1 -1 10 % late\r\n", "My table\nsrc,dst,pir\n,,\n4,5,0.1,,10,,\n",
        "\"4\";\"5\";0.1;;10", "4 , 5 , 0.1 , 0.1 , 10", "4 5 0,1 0,1 10",
        "4\t5\t\t0.1\t0.1\t10\t\t"}) {
    EXPECT_THAT(table_of(text).flows,
                testing::ElementsAre(testing::FieldsAre(4, 5, 0.1, 0.1, 10, kNever, kNever)))
        << text;
  }
}

TEST(NoximTable, ValuesEndAtTheFirstWord) {
  for (const char* text :
       {"3 9 0.25 cache to bank 2", "3 9 0.25 bank 2", "3 9 0.25 -2 // hot", "3,9,0.25,,,,,,hot"}) {
    EXPECT_THAT(table_of(text).flows,
                testing::ElementsAre(testing::FieldsAre(3, 9, 0.25, 0.25, 0, kNever, kNever)))
        << text;
  }
}

TEST(NoximTable, APeriodNeedsNoEnd) {
  EXPECT_THAT(table_of("3 9 0.25 -1 30 -1 40").flows,
              testing::ElementsAre(testing::FieldsAre(3, 9, 0.25, 0.25, 30, kNever, 40)));
}

TEST(NoximTable, ABadLineIsNamedAndCrashesNothing) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"7", "table:2: a row is"},
      {"0 16", "table:2: dst"},
      {"-1 2", "table:2: src"},
      {"x y", "table:2: src"},
      {"0 1 n/a 0.5 10", "table:2: pir"},
      {"0 1 1,5", "table:2: pir"},
      {"0 1 1.5", "table:2: pir"},
      {"0 1 0.1 0.1 20 10", "table:2: t_off"},
      {"0 1 0.1 0.1 0 20 10", "table:2: t_period"},
      {"0 1 0.1 0.1 0 20 30 40", "table:2: a row is"},
  };
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { table_of("0 1\n" + bad.first); },
                ThrowsMessage<InputError>(HasSubstr(bad.second)));
  }
  EXPECT_THAT([] { table_of("% nothing\n"); }, ThrowsMessage<InputError>(HasSubstr("no row")));
}

}  // namespace
}  // namespace flitcube
