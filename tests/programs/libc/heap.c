/* The allocator: contents survive, alignment holds, and memory goes back to the system. */
#define _GNU_SOURCE
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include "check.h"

enum { SLOTS = 512 };

/* Threads swap blocks through these, so most are freed by another thread than made them. */
static size_t *slots[SLOTS];

static void fill(size_t *block, size_t words) {
  for (size_t i = 0; i < words; i += 1 + i / 4) block[i] = words + i;
}

static void verify(const size_t *block, size_t limit) {
  for (size_t i = 0; i < block[0] && i < limit; i += 1 + i / 4) CHECK(block[i] == block[0] + i);
}

static void *churn(void *seed) {
  unsigned state = (uintptr_t)seed;
  for (int round = 0; round < 6000; round++) {
    size_t **slot = &slots[rand_r(&state) % SLOTS],
           *block = __atomic_exchange_n(slot, NULL, __ATOMIC_ACQ_REL);
    size_t words = 1 + rand_r(&state) % (1 << rand_r(&state) % (round % 16 ? 9 : 21)),
           size = words * sizeof *block;
    if (block && round % 3 == 0) {
      verify(block = realloc(block, size), words);
    } else {
      if (block) verify(block, SIZE_MAX);
      free(block);
      size_t alignment = round % 5 ? 16 : 16 << rand_r(&state) % 20;
      block =
          round % 7 ? memalign(alignment, size) : (alignment = 16, calloc(words, sizeof *block));
      CHECK(block && (uintptr_t)block % alignment == 0);
      CHECK(round % 7 || !(block[0] | block[words / 2] | block[words - 1]));
    }
    CHECK(malloc_usable_size(block) >= size);
    fill(block, words);
    free(__atomic_exchange_n(slot, block, __ATOMIC_ACQ_REL));
  }
  return NULL;
}

#ifndef __dotnet__
static void returns_memory(void) {
  enum { COUNT = 8192, SIZE = 8000 };
  static char *blocks[COUNT];
  for (int i = 0; i < COUNT; i++) *(blocks[i] = malloc(SIZE)) = 1;
  for (int i = 0; i < COUNT; i++) free(blocks[i]);
  int resident = 0;
  for (int i = 0; i < COUNT; i++) {
    unsigned char pages[16];
    resident += !mincore((void *)((uintptr_t)blocks[i] & -4096), 1, pages) && pages[0] & 1;
  }
  CHECK(resident < COUNT / 2);
}
#endif

int main(void) {
#ifndef __dotnet__
  returns_memory();
#endif
  volatile size_t too_much = SIZE_MAX - 9;
  void *volatile block = malloc(0);
  CHECK(block && !realloc(block, too_much) && errno == ENOMEM);
  CHECK(!(block = malloc(too_much)) && !(block = calloc(too_much / 2, 3)) &&
        !(block = aligned_alloc(64, too_much)));
  CHECK(posix_memalign((void **)&block, 24, 1) == EINVAL);

  pthread_t threads[3];
  churn(NULL);
  for (uintptr_t i = 0; i < 3; i++)
    CHECK(!pthread_create(&threads[i], NULL, churn, (void *)(i + 1)));
  for (int i = 0; i < 3; i++) CHECK(!pthread_join(threads[i], NULL));
}
