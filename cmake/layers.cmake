function(flitcube_compile_options target)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # No fused multiply-add, so that a seed gives the same figures on every processor.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off
    -fno-semantic-interposition -Wno-missing-field-initializers
    -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/= $<$<BOOL:${FLITCUBE_WERROR}>:-Werror>)
endfunction()

# Compiles the sources of `folder` as one unit: library headers dominate the time of a build and
# of clang-tidy, and are then read once a folder.
function(flitcube_add_folder target folder)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  if(sources)
    list(TRANSFORM sources REPLACE "(.+)" "#include \"\\1\"\n")
    string(JOIN "" includes ${sources})
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/units/${folder}.cpp CONTENT "${includes}")
    target_sources(${target} PRIVATE ${PROJECT_BINARY_DIR}/units/${folder}.cpp)
  endif()
endfunction()

# The folders at and below `root` that hold C++ sources.
function(flitcube_folders result root)
  file(GLOB_RECURSE folders CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    ${PROJECT_SOURCE_DIR}/${root}/*.cpp)
  list(TRANSFORM folders REPLACE "/[^/]*$" "")
  list(REMOVE_DUPLICATES folders)
  set(${result} ${folders} PARENT_SCOPE)
endfunction()

function(flitcube_layer target root)
  add_library(${target} STATIC)
  flitcube_compile_options(${target})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  flitcube_folders(folders ${root})
  foreach(folder IN LISTS folders)
    flitcube_add_folder(${target} ${folder})
  endforeach()
endfunction()

# For folders whose code runs once a command: optimizing them triples their build time for nothing.
function(flitcube_unoptimized)
  list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_BINARY_DIR}/units/\\1.cpp" OUTPUT_VARIABLE units)
  set_source_files_properties(${units} PROPERTIES COMPILE_OPTIONS -O0)
endfunction()
