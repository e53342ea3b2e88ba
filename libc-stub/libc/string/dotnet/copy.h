/* Copying and filling memory with the runtime's own routines, which use vectors. */
#include "dotnet/runtime.h"

void managed_move(const void *from, void *to, u64 room, u64 size)
    METHOD("void System.Buffer::MemoryCopy(void*, void*, uint64, uint64)");

/* Mono's routine goes wrong if the ranges overlap, so this moves pieces that do not. */
static NOINLINE void move_in_pieces(char *to, const char *from, size_t size) {
  char piece[512];
  for (size_t done = 0, count; done < size; done += count) {
    count = min_size(size - done, sizeof piece);
    size_t at = to < from ? done : size - done - count;
    managed_move(from + at, piece, count, count);
    managed_move(piece, to + at, count, count);
  }
}

INLINED void *memmove(void *to, const void *from, size_t size) {
  if (__dotnet_is_mono() && ((u64)to - (u64)from < size || (u64)from - (u64)to < size))
    move_in_pieces(to, from, size);
  else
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
