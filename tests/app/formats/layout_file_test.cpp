#include "app/formats/layout_file.h"

#include <gmock/gmock.h>

namespace flitcube {
namespace {

using testing::AllOf;
using testing::HasSubstr;

LayoutFile file_of(const std::string& text) {
  return LayoutFile(LineReader::from_text("jobs.csv", text));
}

// "name partition bytes; ...", or the message.
std::string read_layout(const std::string& text, const Geometry& geometry = {1, 4, 1}) {
  try {
    std::string jobs;
    for (const Job& job : file_of(text).layout(geometry, 64)) {
      jobs += job.name + " " + to_string(geometry, job.partition) + " " +
              std::to_string(job.bytes) + ";";
    }
    return jobs;
  } catch (const InputError& error) {
    return error.what();
  }
}

TEST(LayoutFile, TakesImageSizesWithUnitsOrElseTheDefault) {
  EXPECT_EQ(read_layout("job,partition,bytes\na,1x0X,2KiB\nb,0001,\nc,0010,0\n"),
            "a 1*0* 2048;b 0001 64;c 0010 0;");
  EXPECT_EQ(read_layout("job,partition\n"), "");
  EXPECT_EQ(read_layout("job,partition\na,0-1:1**\n", {4, 3, 1}), "a 0-1:1** 64;");
}

TEST(LayoutFile, ReadsTheSameAfterASpreadsheetSavedIt) {
  EXPECT_EQ(
      read_layout("\xEF\xBB\xBFPartition;Job\r\n0;a\r\n;\r\n101;b\r\n\"001*\";c\r\n1000;d\r\n"),
      "a 0000 64;b 0101 64;c 001* 64;d 1000 64;");
}

TEST(LayoutFile, PadsNothingInAFileThatKeptItsZeros) {
  EXPECT_THAT(read_layout("job,partition\na,101\nb,0001\n"),
              AllOf(HasSubstr("jobs.csv:2: "), HasSubstr("3 bits, not 4"), HasSubstr("line 3")));
  EXPECT_THAT(read_layout("job,partition\na,011\n"), HasSubstr("4 bits, not 3"));
  EXPECT_THAT(read_layout("job,partition\na,1*1\n"), HasSubstr("4 bits, not 3"));
}

TEST(LayoutFile, NamesScientificNotation) {
  for (const std::string cell : {"1.01E+11", "\"1,01E+11\"", "1e+03"}) {
    EXPECT_THAT(read_layout("job,partition\na," + cell + "\n"),
                AllOf(HasSubstr("jobs.csv:2: "), HasSubstr("scientific notation")));
  }
}

TEST(LayoutFile, NamesBothJobsOfAnOverlapAndTheirLines) {
  EXPECT_THAT(read_layout("job,partition\nfirst,00**\nfar,1111\n\nsecond,*011\n"),
              AllOf(HasSubstr("jobs.csv:5: "), HasSubstr("first"), HasSubstr("second"),
                    HasSubstr("line 2"), HasSubstr("node 3")));
}

TEST(LayoutFile, NamesADoubledJobAndItsLines) {
  EXPECT_THAT(read_layout("job,partition\na,0000\na,0001\n"),
              AllOf(HasSubstr("jobs.csv:3: "), HasSubstr("twice"), HasSubstr("line 2")));
}

TEST(LayoutFile, NamesTheLineOfABadCell) {
  for (const std::string& row : std::vector<std::string>{"a,0021,1", "a,0001,lots", "a,0001,2GiB",
                                                         std::string(300, 'a') + ",0001,1"}) {
    EXPECT_THAT(read_layout("job,partition,bytes\n" + row + "\n"), HasSubstr("jobs.csv:2: "));
  }
}

TEST(LayoutFile, ImpliesACubeOnlyWhereNoZeroCanBeMissing) {
  EXPECT_EQ(file_of("job,partition\na,1\nb,10**\n").implied_topology(), "cube:4");
  EXPECT_EQ(file_of("job,partition\na,010\n").implied_topology(), "cube:3");
  EXPECT_EQ(file_of("job,partition\na,110\n").implied_topology(), "");
  EXPECT_EQ(file_of("job,partition\na,0:01*\n").implied_topology(), "");
}

}  // namespace
}  // namespace flitcube
