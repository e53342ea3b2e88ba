/* Running shell commands: system and popen. The command has the process's real standard streams,
 * whatever C's descriptors have since become. */
#include "dotnet/file.h"
#include "stdio/stream.h"
#include <stdlib.h>

#define PROCESS "[System]System.Diagnostics.Process"
#define SETTINGS PROCESS "StartInfo"
#define VARIABLES "[System]System.Collections.Specialized.StringDictionary"
object new_settings(object program, object arguments)
    TRY("instance void " SETTINGS "::.ctor(string, string)");
void use_desktop(object, bool) TRY("instance void " SETTINGS "::set_UseShellExecute(bool)");
void pipe_input(object, bool) TRY("instance void " SETTINGS "::set_RedirectStandardInput(bool)");
void pipe_output(object, bool) TRY("instance void " SETTINGS "::set_RedirectStandardOutput(bool)");
object variables_of(object)
    TRY("instance class " VARIABLES " " SETTINGS "::get_EnvironmentVariables()");
void clear_variables(object) TRY("instance void " VARIABLES "::Clear()");
void set_variable(object, object name, object value)
    TRY("instance void " VARIABLES "::set_Item(string, string)");
object start(object settings) TRY("class " PROCESS " " PROCESS "::Start(class " SETTINGS ")");
object writer_of(object)
    TRY("instance class System.IO.StreamWriter " PROCESS "::get_StandardInput()");
object reader_of(object)
    TRY("instance class System.IO.StreamReader " PROCESS "::get_StandardOutput()");
object under_writer(object)
    TRY("instance class System.IO.Stream System.IO.StreamWriter::get_BaseStream()");
object under_reader(object)
    TRY("instance class System.IO.Stream System.IO.StreamReader::get_BaseStream()");
void wait_for_exit(object) TRY("instance void " PROCESS "::WaitForExit()");
int exit_code(object) TRY("instance int32 " PROCESS "::get_ExitCode()");
object text_before(object, int start, int length)
    TRY("instance string System.String::Substring(int32, int32)");
int find_character(object, int) TRY("instance int32 System.String::IndexOf(char)");

static void set_text(object variables, object name, const char *text) {
  LOCAL value = __new_string(text);
  set_variable(variables, name, value);
}

/* The command travels in a variable, since each runtime splits a command line in its own way. */
static object start_shell(const char *command, char mode) {
  bool is_windows = __is_windows();
  LOCAL program = __new_string(is_windows ? "cmd.exe" : "/bin/sh");
  LOCAL arguments = __new_string(is_windows ? "/d /c %__COMMAND%"
                                            : "-c \"eval \\\"unset __COMMAND; $__COMMAND\\\"\"");
  LOCAL settings = new_settings(program, arguments);
  use_desktop(settings, false), pipe_input(settings, mode == 'w'),
      pipe_output(settings, mode == 'r');
  LOCAL variables = variables_of(settings);
  clear_variables(variables);
  for (char **entry = __environ; entry && *entry; entry++) {
    const char *equals = strchr(*entry, '=');
    LOCAL whole = __new_string(*entry);
    LOCAL name = equals ? text_before(whole, 0, find_character(whole, '=')) : NULL;
    if (name && equals != *entry) set_text(variables, name, equals + 1);
  }
  LOCAL name = __new_string("__COMMAND");
  set_text(variables, name, command);
  return checked(__outcome(0)) ? NULL : start(settings);
}

static int finish(object given) {
  LOCAL process = given;
  wait_for_exit(process);
  int status = (exit_code(process) & 255) << 8;
  dispose(process);
  return checked(__outcome(status));
}

int system(const char *command) {
  if (!command) return 1;
  object process = start_shell(command, 0);
  return process ? finish(process) : (checked(__outcome(0)), -1);
}

struct command {
  FILE stream;
  object process;
};

FILE *popen(const char *command, const char *mode) {
  bool writes = *mode == 'w';
  if (!writes && *mode != 'r') return fail_null(EINVAL);
  object process = start_shell(command, *mode);
  if (!process) return checked(__outcome(0)), NULL;
  LOCAL text = writes ? writer_of(process) : reader_of(process);
  int fd = checked(__add_file(PIPE, writes ? O_WRONLY : O_RDONLY,
                              writes ? under_writer(text) : under_reader(text), NULL));
  FILE *stream = fd < 0 ? NULL
                        : __new_stream(sizeof(struct command), writes ? CAN_WRITE : CAN_READ,
                                       &__file_device, fd);
  if (!stream) return __sys_close(fd), __dotnet_release(process), NULL;
  stream->child_process = true, ((struct command *)stream)->process = process;
  return stream;
}

int pclose(FILE *stream) {
  object process = stream->child_process ? ((struct command *)stream)->process : NULL;
  fclose(stream);
  return process ? finish(process) : fail(ECHILD);
}
