if(NOT (CMAKE_CXX_FLAGS MATCHES "sanitize=address" AND CMAKE_CXX_COMPILER_ID STREQUAL GNU))
  return()
endif()

# SystemC 2.3.4 switches and frees its threads' stacks without telling ASan, whose marks on them
# then outlive the stacks. Code that waits in such a thread keeps every other check.
file(GLOB threaded CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/models/tlm/*.cpp)
set_property(SOURCE ${threaded} TARGET_DIRECTORY flitcube_models
  APPEND PROPERTY COMPILE_OPTIONS --param=asan-stack=0)
target_compile_options(test_models_tlm PRIVATE --param=asan-stack=0)

# With ASan and optimization, GCC 12 sees unset values inside its own std::regex and std::optional.
foreach(layer sw models tb app)
  target_compile_options(flitcube_${layer} PRIVATE -Wno-maybe-uninitialized)
endforeach()

# GCC takes over nine minutes on the accelerator if it must inline all of it with the checks.
# So `gnu::flatten`, which is there for speed alone, becomes a harmless attribute.
target_compile_definitions(flitcube_models PRIVATE flatten=hot)
