#include <gmock/gmock.h>

#include <cstdlib>

#include "tests/support/program.h"

namespace flitcube {
namespace {

using testing::HasSubstr;

// Stand-ins for Slurm's programs, for what a one-node Slurm cannot show.
class OtherSite : public testing::Test {
 protected:
  OtherSite() {
    folder_.write("s.toml", "command = 'topology'\ntopology = 'cube:2'\nseed = {from = 1, to = 7}");
    install("scontrol", "exit 1");
    refuse_with("QOSMaxSubmitJobPerUserLimit");
    // Takes three tasks at most. They run when the queue is first looked at.
    install("sbatch", R"sh(
for word; do case $word in --array=*) last=${word#*0-};; --wrap=*) script=${word#*=};; esac; done
echo "$((last + 1))" >> "$HERE/sizes"
[ "$last" -lt 3 ] || { cat "$HERE/refusal" >&2; exit 1; }
for task in $(seq 0 "$last"); do echo "(SLURM_ARRAY_TASK_ID=$task; $script)"; done > "$HERE/queue"
echo "Welcome to the cluster"; echo "812;west")sh");
    install("squeue", R"sh(
echo "$* ${SQUEUE_STATES-}" > "$HERE/asked"
[ -e "$HERE/queue" ] || { echo "slurm_load_jobs error: Invalid job id specified" >&2; exit 1; }
echo "CLUSTER: west"; echo 812_0; sh "$HERE/queue"; rm "$HERE/queue")sh");
  }

  void install(const std::string& name, const std::string& script) const {
    std::filesystem::permissions(folder_.write("bin/" + name, "#!/bin/sh\n" + script + "\n"),
                                 std::filesystem::perms::owner_all);
  }

  void refuse_with(const std::string& reason) const {
    folder_.write("refusal", (reason.empty() ? "" : "sbatch: error: " + reason + "\n") +
                                 "sbatch: error: Batch job submission failed: Job violates "
                                 "accounting/QOS policy (job submit limit, user's size and/or time "
                                 "limits)\n");
    std::filesystem::remove(folder_.path("sizes"));
    std::filesystem::remove_all(folder_.path("out"));
  }

  ProgramResult run(const std::string& command, const std::string& file) const {
    return Process({"env", "PATH=" + folder_.path("bin") + ":" + std::getenv("PATH"),
                    "HERE=" + folder_.path(""), "SQUEUE_STATES=R", flitcube_path(), command, file,
                    "--out", "out", "--slurm"},
                   folder_.path(""))
        .wait();
  }

  ScratchFolder folder_;
};

TEST_F(OtherSite, IsAskedAboutTheIdAndClusterThatSbatchGave) {
  EXPECT_EQ(run("sweep", "s.toml").status, 0);
  EXPECT_THAT(folder_.read("asked"),
              testing::AllOf(HasSubstr("--jobs=812 "), testing::EndsWith("--clusters=west \n")));
}

TEST_F(OtherSite, GetsNoLargerArrayThanItsConfigurationAllows) {
  install("scontrol",
          "echo 'MaxArraySize = 5'; echo 'SchedulerParameters = bf_continue,max_array_tasks=2'");
  EXPECT_EQ(run("sweep", "s.toml").status, 0);
  EXPECT_EQ(folder_.read("sizes"), "2\n");
}

TEST_F(OtherSite, GetsASmallerArrayIfItRefusesOne) {
  for (const char* reason : {"AssocGrpSubmitJobsLimit", "QOSGrpSubmitJobsLimit",
                             "AssocMaxSubmitJobLimit", "QOSMaxSubmitJobPerUserLimit",
                             "MaxSubmitJobsPerAccount", "Invalid job array specification", ""}) {
    refuse_with(reason);
    EXPECT_EQ(run("sweep", "s.toml").status, 0) << reason;
    EXPECT_EQ(folder_.read("sizes"), "7\n3\n") << reason;
  }
}

TEST_F(OtherSite, IsAskedOnceIfTheSizeIsNotTheCause) {
  for (const char* reason : {"QOSMaxWallDurationPerJobLimit", "AssocMaxCpuPerJobLimit"}) {
    refuse_with(reason);
    const ProgramResult result = run("sweep", "s.toml");
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(reason));
    EXPECT_EQ(folder_.read("sizes"), "7\n");
  }
}

TEST_F(OtherSite, RunsRandomScenariosAndKeepsNoFile) {
  folder_.write(
      "r.toml",
      "[[scenario]]\nname = 'a'\ntopology = 'cube:2'\nrandom.packets = 5\nexpect.equal.rows = 5\n"
      "[[scenario]]\nname = 'b'\ntopology = 'cube:2'\nrandom.packets = 9\nexpect.equal.rows = 9\n");
  EXPECT_THAT(run("regress", "r.toml").out, HasSubstr("2 passed, 0 failed"));
  EXPECT_FALSE(std::filesystem::exists(folder_.path("out")));
}

}  // namespace
}  // namespace flitcube
