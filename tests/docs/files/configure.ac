AC_INIT([app], [1])
AC_PROG_CC
AC_PROG_RANLIB
AC_CHECK_FUNC([strdup], [], [AC_MSG_ERROR([no strdup])])
AC_OUTPUT
