/* Permissions. .NET has them on Unix. Mono can set them, by a private method, but not read them;
 * Windows has none. Where they cannot be read, a file seems to be its owner's alone, so that a copy
 * with the same mode is never more open than the original. */
#include "dotnet/file.h"

int mode_of(object) TRY("instance " UNIX_MODE " System.IO.FileSystemInfo::get_UnixFileMode()");
void set_mode(object path, int) TRY("void System.IO.File::SetUnixFileMode(string, " UNIX_MODE ")");
object to_enum(object type, int) TRY("object System.Enum::ToObject(class System.Type, int32)");
object to_type(object, object type)
    TRY("object System.Convert::ChangeType(object, class System.Type)");
void set_element(object array, object, int)
    TRY("instance void System.Array::SetValue(object, int32)");
object
invoke(object type, object name, int how, object binder, object target, object arguments) TRY(
    "instance object System.Type::InvokeMember(string, valuetype System.Reflection.BindingFlags, "
    "class System.Reflection.Binder, object, object[])");
int to_int(object) TRY("int32 System.Convert::ToInt32(object)");

bool __has_modes(void) { return !__dotnet_is_mono() && !__is_windows(); }

int __mode_of(object info, int type) {
  enum { READ_ONLY = 1 };
  return __has_modes()                     ? mode_of(info)
         : type == S_IFDIR                 ? 0700
         : attributes_of(info) & READ_ONLY ? 0400
                                           : 0600;
}

/* Gives a value of an enum, or with `as_int` a plain number, as an object. */
static object boxed(const char *enum_name, int value, bool as_int) {
  LOCAL type = __type_named(enum_name);
  LOCAL int_type = __type_named("System.Int32");
  LOCAL member = to_enum(type, value);
  return to_type(member, as_int ? int_type : type);
}

/* Calls a method or sets a property by its name. */
static object reflect(object type, const char *member, int how, object target, int count,
                      const object values[]) {
  LOCAL name = __new_string(member);
  LOCAL element_type = __type_named("System.Object");
  LOCAL arguments = new_array(element_type, count);
  for (int i = 0; i < count; i++) set_element(arguments, values[i], i);
  return invoke(type, name, how, NULL, target, arguments);
}

/* The property's type is generic, which only reflection can name from here. */
void __set_create_mode(object options, int mode) {
  enum { SET_PUBLIC_PROPERTY = 0x2014 };
  LOCAL type = type_of(options);
  LOCAL value = boxed("System.IO.UnixFileMode", mode, false);
  LOCAL none = reflect(type, "UnixCreateMode", SET_PUBLIC_PROPERTY, options, 1, &value);
}

long __change_mode(object path, int mode) {
  enum { CALL_PRIVATE_STATIC = 0x128 };
  if (!__type_at(path, true)) return -ENOENT;
  if (__is_windows()) return 0;
  if (__has_modes()) return set_mode(path, mode & 07777), __outcome(0);
  LOCAL type = __type_named("Interop+Sys");
  LOCAL value = boxed("System.IO.FileAttributes", mode & 07777, true);
  LOCAL result = reflect(type, "ChMod", CALL_PRIVATE_STATIC, NULL, 2, (object[]){path, value});
  return __outcome(to_int(result) ? -EPERM : 0);
}

long __sys_fchmodat(int folder, const char *name, int mode) {
  PATH_AT(path, folder, name);
  return __change_mode(path, mode);
}

long __sys_fchmod(int fd, int mode) {
  FILE_AT(file, fd);
  return file->path ? __change_mode(file->path, mode) : -EPERM;
}
