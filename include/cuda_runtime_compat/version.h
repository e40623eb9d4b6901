/* Which major is declared: 13, unless CUDA_COMPAT_MAJOR is defined as 12. It must be that of the
   library that the program links, since some functions and structs differ under one name. */
#ifndef CUDA_RUNTIME_COMPAT_VERSION_H
#define CUDA_RUNTIME_COMPAT_VERSION_H

#ifndef CUDA_COMPAT_MAJOR
#define CUDA_COMPAT_MAJOR 13
#endif

#if CUDA_COMPAT_MAJOR == 13
#define CUDART_VERSION 13050
#define CUDA_COMPAT_IN_12(name, suffix) name
#elif CUDA_COMPAT_MAJOR == 12
#define CUDART_VERSION 12090
#define CUDA_COMPAT_IN_12(name, suffix) name##suffix
#else
#error "CUDA_COMPAT_MAJOR must be 12 or 13"
#endif

#endif
