/* Copying and filling memory with the runtime's own routines, which use vectors. */
#include "dotnet/runtime.h"

void managed_move(const void *from, void *to, u64 room, u64 size)
    METHOD("void System.Buffer::MemoryCopy(void*, void*, uint64, uint64)");

INLINED void *memmove(void *to, const void *from, size_t size) {
  managed_move(from, to, size, size);
  return to;
}
ALIAS(memcpy, memmove);

void *memset(void *memory, int byte, size_t size) {
  enum { MOST = 1 << 30 };
  char *at = memory;
  for (; size > MOST; at += MOST, size -= MOST) __dotnet_fill(at, byte, MOST);
  __dotnet_fill(at, byte, size);
  return memory;
}
