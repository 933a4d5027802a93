// Debian's C library for RISC-V lacks this list of missing system calls for 32 bits.
