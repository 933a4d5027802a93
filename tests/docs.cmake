set(check_docs ${CMAKE_COMMAND} -E env FLITCUBE=$<TARGET_FILE:flitcube>
  ${PROJECT_SOURCE_DIR}/scripts/check-docs)

file(GLOB_RECURSE pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/docs
  ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page IN LISTS pages ITEMS ../README.md)
  set(file ${PROJECT_SOURCE_DIR}/docs/${page})
  file(STRINGS ${file} blocks REGEX "^```sh( fails| table| refused .+)?$")
  if(blocks)
    cmake_path(GET page STEM name)
    add_test(NAME Docs.CommandsRun.${name} COMMAND ${check_docs} ${file})
    set_tests_properties(Docs.CommandsRun.${name} PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endforeach()

# Studies of an hour or more in all: `scripts/test -C slow` adds them.
add_test(NAME Docs.SlowCommandsRun CONFIGURATIONS slow COMMAND ${check_docs} --slow)
set_tests_properties(Docs.SlowCommandsRun PROPERTIES TIMEOUT 14400)

add_test(NAME Docs.LinksLeadSomewhere
  COMMAND python3 -B ${CMAKE_CURRENT_LIST_DIR}/docs/links_test.py)
