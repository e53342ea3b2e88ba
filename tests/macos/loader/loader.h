/* What the two halves of the Mach-O loader share. */
#ifndef LOADER_H
#define LOADER_H

_Noreturn void fail(const char *format, ...);

/* What stands in for a symbol of libSystem, or null. */
void *system_symbol(const char *name);

/* Gives the calling thread its copy of the thread-local variables. */
void start_thread_locals(void);

/* What a thread-local variable's descriptor calls. It changes no register but its result's. */
void thread_local_address(void);

#endif
