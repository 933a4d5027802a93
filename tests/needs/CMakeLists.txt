# A folder of its own, so that CTest reads the file after it has learnt of every test.
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_SOURCE_DIR}/needs.cmake)
