/* glibc's own dlsym. GPU memory limiters wrap dlsym, and would answer a library that looks for what
   lies behind it with that library itself. */
#ifndef OS_UNHOOKED_H
#define OS_UNHOOKED_H

#include <dlfcn.h>

#ifdef __aarch64__
#define FIRST_GLIBC "GLIBC_2.17"
#else
#define FIRST_GLIBC "GLIBC_2.2.5"
#endif

/* A macro, because RTLD_NEXT starts from the file that makes the call. */
#define UNHOOKED_DLSYM(library, name) \
    (__extension__(__typeof__(dlsym) *) dlvsym(RTLD_DEFAULT, "dlsym", FIRST_GLIBC))(library, name)

#endif
