function(flitcube_compile_options target)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON
    UNITY_BUILD_MODE GROUP)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # No fused multiply-add, so that a seed gives the same figures on every processor.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off
    -fno-semantic-interposition -Wno-missing-field-initializers -Wno-psabi
    -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/= $<$<BOOL:${FLITCUBE_WERROR}>:-Werror>)
endfunction()

# Adds the sources of `folder`, less any main.cpp. Under CMAKE_UNITY_BUILD they make one unit, so a
# new file never changes which others are compiled together.
function(flitcube_add_folder target folder)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  target_sources(${target} PRIVATE ${sources})
  string(MAKE_C_IDENTIFIER ${folder} group)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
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
