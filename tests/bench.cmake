# A small run of the benchmark without its peers, so that it keeps up with the command line.
add_test(NAME bench.runs COMMAND ${PROJECT_SOURCE_DIR}/bench/run.py --flitcube $<TARGET_FILE:flitcube>
  --scale 0.002 --repeats 1 booksim cnsim drawn migration verify agreement minimal ugal collectives deaths
  neighbours)
