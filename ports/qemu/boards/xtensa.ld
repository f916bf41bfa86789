SECTIONS {
    .reset 0x50000000 : { KEEP(*(.reset.literal .reset)) }
    .text 0x60000000 : { *(.literal .text .literal.* .text.*) }
    .data ALIGN(4096) : { *(.rodata .rodata.* .data .data.*) }
    .bss : { *(.bss .bss.* COMMON) }
    stack_top = ALIGN(16) + 64K;
}
