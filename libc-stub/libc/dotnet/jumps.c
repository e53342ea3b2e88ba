/* `setjmp` and the machine's half of `longjmp`. `cc/cil/src/lower/stack.rs` has the method: the
 * compiler gives each call of `setjmp` the last two arguments. */
#include "dotnet/runtime.h"
#include "arch/assembly.h"

struct landing {
  int site, value;
};
struct saved {
  struct landing *landing;
  int site;
};
int __save_signal_mask(struct saved *buffer, int wanted);

int save_with_mask(struct saved *, int, struct landing *, int) __asm__("sigsetjmp");
int save_with_mask(struct saved *buffer, int wants_mask, struct landing *landing, int site) {
  *buffer = (struct saved){landing, site};
  return __save_signal_mask(buffer, wants_mask);
}

int save(struct saved *, struct landing *, int) __asm__("setjmp");
int save(struct saved *buffer, struct landing *landing, int site) {
  return save_with_mask(buffer, false, landing, site);
}
extern __typeof__(save) save_too __asm__("_setjmp") __attribute__((__alias__("setjmp")));

/* Inlined, because an exception costs by the frame. */
INLINED void __restore_registers(void *buffer, int value) {
  const struct saved *saved = buffer;
  *saved->landing = (struct landing){saved->site, value};
  __dotnet_unwind();
}
