# It links with no library but the compiler's, so it can use no heap, exception or stream.
add_test(NAME Firmware.BuildsWithoutAWarning
  COMMAND make -f sw/firmware/rv32/firmware.mk ELF=${CMAKE_CURRENT_BINARY_DIR}/firmware.elf
    "FLAGS=-Wall -Wextra -Werror -Wno-missing-field-initializers"
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
