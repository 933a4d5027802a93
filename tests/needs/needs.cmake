# CTest runs this as it starts. It leaves out the tests whose tools are missing, and says so.
# scripts/check-docs does the same for the manual.

# `probe` is a shell command that succeeds if `tool` is there. The tests follow.
function(needs tool probe)
  execute_process(COMMAND sh -c "${probe}" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(status EQUAL 0)
    return()
  endif()
  list(JOIN ARGN ", " names)
  if(DEFINED ENV{FLITCUBE_NO_SKIPS})
    message(FATAL_ERROR "${tool} is missing, and these tests need it: ${names}")
  endif()
  message("${tool} is missing, so these tests are skipped: ${names}")
  set_tests_properties(${ARGN} PROPERTIES DISABLED ON)
endfunction()

set(timed_cells Energy.TheTableIsWithinATwentiethOfTheNetlist
  Energy.IsTheSameOnEveryEngineAndFromAWrittenTable Energy.TimeAndPowerAreAtTheCellsOwnClock
  Energy.ATableOfSchemaOneStillPricesItsRouter Energy.ASwitchHasNoLocalPorts
  Energy.ASweepWithSynthRunsAtItsRoutersClock
  Energy.ClockGatesSaveAreaAndEnergy Energy.ANetlistThatDiffersFromItsRouterGivesNoTable
  Energy.SweepsCarryAreaAndEnergy Energy.TheTableHoldsForEachMechanism Rtl.gates)
needs(OpenSTA "command -v sta" ${timed_cells})
needs("The library osu018"
  "ls /usr/share/qflow/tech/osu018/*.lib || ls /usr/local/share/qflow/tech/osu018/*.lib"
  ${timed_cells} AsBuilt.AFaultOfTheClockGatesFailsWhatUsesThem
  Cells.CurvesFollowTheirTemplatesAndUnits AreaEstimate.RestsOnTheRtlAsItIs
  Cells.ALibraryThatLacksACellOrIsDamagedSaysSo Cells.AFailedToolIsNeitherCachedNorAFigure)
# Another version maps the same RTL to other cells.
needs("Yosys 0.23" "yosys -V | grep -q '^Yosys 0.23 '" AreaEstimate.RestsOnTheRtlAsItIs)
needs(nextpnr "command -v nextpnr-ice40" Synth.LeavesTheHarnessOutOfTheArea)
set(firmware_on_rtl ExportedNodes.MigrateOnAllPathsWithNoBlockedCycleInTheModelsCycles
  ExportedNodes.KeepTheModelsCyclesStepByStep ExportedNodes.KeepTheModelsCyclesThroughACopy
  ExportedNodes.KeepTheModelsCyclesWithTimersAndAcknowledgements
  ExportedNodes.KeepTheModelsCyclesOnRandomRouters ExportedNodes.ThatLoseAByteAreCaught
  ExportedNodes.GiveEveryByteAndKeepTheRulesOfAxiWhileMemoryStalls
  OwnFirmwareOnRtl.PassesMessagesInTheModelsCycles)
needs("Icarus Verilog" "command -v iverilog" ${firmware_on_rtl}
  Rtl.fabric Export.KeepsTheModelsCyclesOnNarrowLinks
  Export.FirmwareMigratesOverItsAxiPortsInTheModelsCycles
  Export.KeepsTheModelsCyclesWithLongWiresInEverySwitchingMode
  ExportedStreams.KeepTheirOrderAndTid
  ExportedStreams.GiveTheBytesThatWereSentAndTheirSender
  ExportedStreams.DropAPacketThatFitsNoBufferAndSaySo
  ExportedStreams.DropAPacketForNoNodeOrForASwitchAndSaySo
  ExportedStreams.MarkAPacketThatLacksBytesWithinOrChangesItsStream
  ExportedStreams.ArriveWholeAndInOrderOnRandomFabrics
  ExportedStreams.OfOneVirtualNetworkPassThoseOfAnotherThatIsStuck
  ExportedStreams.MulticastToEveryEndpointOnTheirRoute
  ExportedStreams.OvertakeOnlyWhereTheirTdestAllowsIt
  RawFabric.RanksVirtualNetworksAndDropsCopiesInTheModelsCycles RawFabric.AdaptsInTheModelsCycles
  RawFabric.ReportsACopyOrHopsThatItsFirstRouterCannotGive
  RawFabric.GivesAPacketTheLengthThatItClaimsAndSaysSo
  RawFabric.DiscardsWhatIsSentToAPortWithNoLinkAndSaysSo
  RawFabric.ReportsAHeaderThatEndsWhereNoPacketCanLeave)
needs(Slurm "PATH=$PATH:/usr/sbin:/sbin && command -v slurmctld"
  SweepRun.SlurmGivesTheSameTableWhateverTheUserHasSqueueList)
needs("The RISC-V compiler"
  "command -v riscv64-unknown-elf-g++ && test -d /usr/riscv64-linux-gnu/include/c++/12"
  Rv32.EqualsQemuOnRandomPrograms Rv32.TakesTheCyclesThatTheManualGives Rv32.TrapsOnWhatItCannotDo
  Rv32.RefusesADamagedFileOrRunsItWithoutHarm OwnFirmware.PassesMessagesInTheSameCyclesOnEachEngine
  OwnFirmware.IsInterruptedWhileItComputesOrSleeps
  OwnFirmware.ThatTrapsOrRunsAwayFailsTheRunWithNodeAddressAndSymbol
  ShippedFirmware.MovesRandomJobsInTheSameCyclesOnPins
  ShippedFirmware.CompactsAndRunsCollectivesInTheSameCyclesOnEveryEngine
  ShippedFirmware.TakesTheCollectiveAlgorithmThatIsFastestWithItsOwnTime
  ShippedFirmware.NeedsAtMostTwoThousandInstructionsForFourPaths
  ShippedFirmware.MakesOnePathTheBetterForSmallImages
  LiveMoves.GiveEveryByteInTheSameCyclesOnPinsAndOnBothCores
  ${firmware_on_rtl} Firmware.BuildsWithoutAWarning bench.runs_on_cores)
needs(QEMU "command -v qemu-riscv32" Rv32.EqualsQemuOnRandomPrograms)
needs("Chromium with Selenium"
  "command -v chromium && command -v chromedriver && /usr/bin/python3 -c 'import selenium'"
  Pages.WorkInChromium Pages.KeepWhatTheReaderDid)
