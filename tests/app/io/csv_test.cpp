#include "app/io/csv.h"

#include <gtest/gtest.h>

#include "tests/support/refusal.h"

namespace flitcube {
namespace {

using Rows = std::vector<std::vector<std::string>>;

Rows rows_of(const std::string& text) {
  CsvReader reader(LineReader::from_text("a.csv", text),
                   {{.name = "job", .is_text = true}, {"place"}, {"bytes", false}});
  Rows rows;
  while (reader.next()) {
    rows.push_back(
        {std::string(reader.cell(0)), std::string(reader.cell(1)), std::string(reader.cell(2))});
  }
  return rows;
}

TEST(Csv, ReadsATableHoweverItWasSaved) {
  for (const char* text : {
           "job,place\na,0x\nb,1x\n",
           "\xef\xbb\xbfjob,place\r\na,0x\r\nb,1x",
           "job,place\ra,0x\rb,1x\r",
           "sep=;\nJob; Place;;\na; 0x;;\n;;;\nb;1x;;\n",
           "Job list, Monday\n\nplace\tjob\n0x\ta\n1x\tb\n",
           "\"job\",\"place\",\"bytes\"\n\"a\", \"0x\",\"\"\n\"b\",\"1x\"\n",
           "# job,place\n# the first\na,0x\n#last\nb,1x\n",
           "job,place,Notes\na,0x,\"big, slow\"\nb,1x\n",
           ",job,place\n0,a,0x\n1,b,1x\n",
       }) {
    EXPECT_EQ(rows_of(text), (Rows{{"a", "0x", ""}, {"b", "1x", ""}})) << text;
  }
}

TEST(Csv, TakesHeadingsAsPeopleWriteThem) {
  for (const std::string header : {"Cycles Per Flit,Length (mm)", "cycles-per-flit,LENGTH [mm]",
                                   "CyclesPerFlit,\" length  mm\""}) {
    CsvReader reader(LineReader::from_text("a.csv", header + "\n4,12\n"),
                     {{"length_mm"}, {"cycles_per_flit"}});
    ASSERT_TRUE(reader.next()) << header;
    EXPECT_EQ(reader.cell(0), "12");
    EXPECT_EQ(reader.cell(1), "4");
  }
}

TEST(Csv, ReadsADecimalCommaUnlessItMayGroupThousands) {
  EXPECT_EQ(rows_of("job;place;bytes\n1,5;12,5;1,5 KiB\nb;0,125;1,500\nc;-2,25e1;1,2,3\n"),
            (Rows{{"1,5", "12.5", "1.5 KiB"}, {"b", "0.125", "1,500"}, {"c", "-2.25e1", "1,2,3"}}));
  EXPECT_EQ(rows_of("job,place\na,\"12,5\"\n"), (Rows{{"a", "12.5", ""}}));
}

TEST(Csv, KeepsWhatIsInsideQuotes) {
  EXPECT_EQ(rows_of("job,place\n\"a, \"\"b\"\"\nc\",0x\n\"#2\",1x\n"),
            (Rows{{"a, \"b\"\nc", "0x", ""}, {"#2", "1x", ""}}));
}

TEST(Csv, NamesTheLineAndCauseOfWhatItRefuses) {
  EXPECT_REFUSED(rows_of(""), "a.csv:1: no header line");
  EXPECT_REFUSED(rows_of("title\njob,plcae\n"), "a.csv:2: the column 'place' is missing");
  EXPECT_REFUSED(rows_of("job,place,byts\n"), "did you mean bytes?");
  EXPECT_REFUSED(rows_of("job,place,Job\n"), "appears twice");
  EXPECT_REFUSED(rows_of("job,place\na,0x,7\n"), "a.csv:2: the row has 3 cells");
  EXPECT_REFUSED(rows_of("job,place\n\na\n"), "a.csv:3: the row has no place");
  EXPECT_REFUSED(rows_of("job,place\n\"a,0x\nb,1x\n"), "a.csv:2: a quote is never closed");
  EXPECT_REFUSED(rows_of("job,place\n#1,0x\n"), "a comment or a row");
}

TEST(Csv, UsersTextCannotBecomeAFormula) {
  EXPECT_EQ(csv_text("plain"), "plain");
  EXPECT_EQ(csv_text("a,\"b\""), "\"a,\"\"b\"\"\"");
  for (const std::string text : {"=1+1", "+1", "-1", "@sum", " =1", "\tx"}) {
    EXPECT_EQ(csv_text(text), "\"'" + text + '"');
  }
}

}  // namespace
}  // namespace flitcube
