/* What the system layer for .NET shares: calls into the class library, and their errors.
 *
 * A function declared with METHOD is that method, in ilasm's syntax; `clr/src/link/managed.rs` has
 * the rules. Every method here is in both .NET 8 and Mono 6, unless its caller says otherwise. */
#pragma once
#include "internal.h"
#include <time.h>

#define METHOD(reference) __asm__(reference)
/* If it throws, or this runtime lacks it, the result is 0 and `__outcome` has the error. */
#define TRY(reference) __asm__("try " reference)
/* The runtime is asked to inline the function into its callers. */
#define INLINED __attribute__((__always_inline__)) extern inline

/* A handle that keeps a managed object alive until it is released. It may be null. */
typedef struct object *object;

/* The linker supplies these. */
extern const struct {
  const char *self, *thread_template;
  size_t thread_size, thread_alignment;
} __dotnet_image;
struct task {
  void (*run)(struct task *);
};
void __dotnet_start_thread(struct task *, int stack_size, bool is_background);
NORETURN void __dotnet_unwind(void);
void __dotnet_fill(void *memory, int byte, u32 size);
void __dotnet_release(object);
bool __dotnet_is_mono(void);

ALWAYS_INLINE void release_at(object *handle) { __dotnet_release(*handle); }
/* Declares a handle that is released at the end of its scope. */
#define LOCAL __attribute__((__cleanup__(release_at))) object

/* Gives `result`, or -errno for the first exception since the last call. A method that is given a
 * failed method's null result merely fails too, so a whole sequence needs one check. */
long __outcome(long result);

/* Between UTF-8 and strings. `__copy_text` returns the whole length, as `snprintf` does. */
object __new_string(const char *text);
size_t __copy_text(object string, char *buffer, size_t size);
object __type_named(const char *name), __new_bytes(int count);
bool __is_windows(void);

void *allocate_unmanaged(size_t)
    TRY("native int System.Runtime.InteropServices.Marshal::AllocHGlobal(native int)");
void free_unmanaged(void *)
    METHOD("void System.Runtime.InteropServices.Marshal::FreeHGlobal(native int)");
void copy_from_bytes(object bytes, int start, void *to, int count)
    TRY("void System.Runtime.InteropServices.Marshal::Copy(uint8[], int32, native int, int32)");
object type_of(object) TRY("instance class System.Type System.Object::GetType()");
object new_array(object type, int length)
    TRY("class System.Array System.Array::CreateInstance(class System.Type, int32)");
int array_length(object) TRY("instance int32 System.Array::get_Length()");
object array_element(object, int) TRY("instance object System.Array::GetValue(int32)");
void dispose(object) TRY("instance void System.IDisposable::Dispose()");

/* .NET counts time in ticks, and dates from the year 1. */
enum { TICKS_PER_SECOND = 10000000 };
#define TICKS_AT_EPOCH 621355968000000000L
long ticks_of(object date) TRY("instance int64 valuetype System.DateTime::get_Ticks()");

ALWAYS_INLINE struct timespec from_ticks(long ticks) {
  long rest = (ticks % TICKS_PER_SECOND + TICKS_PER_SECOND) % TICKS_PER_SECOND;
  return (struct timespec){(ticks - rest) / TICKS_PER_SECOND, rest * 100};
}

long __sys_clock_gettime(int clock, struct timespec *now);
long __sys_gettid(void);
long __sys_getpid(void);
