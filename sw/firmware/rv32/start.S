# What a compiler expects of a machine with no library. The loader has filled and cleared the RAM.
.macro function name
  .global \name
  .type \name, @function
\name:
.endm

.text
function _start
  la sp, stack_top
  la s0, constructors
  la s1, constructors_end
1:
  beq s0, s1, 2f
  lw a0, (s0)
  jalr a0
  addi s0, s0, 4
  j 1b
2:
  call main
  csrw mie, zero
  wfi

# Firmware never exits, so it has nothing to destroy.
function atexit
  li a0, 0
  ret

function memmove
  sub t0, a0, a1
  bgeu t0, a2, memcpy
1:
  addi a2, a2, -1
  add t0, a1, a2
  lbu t1, (t0)
  add t0, a0, a2
  sb t1, (t0)
  bnez a2, 1b
  ret

function memcpy
  mv a3, a0
  andi a4, a2, -16
  beqz a4, 2f
  add a4, a4, a1
1:
  lw t0, 0(a1)
  lw t1, 4(a1)
  lw t2, 8(a1)
  lw t3, 12(a1)
  sw t0, 0(a3)
  sw t1, 4(a3)
  sw t2, 8(a3)
  sw t3, 12(a3)
  addi a1, a1, 16
  addi a3, a3, 16
  bne a1, a4, 1b
2:
  andi a4, a2, 12
  beqz a4, 4f
  add a4, a4, a1
3:
  lw t0, (a1)
  sw t0, (a3)
  addi a1, a1, 4
  addi a3, a3, 4
  bne a1, a4, 3b
4:
  andi a4, a2, 3
  beqz a4, 6f
  add a4, a4, a1
5:
  lbu t0, (a1)
  sb t0, (a3)
  addi a1, a1, 1
  addi a3, a3, 1
  bne a1, a4, 5b
6:
  ret

function memset
  mv a3, a0
  andi a4, a2, -4
  add a2, a2, a0
  beqz a4, 2f
  add a4, a4, a0
  andi a1, a1, 0xFF
  li t0, 0x01010101
  mul a1, a1, t0
1:
  sw a1, (a3)
  addi a3, a3, 4
  bne a3, a4, 1b
2:
  beq a3, a2, 3f
  sb a1, (a3)
  addi a3, a3, 1
  j 2b
3:
  ret

function memcmp
  add a2, a2, a0
  li t0, 0
1:
  beq a0, a2, 2f
  lbu t0, (a0)
  lbu t1, (a1)
  addi a0, a0, 1
  addi a1, a1, 1
  sub t0, t0, t1
  beqz t0, 1b
2:
  mv a0, t0
  ret
