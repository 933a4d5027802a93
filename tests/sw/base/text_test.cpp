#include "sw/base/text.h"

#include <gtest/gtest.h>

#include "tests/support/refusal.h"

namespace flitcube {
namespace {

TEST(Text, ReadsWholeNumbersAsSpreadsheetsWriteThem) {
  for (const char* text : {"1000", " 1000 ", "+1000", "1000.0", "1e3", "1.00E+03", "01000"}) {
    EXPECT_EQ(parse_integer(text, "n", 0, 5000), 1000U) << text;
  }
  EXPECT_EQ(parse_integer("18446744073709551615", "n", 0, ~0ULL), ~0ULL);
}

TEST(Text, RefusesWhatIsNoWholeNumberInRange) {
  for (const char* text :
       {"", "1.5", "-1", "nan", "inf", "1e300", "0x10", "1,000", "5001", "7 8"}) {
    EXPECT_REFUSED(parse_integer(text, "n", 0, 5000), "from 0 to 5000") << text;
  }
}

TEST(Text, DoesNotGuessWhetherAPointGroupsThousands) {
  EXPECT_REFUSED(parse_integer("2.000", "n", 0, 5000), "2 or 2000");
}

TEST(Text, RefusesRealsThatAreOutOfRangeOrNoNumbers) {
  EXPECT_EQ(parse_real("0.25", "rate", 0, 1), 0.25);
  EXPECT_REFUSED(parse_real("nan", "rate", 0, 1), "rate is 'nan'");
  EXPECT_REFUSED(parse_real("0,25", "rate", 0, 1), "no comma");
}

TEST(Text, ReadsSizesWithUnits) {
  EXPECT_EQ(parse_bytes("512", "size", 1 << 30), 512U);
  EXPECT_EQ(parse_bytes("100KB", "size", 1 << 30), 100'000U);
  EXPECT_EQ(parse_bytes("1.5 mib", "size", 1 << 30), 1'572'864U);
  EXPECT_REFUSED(parse_bytes("2GiB", "size", 1 << 30), "the limit is 1,073,741,824");
  EXPECT_REFUSED(parse_bytes("64K", "size", 1 << 30), "100KB");
  EXPECT_REFUSED(parse_bytes("-1KB", "size", 1 << 30), "must be a size");
  EXPECT_REFUSED(parse_bytes("1.5B", "size", 1 << 30), "whole bytes");
}

TEST(Text, SuggestsTheNearestNameOrNone) {
  const std::vector<std::string> keys{"router.vcs", "router.buffer_flits", "link.cycles"};
  EXPECT_EQ(suggestion("router.vsc", keys), "; did you mean router.vcs?");
  EXPECT_EQ(suggestion("buffer_flits", keys), "; did you mean router.buffer_flits?");
  EXPECT_EQ(suggestion("router.buffer", keys), "; did you mean router.buffer_flits?");
  EXPECT_EQ(suggestion("banana", keys), "");
}

TEST(Text, GroupsThousandsWithCommas) { EXPECT_EQ(with_commas(1234567), "1,234,567"); }

}  // namespace
}  // namespace flitcube
