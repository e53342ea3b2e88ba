/* Thread-local storage as ELF lays it out. */
#include "internal.h"
#include <elf.h>
#include <sys/auxv.h>
#include <sys/mman.h>

extern u64 __stack_chk_guard;

size_t __tls_area_size(void) {
  return __libc.tls.size + CONTROL_BLOCK_SIZE + 2 * __libc.tls.alignment + 16;
}

char *__initialize_tls(char *area) {
  size_t alignment = __libc.tls.alignment;
#if TLS_BELOW_POINTER
  size_t size = align_up(__libc.tls.size, alignment);
  char *pointer = (char *)align_up((u64)area + size, max_size(alignment, 16)),
       *variables = pointer - size;
  initialize_control_block(pointer, __stack_chk_guard);
#else
  char *pointer = (char *)align_up((u64)area, max_size(alignment, 16));
  char *variables = pointer + align_up(CONTROL_BLOCK_SIZE, alignment);
#endif
  // Not memcpy: a program's own might already expect a thread pointer.
  for (size_t i = 0; i < __libc.tls.image_size; i++)
    variables[i] = ((const char *)__libc.tls.image)[i];
  return pointer;
}

void __set_up_main_thread(void) {
  const Elf64_Phdr *segment = (const Elf64_Phdr *)__getauxval(AT_PHDR);
  for (size_t left = __getauxval(AT_PHNUM); left; left--, segment++) {
    if (segment->p_type != PT_TLS) continue;
    __libc.tls.image = (const void *)segment->p_vaddr;
    __libc.tls.image_size = segment->p_filesz;
    __libc.tls.size = segment->p_memsz;
    __libc.tls.alignment = max_size(segment->p_align, 1);
  }

  // The canary's first byte is zero, so that string functions cannot read or copy past it.
  const u8 *random = (const u8 *)__getauxval(AT_RANDOM);
  for (int i = 0; i < 7; i++) __stack_chk_guard = (__stack_chk_guard | random[i]) << 8;

  static char usual_area[2048];
  long area = (long)usual_area;
  if (__tls_area_size() > sizeof usual_area)
    area =
        sys(mmap, NULL, __tls_area_size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  if (is_error(area)) sys(exit_group, 127);
  set_thread_pointer(__initialize_tls((char *)area));
}
