#include "app/formats/jobs_csv.h"

#include <gmock/gmock.h>

namespace flitcube {
namespace {

TEST(JobsCsv, GivesEachJobsTimesAndNodeRanges) {
  const std::vector<LoggedJob> jobs = {{7, 0, 10, 48}, {8, 2.5, 4, 12}, {9, 3, 1, 1}};
  const Geometry network{3, 4, 1};
  EXPECT_THAT(jobs_csv(jobs, replay(jobs, network, "cbfa-cbfr", nullptr), network),
              testing::EndsWith("allocated_resources,moves\n"
                                "7,log,0,48,10,1,0,10,10,0,10,1,0-47,0\n"
                                "8,log,2.5,12,4,1,10,4,14,7.5,11.5,2.875,0-3 16-19 32-35,0\n"
                                "9,log,3,1,1,1,10,1,11,7,8,8,36,0\n"));
}

}  // namespace
}  // namespace flitcube
