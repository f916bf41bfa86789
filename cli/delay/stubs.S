// A stand-in for each function of the libraries that the command loads at their first use.
// It jumps through its entry in the table, which at first leads to `load`.

.macro STUB library, name
    .text
    .globl \name
    .hidden \name
    .type \name, @function
\name:
    lea 1f(%rip), %r11
    jmp *(%r11)
    .section .rodata
2:  .asciz "\library"
3:  .asciz "\name"
    .data
1:  .quad load, 2b, 3b
.endm

    .data
    .balign 8
    .globl cli_delayed
    .hidden cli_delayed
cli_delayed:
#include "delayed.h"
    .quad 0, 0, 0

// Keeps every register that can hold an argument, and goes on into the real function.
    .text
load:
    .irp register, rdi, rsi, rdx, rcx, r8, r9, rax, r11
    push %\register
    .endr
    sub $8 * 16 + 8, %rsp
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movaps %xmm\n, \n * 16(%rsp)
    .endr
    mov %r11, %rdi
    call cli_load_delayed
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movaps \n * 16(%rsp), %xmm\n
    .endr
    add $8 * 16 + 8, %rsp
    .irp register, r11, rax, r9, r8, rcx, rdx, rsi, rdi
    pop %\register
    .endr
    jmp *(%r11)

    .section .note.GNU-stack, "", @progbits
