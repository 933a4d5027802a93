# Builds firmware for the nodes' RV32IMC cores:
#   make -f firmware.mk [MAIN="your.cpp ..."] [ELF=firmware.elf] [FLAGS=...]
here := $(dir $(lastword $(MAKEFILE_LIST)))
root := $(here)../../..
MAIN ?= $(here)main.cpp
ELF ?= firmware.elf

# Debian's bare-metal compiler has no C++ headers, so <array>, <bit> and <span> come from its Linux
# cross package.
linux := /usr/riscv64-linux-gnu/include
headers := $(foreach folder,$(lastword $(sort $(wildcard $(linux)/c++/*))), \
  -isystem $(folder) -isystem $(folder)/riscv64-linux-gnu -idirafter $(linux) -idirafter $(here))

# Tuning for size is what tells GCC that the core takes misaligned words. Its loops are short, so
# they stay loops, and do not become calls of memcpy.
.PHONY: $(ELF)
$(ELF):
	riscv64-unknown-elf-g++ -march=rv32imc -misa-spec=2.2 -mabi=ilp32 -mtune=size -mno-strict-align \
	  -std=c++20 -O2 -fno-tree-loop-distribute-patterns -flto -flto-partition=none -ffreestanding -fbuiltin -fno-exceptions -fno-rtti \
	  -fno-threadsafe-statics -fno-use-cxa-atexit -nostdlib -T $(here)firmware.ld \
	  -I$(root) $(headers) $(FLAGS) $(here)start.S $(MAIN) \
	  $(filter-out $(here)../rv32/%,$(wildcard $(here)../*.cpp $(here)../*/*.cpp)) -lgcc -o $@
