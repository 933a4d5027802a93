# Every build compiles the fuzz targets and runs their seeds. scripts/fuzz links them to libFuzzer.
add_library(fuzz_targets OBJECT)
flitcube_test_options(fuzz_targets)
flitcube_add_folder(fuzz_targets tests/fuzz)
target_link_libraries(fuzz_targets PUBLIC flitcube_app)
target_link_libraries(test_app_fuzz_seeds PRIVATE fuzz_targets)

if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
  add_executable(fuzz fuzz/main.cpp)
  target_link_libraries(fuzz PRIVATE fuzz_targets)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer LINKER:--undefined=sc_main)
endif()
