set(bench ${PROJECT_SOURCE_DIR}/bench/run.py --flitcube $<TARGET_FILE:flitcube>)

# A small run of the benchmark without its peers, so that it keeps up with the command line.
add_test(NAME bench.runs COMMAND ${bench} --scale 0.002 --repeats 1
  booksim cnsim drawn parts migration verify minimal ugal detours collectives choice deaths
  neighbours priority multicast adaptive overload commands goal compactions fragmentation log)
add_test(NAME bench.runs_on_cores COMMAND ${bench} --scale 0.002 --repeats 1 strategies cores)

# Against BookSim's figures in bench/booksim-figures.
add_test(NAME bench.agrees_with_booksim COMMAND ${bench} agreement anynets switches classes)

# A wrong latency, a wrong throughput, and a deadlock on routes that have no cycle.
add_test(NAME bench.agreement_can_fail COMMAND ${bench}
  --matrix ${CMAKE_CURRENT_LIST_DIR}/wrong-booksim-figures.json agreement)
set_tests_properties(bench.agreement_can_fail PROPERTIES
  PASS_REGULAR_EXPRESSION "3 of 4 configurations disagree")
