/* Strings, arrays and exceptions. */
#include "dotnet/runtime.h"
#include <string.h>

object new_encoding(bool marks, bool is_strict)
    METHOD("instance void System.Text.UTF8Encoding::.ctor(bool, bool)");
object decode(object encoding, const char *, int)
    TRY("instance string System.Text.Encoding::GetString(uint8*, int32)");
object usual_encoding(void) METHOD("class System.Text.Encoding System.Text.Encoding::get_UTF8()");
object encode(object encoding, object string)
    TRY("instance uint8[] System.Text.Encoding::GetBytes(string)");
object name_of(object) METHOD("instance string System.Reflection.MemberInfo::get_Name()");
int result_of(object exception) METHOD("instance int32 System.Exception::get_HResult()");
object type_named(object) METHOD("class System.Type System.Type::GetType(string)");
object line_end(void) METHOD("string System.Environment::get_NewLine()");
int string_length(object) METHOD("instance int32 System.String::get_Length()");

/* Strict, because two names that are not UTF-8 must not become one. */
object __new_string(const char *text) {
  LOCAL encoding = new_encoding(false, true);
  return decode(encoding, text, min_size(strlen(text), INT_MAX));
}

size_t __copy_text(object string, char *buffer, size_t size) {
  LOCAL encoding = usual_encoding();
  LOCAL bytes = encode(encoding, string);
  size_t length = array_length(bytes), copied = min_size(length, size - 1);
  if (size) copy_from_bytes(bytes, 0, buffer, copied), buffer[copied] = 0;
  return length;
}

object __type_named(const char *text) {
  LOCAL name = __new_string(text);
  return type_named(name);
}

object __new_bytes(int count) {
  LOCAL type = __type_named("System.Byte");
  return new_array(type, count);
}

bool __is_windows(void) {
  LOCAL text = line_end();
  return string_length(text) == 2;
}

static _Thread_local int first_error;

long __outcome(long result) {
  int error = first_error;
  first_error = 0;
  return error ? -error : result;
}

static int error_of(object exception) {
  // An IOException has Windows' code, or on Unix sometimes the errno itself. Those up to ERANGE are
  // the same on every Unix.
  static const struct {
    u32 code;
    int error;
  } codes[] = {
      {0x80070002, ENOENT},       {0x80070003, ENOENT},    {0x80070004, EMFILE},
      {0x80070005, EACCES},       {0x8007000e, ENOMEM},    {0x80070011, EXDEV},
      {0x80070020, EAGAIN},       {0x80070021, EAGAIN},    {0x80070027, ENOSPC},
      {0x80070050, EEXIST},       {0x80070057, EINVAL},    {0x8007006d, EPIPE},
      {0x80070070, ENOSPC},       {0x80070091, ENOTEMPTY}, {0x800700b7, EEXIST},
      {0x800700ce, ENAMETOOLONG}, {0x80131502, EINVAL},    {0x80131515, EINVAL},
  };
  static const struct {
    const char *name;
    int error;
  } classes[] = {{"DecoderFallback", EILSEQ},
                 {"Missing", ENOSYS},
                 {"TypeLoad", ENOSYS},
                 {"PlatformNotSupported", ENOSYS}};
  LOCAL type = type_of(exception);
  LOCAL name = name_of(type);
  char text[32];
  __copy_text(name, text, sizeof text);
  for (size_t i = 0; i < COUNT(classes); i++)
    if (!strncmp(text, classes[i].name, strlen(classes[i].name))) return classes[i].error;
  u32 code = result_of(exception);
  for (size_t i = 0; i < COUNT(codes); i++)
    if (codes[i].code == code) return codes[i].error;
  return code - 1 < ERANGE ? (int)code : EIO;
}

void __dotnet_caught(object exception) {
  if (!first_error) first_error = error_of(exception);
  __dotnet_release(exception);
}
