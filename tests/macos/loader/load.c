/* Runs a macOS executable on Linux, for the tests: `loader PROGRAM ARGUMENT...`.

   It does what dyld does: maps the program and its dylibs at addresses of its own choosing, follows
   their rebase and bind opcodes, protects the segments and calls the initialisers and `main`. The
   names of libSystem are bound to glibc, through system.c. */
#define _GNU_SOURCE
#include "loader.h"
#include <fcntl.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __x86_64__
enum { CPU_TYPE = 0x1000007, PAGE = 0x1000 };
#else
enum { CPU_TYPE = 0x100000c, PAGE = 0x4000 };
#endif
enum {
  SEGMENT = 0x19,
  DYLIB = 0xc,
  WEAK_DYLIB = 0x18,
  RPATH = 0x1c,
  DYLD_INFO = 0x22,
  MAIN = 0x28,
  CHAINED_FIXUPS = 0x34
};
enum {
  CONSTRUCTORS = 9,
  DESTRUCTORS = 0xa,
  THREAD_DATA = 0x11,
  THREAD_ZEROS = 0x12,
  THREAD_DESCRIPTORS = 0x13
};
enum { READ_ONLY_AFTER_FIXUPS = 0x10, MAX_IMAGES = 16, MAX_SEGMENTS = 16, THREAD_ROOM = 1 << 18 };

struct header {
  uint32_t magic, cpu_type, cpu_subtype, file_type, count, size, flags, reserved;
};
struct command {
  uint32_t kind, size, words[10];
};
struct section {
  char name[16], segment[16];
  uint64_t address, size;
  uint32_t offset, align, relocations[2], flags, reserved[3];
};
struct segment {
  uint32_t kind, command_size;
  char name[16];
  uint64_t address, size, offset, file_size;
  uint32_t max_protection, protection, count, flags;
  struct section sections[];
};

struct image {
  char *path;
  const uint8_t *file;
  uintptr_t slide, base;
  const struct segment *segments[MAX_SEGMENTS];
  int segment_count, dylib_count;
  /* Null for libSystem. */
  struct image *dylibs[MAX_IMAGES];
  /* The offset and size of the rebases, binds, weak binds, lazy binds and exports. */
  const uint32_t *info;
  uint64_t entry;
};

static struct image images[MAX_IMAGES], *const program = images;
static int image_count;
static const char *run_path = ".";
static char **arguments;
static int argument_count;

static char thread_template[THREAD_ROOM];
static size_t thread_size;
_Alignas(16) __thread char thread_block[THREAD_ROOM];

/* A descriptor's second word holds where its image's variables start in `thread_block`. */
#ifdef __x86_64__
__asm__(".text\n.globl thread_local_address\nthread_local_address:\n"
        "mov %fs:0, %rax\n lea thread_block@tpoff(%rax), %rax\n"
        "add 8(%rdi), %rax\n add 16(%rdi), %rax\n ret");
#else
__asm__(".text\n.globl thread_local_address\nthread_local_address:\n"
        "ldp x16, x17, [x0, 8]\n mrs x0, tpidr_el0\n add x0, x0, x16\n add x0, x0, x17\n"
        "add x0, x0, :tprel_hi12:thread_block\n add x0, x0, :tprel_lo12_nc:thread_block\n ret");
#endif

void start_thread_locals(void) { memcpy(thread_block, thread_template, thread_size); }

_Noreturn void fail(const char *format, ...) {
  va_list list;
  va_start(list, format);
  fputs("loader: ", stderr);
  vfprintf(stderr, format, list);
  fputs("\n", stderr);
  _exit(127);
}

static uint64_t leb(const uint8_t **at, int is_signed) {
  uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    uint8_t byte = *(*at)++;
    value |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80)
      return is_signed && byte & 0x40 && shift < 57 ? value | ~0ULL << (shift + 7) : value;
  }
}

static void *exported(const struct image *image, const char *name) {
  const uint8_t *trie = image->file + image->info[8], *at = trie;
  while (image->info[9]) {
    uint64_t size = leb(&at, 0);
    if (!*name && size) {
      int is_absolute = (leb(&at, 0) & 3) == 2;
      return (void *)(leb(&at, 0) + (is_absolute ? 0 : image->base));
    }
    at += size;
    const uint8_t *next = NULL;
    for (int children = *at++; children-- && !next;) {
      const char *edge = (const char *)at;
      at += strlen(edge) + 1;
      uint64_t offset = leb(&at, 0);
      if (!strncmp(name, edge, strlen(edge))) next = trie + offset, name += strlen(edge);
    }
    if (!(at = next)) break;
  }
  return NULL;
}

static void absent(void) { fail("the program called a function that the loader lacks"); }

static void *resolve(const struct image *image, int ordinal, const char *name, int is_weak) {
  void *found = NULL;
  for (int i = 0; ordinal <= 0 && !found && i < image_count; i++)
    found = exported(&images[i], name);
  if (ordinal > image->dylib_count) fail("%s has a bad ordinal", name);
  const struct image *dylib = ordinal > 0 ? image->dylibs[ordinal - 1] : NULL;
  if (!found) found = dylib ? exported(dylib, name) : system_symbol(name);
  if (!found && !is_weak && dylib) fail("%s is not in %s", name, dylib->path);
  return found || is_weak ? found : (void *)absent;
}

static uintptr_t *slot(const struct image *image, int segment, uint64_t offset) {
  const struct segment *owner = segment < image->segment_count ? image->segments[segment] : NULL;
  if (!owner || offset + 8 > owner->file_size || !(owner->protection & PROT_WRITE))
    fail("a fixup lies outside the writable segments");
  return (uintptr_t *)(owner->address + image->slide + offset);
}

static void rebase(const struct image *image) {
  const uint8_t *at = image->file + image->info[0], *end = at + image->info[1];
  for (uint64_t segment = 0, offset = 0; at < end && *at;) {
    uint64_t opcode = *at >> 4, small = *at++ & 15, count = 0, skip = 0;
    switch (opcode) {
    case 1: break;
    case 2: segment = small, offset = leb(&at, 0); break;
    case 3: offset += leb(&at, 0); break;
    case 4: offset += small * 8; break;
    case 5: count = small; break;
    case 6: count = leb(&at, 0); break;
    case 7: count = 1, skip = leb(&at, 0); break;
    case 8: count = leb(&at, 0), skip = leb(&at, 0); break;
    default: fail("unknown rebase opcode");
    }
    for (; count--; offset += 8 + skip) *slot(image, segment, offset) += image->slide;
  }
}

/* Lazy binds are a row of small programs, so the end of one is not the end of all. */
static void bind_all(const struct image *image, const uint32_t *piece) {
  const uint8_t *at = image->file + piece[0], *end = at + piece[1];
  const char *name = "";
  int ordinal = 0, is_weak = 0;
  for (uint64_t segment = 0, offset = 0, addend = 0; at < end;) {
    uint64_t opcode = *at >> 4, small = *at++ & 15, count = 0, skip = 0;
    switch (opcode) {
    case 0:
    case 5: break;
    case 1: ordinal = small; break;
    case 2: ordinal = leb(&at, 0); break;
    case 3: ordinal = 0; break;
    case 4: name = (const char *)at, at += strlen(name) + 1, is_weak = small & 1; break;
    case 6: addend = leb(&at, 1); break;
    case 7: segment = small, offset = leb(&at, 0); break;
    case 8: offset += leb(&at, 0); break;
    case 9: count = 1; break;
    case 10: count = 1, skip = leb(&at, 0); break;
    case 11: count = 1, skip = small * 8; break;
    case 12: count = leb(&at, 0), skip = leb(&at, 0); break;
    default: fail("unknown bind opcode");
    }
    for (; count--; offset += 8 + skip)
      *slot(image, segment, offset) = (uintptr_t)resolve(image, ordinal, name, is_weak) + addend;
  }
}

static void map_segments(struct image *image, int file) {
  int first = !strcmp(image->segments[0]->name, "__PAGEZERO");
  const struct segment *last = image->segments[image->segment_count - 1];
  uint64_t start = image->segments[first]->address, size = last->address + last->size - start;
  void *room =
      mmap(NULL, size + 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED) fail("no room for %s", image->path);
  image->base = ((uintptr_t)room + PAGE - 1) & -(uintptr_t)PAGE;
  image->slide = image->base - start;
  for (int i = first; i < image->segment_count; i++) {
    const struct segment *segment = image->segments[i];
    void *address = (void *)(segment->address + image->slide);
    if ((segment->address | segment->offset) % PAGE)
      fail("%.16s is not aligned to a page", segment->name);
    if (segment->file_size && mmap(address, segment->file_size, segment->protection,
                                   MAP_PRIVATE | MAP_FIXED, file, segment->offset) != address)
      fail("cannot map %.16s", segment->name);
  }
}

static char *expand(const char *name) {
  char *path = NULL;
  const char *rest = strchr(name, '/');
  if (*name != '@') return strdup(name);
  const char *folder = strncmp(name, "@rpath", 6) ? dirname(strdup(program->path)) : run_path;
  return asprintf(&path, "%s%s", folder, rest ? rest : "") < 0 ? NULL : path;
}

static struct image *load(char *path) {
  for (int i = 0; i < image_count; i++)
    if (!strcmp(images[i].path, path)) return &images[i];
  int file = open(path, O_RDONLY);
  const struct header *header =
      mmap(NULL, lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0);
  if (header == MAP_FAILED || header->magic != 0xfeedfacf || header->cpu_type != CPU_TYPE ||
      image_count == MAX_IMAGES)
    fail("cannot load %s", path);
  struct image *image = &images[image_count++];
  image->path = path, image->file = (const uint8_t *)header;
  const char *at = (const char *)(header + 1), *dylibs[MAX_IMAGES];
  for (uint32_t i = 0; i < header->count; i++, at += ((const struct command *)at)->size) {
    const struct command *command = (const void *)at;
    switch (command->kind & 0xff) {
    case SEGMENT: image->segments[image->segment_count++] = (const void *)at; break;
    case DYLIB:
    case WEAK_DYLIB: dylibs[image->dylib_count++] = at + command->words[0]; break;
    case RPATH: run_path = expand(at + command->words[0]); break;
    case DYLD_INFO: image->info = command->words; break;
    case MAIN: image->entry = command->words[0]; break;
    case CHAINED_FIXUPS: fail("chained fixups are not supported");
    }
  }
  map_segments(image, file);
  close(file);
  for (int i = 0; i < image->dylib_count; i++)
    image->dylibs[i] = strstr(dylibs[i], "libSystem") ? NULL : load(expand(dylibs[i]));
  return image;
}

#define FOR_EACH_SECTION(image, section)                                                           \
  for (int i = 0; i < (image)->segment_count; i++)                                                 \
    for (const struct section *section = (image)->segments[i]->sections;                           \
         section < (image)->segments[i]->sections + (image)->segments[i]->count; section++)

static void prepare_thread_locals(const struct image *image) {
  uint64_t start = 0, end = 0;
  FOR_EACH_SECTION(image, section) {
    int kind = section->flags & 0xff;
    if (kind == THREAD_DATA || kind == THREAD_ZEROS)
      start = start ? start : section->address, end = section->address + section->size;
    for (uint64_t at = 0; kind == THREAD_DESCRIPTORS && at < section->size; at += 24)
      *(uint64_t *)(section->address + image->slide + at + 8) = thread_size;
  }
  if (end - start > THREAD_ROOM - thread_size) fail("too many thread-local variables");
  if (start) memcpy(thread_template + thread_size, (void *)(start + image->slide), end - start);
  thread_size = (thread_size + end - start + 15) & -16;
}

static void initialise(const struct image *image) {
  for (int i = 0; i < image->segment_count; i++)
    if (image->segments[i]->flags & READ_ONLY_AFTER_FIXUPS)
      mprotect((void *)(image->segments[i]->address + image->slide), image->segments[i]->size,
               PROT_READ);
  FOR_EACH_SECTION(image, section) {
    void **functions = (void **)(section->address + image->slide);
    for (uint64_t at = 0; (section->flags & 0xff) == CONSTRUCTORS && at < section->size / 8; at++)
      ((void (*)(int, char **, char **))functions[at])(argument_count, arguments, environ);
    for (uint64_t at = 0; (section->flags & 0xff) == DESTRUCTORS && at < section->size / 8; at++)
      atexit((void (*)(void))functions[at]);
  }
}

int main(int argc, char **argv) {
  if (argc < 2) fail("usage: loader PROGRAM ARGUMENT...");
  argument_count = argc - 1, arguments = argv + 1;
  load(argv[1]);
  for (struct image *image = images; image < images + image_count; image++) {
    rebase(image);
    bind_all(image, image->info + 2);
    bind_all(image, image->info + 6);
    prepare_thread_locals(image);
  }
  start_thread_locals();
  for (int i = image_count; i--;) initialise(&images[i]);
  exit(((int (*)(int, char **, char **))(program->base + program->entry))(argument_count, arguments,
                                                                          environ));
}
