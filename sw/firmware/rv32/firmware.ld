ENTRY(_start)

MEMORY {
  rom (rx) : ORIGIN = 0x00010000, LENGTH = 0x000F0000
  ram (rw) : ORIGIN = 0x00100000, LENGTH = 0x00010000
}

/* The stack lies below the data, so one that overflows leaves the RAM and traps. */
stack_top = ORIGIN(ram) + 0x7C00;

SECTIONS {
  .text : { *(.text .text.*) } > rom
  .rodata : ALIGN(4) {
    constructors = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
    constructors_end = .;
    *(.rodata .rodata.* .srodata .srodata.*)
  } > rom
  .data stack_top : { *(.data .data.* .sdata .sdata.*) } > ram
  .bss : { *(.sbss .sbss.* .bss .bss.* COMMON) } > ram
  /DISCARD/ : { *(.eh_frame .fini_array) }
}
