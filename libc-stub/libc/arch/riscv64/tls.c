/* Code built with -fPIC calls this even in a static program: RISC-V linkers do not rewrite the
   call. */
#include "internal.h"

/* The psABI's TLS_DTV_OFFSET, which the linker has subtracted. */
#define OFFSET_BIAS 0x800

struct tls_index {
  unsigned long module, offset;
};

void *__tls_get_addr(const struct tls_index *index) {
  return thread_pointer() + (index->offset + OFFSET_BIAS);
}
