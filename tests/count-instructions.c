/* A qemu plugin that appends the number of instructions a program executed to a file:
   qemu-ARCH -plugin count.so,log=FILE PROGRAM. Debian ships no header for the interface. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef void on_translation(uint64_t plugin, void *block);
typedef void on_execution(unsigned cpu, void *data);
typedef void on_end(uint64_t plugin, void *data);

size_t qemu_plugin_tb_n_insns(const void *block);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, on_translation *);
void qemu_plugin_register_vcpu_tb_exec_cb(void *block, on_execution *, int flags, void *data);
void qemu_plugin_register_atexit_cb(uint64_t plugin, on_end *, void *data);

/* qemu 9.0 dropped version 1 of the interface, and older ones refuse anything newer. */
int qemu_plugin_version = INTERFACE_VERSION;

static uint64_t executed;

static void add_block(unsigned cpu, void *length) { executed += (uintptr_t)length; }

static void watch_block(uint64_t plugin, void *block) {
  qemu_plugin_register_vcpu_tb_exec_cb(block, add_block, 0, (void *)qemu_plugin_tb_n_insns(block));
}

static void report(uint64_t plugin, void *path) {
  FILE *log = fopen(path, "a");
  if (!log) return;
  fprintf(log, "%ju\n", (uintmax_t)executed);
  fclose(log);
}

int qemu_plugin_install(uint64_t plugin, const void *info, int argc, char **argv) {
  if (argc != 1 || strncmp(argv[0], "log=", 4) != 0) return -1;
  qemu_plugin_register_vcpu_tb_trans_cb(plugin, watch_block);
  qemu_plugin_register_atexit_cb(plugin, report, strdup(argv[0] + 4));
  return 0;
}
