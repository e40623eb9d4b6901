/* Selects the major version to declare: 13, unless CUDA_COMPAT_MAJOR is defined as 12. It must
   match the linked library, since some functions and structs differ between versions but keep their
   names. */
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
