#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "tests/support/random_config.h"

namespace flitcube {

inline std::string random_subcube(Random& random, unsigned dimensions, unsigned stars) {
  std::vector<char> letters(stars, 'x');
  while (letters.size() < dimensions) letters.push_back(one_of(random, {'0', '1'}));
  random.shuffle(letters);
  return {letters.begin(), letters.end()};
}

// A command, on a 4-cube whose routers and links vary.
inline std::string random_move(Random& random, bool may_be_stepwise) {
  const unsigned stars = random.below(3);
  std::string line = "migrate --from " + random_subcube(random, 4, stars);
  line += " --to " + random_subcube(random, 4, stars);
  line += one_of(random, {"", "", " --strategy single", " --strategy ecube",
                          may_be_stepwise ? " --strategy stepwise" : ""});
  line += one_of(random, {"", "", " --reliable", " --pace 0.5", " --fail-link 0-1@2000"});
  line += one_of(
      random, {"", " --set router.vcs=4", " --set router.flit_bytes=3", " --set router.ports=one",
               " --set router.switching=circuit", " --set router.switching=cut-through"});
  return line;
}

}  // namespace flitcube
