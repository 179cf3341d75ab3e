AC_PREREQ([2.69])
AC_INIT([spritescope], [0.3.0])
AC_CONFIG_SRCDIR([engine/world/world.h])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_MSG_CHECKING([whether $CC is new enough])
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#if defined __clang__ ? __clang_major__ < 22 : __GNUC__ < 16
#error
#endif
]])], [AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])
    AC_MSG_ERROR([$CC is too old: spritescope needs GCC 16 or Clang 22. Name one with CC=...])])
AM_PROG_AR
AC_PROG_RANLIB
AC_CANONICAL_HOST
AC_SEARCH_LIBS([floor], [m])
AC_SEARCH_LIBS([pthread_create], [pthread])

PKG_CHECK_MODULES([ENGINE], [glib-2.0 >= 2.74 yaml-0.1 jansson libpng stb zlib libisal liblzma minizip libpcre2-8 sqlite3])
PKG_CHECK_MODULES([TERMINAL], [ncursesw tickit >= 0.4.3])
PKG_CHECK_MODULES([TESTING], [cunit pixman-1], [have_testing=yes], [have_testing=no])
AM_CONDITIONAL([HAVE_TESTING], [test "$have_testing" = yes])
PKG_CHECK_MODULES([SDL2], [sdl2 >= 2.0.18 libdw glib-2.0 libpng], [have_sdl2=yes], [have_sdl2=no])
AM_CONDITIONAL([HAVE_SDL2], [test "$have_sdl2" = yes])

dnl -isystem suppresses warnings in the libraries' headers.
LIBRARY_CFLAGS=`echo " $ENGINE_CFLAGS $TERMINAL_CFLAGS $TESTING_CFLAGS" |
    sed 's/ -I/ -isystem /g; s/-D_XOPEN_SOURCE=[[0-9]]*//g'`
AC_SUBST([LIBRARY_CFLAGS])

dnl The kernels are compiled a second time for AVX2, and chosen at run time.
AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])

WARNING_CFLAGS="-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes \
-Wold-style-definition -Wwrite-strings -Wcast-qual -Wpointer-arith -Wundef -Wvla \
-Wredundant-decls -Wimplicit-fallthrough -Wfloat-conversion"
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
