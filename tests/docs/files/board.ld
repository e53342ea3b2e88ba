MEMORY { rom : ORIGIN = 0x10000, LENGTH = 64K }
SECTIONS { .text : { *(.text*) } > rom }
