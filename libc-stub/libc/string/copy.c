/* Copying and filling memory, a word at a time. */
#include "string/words.h"

#ifdef __x86_64__
#include "string/x86_64/copy.h"
#elif defined __dotnet__
#include "string/dotnet/copy.h"
#else
#if FAST_UNALIGNED_ACCESS
/* Copies up to 32 bytes as overlapping pieces, all loaded before any is stored. */
ALWAYS_INLINE void copy_short(u8 *to, const u8 *from, size_t size) {
  if (size > 16) {
    u64 a = AT_64(from), b = AT_64(from + 8), c = AT_64(from + size - 16),
        d = AT_64(from + size - 8);
    AT_64(to) = a, AT_64(to + 8) = b, AT_64(to + size - 16) = c, AT_64(to + size - 8) = d;
  } else if (size >= 8) {
    u64 a = AT_64(from), b = AT_64(from + size - 8);
    AT_64(to) = a, AT_64(to + size - 8) = b;
  } else if (size >= 4) {
    u32 a = AT_32(from), b = AT_32(from + size - 4);
    AT_32(to) = a, AT_32(to + size - 4) = b;
  } else if (size) {
    u8 a = from[0], b = from[size / 2], c = from[size - 1];
    to[0] = a, to[size / 2] = b, to[size - 1] = c;
  }
}

ALWAYS_INLINE void copy_forward(u8 *to, const u8 *from, size_t size) {
  for (; size > 32; to += 32, from += 32, size -= 32) copy_short(to, from, 32);
  copy_short(to, from, size);
}

ALWAYS_INLINE void copy_backward(u8 *to, const u8 *from, size_t size) {
  for (; size > 32; size -= 32) copy_short(to + size - 32, from + size - 32, 32);
  copy_short(to, from, size);
}
#else
/* Stores aligned words, each spliced from two aligned loads if the source is out of step. */
ALWAYS_INLINE void copy_forward(u8 *to, const u8 *from, size_t size) {
  if (size >= 16 || ((u64)to | (u64)from) % 8 == 0) {
    for (; (u64)to % 8; size--) *to++ = *from++;
    word *out = (word *)to, *end = out + size / 8;
    const word *in = word_at(from);
    unsigned shift = (u64)from % 8 * 8;
    if (shift) {
      for (u64 previous = *in++, next; out != end; previous = next)
        next = *in++, *out++ = previous >> shift | next << (64 - shift);
    } else {
      for (; end - out >= 4; out += 4, in += 4)
        out[0] = in[0], out[1] = in[1], out[2] = in[2], out[3] = in[3];
      while (out != end) *out++ = *in++;
    }
    to = (u8 *)end, from += size & -8UL, size %= 8;
  }
  for (u8 *end = to + size; to != end;) *to++ = *from++;
}

ALWAYS_INLINE void copy_backward(u8 *to, const u8 *from, size_t size) {
  if (size >= 16) {
    while ((u64)(to + size) % 8) size--, to[size] = from[size];
    word *out = (word *)(to + size), *end = out - size / 8;
    const word *in = word_at(from + size);
    unsigned shift = (u64)(from + size) % 8 * 8;
    if (shift) {
      for (u64 previous = *in, next; out != end; previous = next)
        next = *--in, *--out = next >> shift | previous << (64 - shift);
    } else {
      while (out != end) *--out = *--in;
    }
    size %= 8;
  }
  while (size--) to[size] = from[size];
}
#endif

void *memmove(void *to, const void *from, size_t size) {
  if ((u64)to - (u64)from >= size)
    copy_forward(to, from, size);
  else
    copy_backward(to, from, size);
  return to;
}
ALIAS(memcpy, memmove);

void *memset(void *memory, int byte, size_t size) {
  u8 *at = memory, *end = at + size;
  if (size >= 8) {
    u64 pattern = repeated(byte);
#if FAST_UNALIGNED_ACCESS
    AT_64(at) = AT_64(end - 8) = pattern;
    at = (u8 *)word_at(at + 7), end = (u8 *)word_at(end);
#else
    while ((u64)at % 8) *at++ = byte;
#endif
    for (; end - at >= 32; at += 32)
      ((word *)at)[0] = ((word *)at)[1] = ((word *)at)[2] = ((word *)at)[3] = pattern;
    for (; end - at >= 8; at += 8) *(word *)at = pattern;
  }
  while (at != end) *at++ = byte;
  return memory;
}
#endif
