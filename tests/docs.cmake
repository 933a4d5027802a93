set(check_docs ${CMAKE_COMMAND} -E env FLITCUBE=$<TARGET_FILE:flitcube>
  ${PROJECT_SOURCE_DIR}/scripts/check-docs)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page IN LISTS pages)
  file(STRINGS ${page} blocks REGEX "^```sh( fails| refused .+)?$")
  if(blocks)
    cmake_path(GET page STEM name)
    add_test(NAME Docs.CommandsRun.${name} COMMAND ${check_docs} ${page})
    set_tests_properties(Docs.CommandsRun.${name} PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endforeach()

# Sweeps of several minutes: `scripts/test -C slow` adds them.
add_test(NAME Docs.SlowCommandsRun CONFIGURATIONS slow COMMAND ${check_docs} --slow)

file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/wrong.md "```sh\nflitcube paths --frm 0 --to 1\n```\n")
add_test(NAME Docs.AWrongCommandIsCaught COMMAND ${check_docs} ${CMAKE_CURRENT_BINARY_DIR}/wrong.md)
set_tests_properties(Docs.AWrongCommandIsCaught PROPERTIES PASS_REGULAR_EXPRESSION "status 2 from")
