#include "app/io/bzip2_reader.h"

#include <bzlib.h>
#include <gtest/gtest.h>

#include "sw/base/random.h"
#include "tests/support/program.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

std::string random_letters(std::size_t count) {
  Random random(count);
  std::string text(count, 0);
  for (char& letter : text) letter = static_cast<char>('a' + random.below(4));
  return text;
}

std::string bzipped(std::string text) {
  std::string packed(text.size() + 1000, 0);
  unsigned size = packed.size();
  EXPECT_EQ(BZ2_bzBuffToBuffCompress(packed.data(), &size, text.data(), text.size(), 1, 0, 0),
            BZ_OK);
  return packed.substr(0, size);
}

std::string next_text(Bzip2Reader& reader, std::size_t most) {
  std::vector<std::uint8_t> bytes(most);
  bytes.resize(reader.read(bytes));
  return {bytes.begin(), bytes.end()};
}

TEST(Bzip2Reader, GivesEveryByteInReadsOfAnySize) {
  const ScratchFolder folder;
  for (const std::size_t size : {0, 1, 65'535, 65'536, 65'537, 3 * 65'536, 1'500'000}) {
    const std::string text = random_letters(size);
    const std::string packed = bzipped(text);
    Bzip2Reader reader(folder.write("twice", packed + packed));
    Random random(size);
    std::string found;
    for (std::size_t asked = 0; found.size() == asked;) {
      const std::size_t more = random.below(1U << random.below(19));
      asked += more;
      found += next_text(reader, more);
    }
    EXPECT_TRUE(found == text + text) << size;
    EXPECT_EQ(next_text(reader, 1), "");
  }
}

TEST(Bzip2Reader, RefusesAFaultOnlyOnceReadingReachesIt) {
  const ScratchFolder folder;
  const std::string text = random_letters(300'000);
  const std::string path = folder.write("cut", bzipped(text) + bzipped(text).substr(0, 100));
  EXPECT_EQ(Bzip2Reader(path).read({}), 0U);
  Bzip2Reader reader(path);
  EXPECT_TRUE(next_text(reader, text.size()) == text);
  EXPECT_REFUSED(next_text(reader, 1), "truncated");
}

}  // namespace
}  // namespace flitcube
