add_test(NAME Firmware.CompilesFreestandingForRv32
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/firmware-size)
