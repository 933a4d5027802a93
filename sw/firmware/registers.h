// A node as its RISC-V core sees it, for C and C++. docs/firmware.md explains it.
#pragma once

#include <stdint.h>

// sw/firmware/rv32/firmware.ld has the first four too.
#define FLITCUBE_ROM_START 0x00010000U
#define FLITCUBE_ROM_BYTES 0x000F0000U
#define FLITCUBE_RAM_START 0x00100000U
#define FLITCUBE_RAM_BYTES 0x00010000U
#define FLITCUBE_MEMORY_START 0x10000000U
// An instruction reaches these from the zero register.
#define FLITCUBE_REGISTERS_START 0xFFFFFF00U

// The time that the DMAs allow memory. A header leaves so long after its send is due, and a packet
// or a copy is an event so long after its end. Other events take FLITCUBE_EVENT_CYCLES.
#define FLITCUBE_MEMORY_CYCLES 32U
#define FLITCUBE_EVENT_CYCLES 2U

enum flitcube_register {
#define FLITCUBE_REGISTER(name, access, meaning) FLITCUBE_##name,
#include "sw/firmware/registers.inc"
#undef FLITCUBE_REGISTER
};

enum flitcube_event {
  FLITCUBE_NO_EVENT,
  FLITCUBE_ON_COMMAND,
  FLITCUBE_ON_SENT,
  FLITCUBE_ON_RECEIVED,
  FLITCUBE_ON_COPIED,
  FLITCUBE_ON_TIMER,
};

#define FLITCUBE_MAY_OVERTAKE 0x10000U
#define FLITCUBE_END_OF_ROUTE 0xFFFFFFFFU

// As in FLITCUBE(DONE) = 1.
#define FLITCUBE(name) (((volatile uint32_t*)FLITCUBE_REGISTERS_START)[FLITCUBE_##name])
