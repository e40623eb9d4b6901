// Creates channel descriptors from a C++ type or a cudaChannelFormatKind.
#ifndef CUDART_LITE_SHIM_CHANNEL_OVERLOADS_H
#define CUDART_LITE_SHIM_CHANNEL_OVERLOADS_H

#include "vector_types.h"

#include <cuda_runtime_compat.h>
#include <type_traits>

namespace cudart_lite_shim {

inline cudaChannelFormatDesc channels(int count, int bits, cudaChannelFormatKind kind) {
    return {count > 0 ? bits : 0, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0,
            kind};
}

template <class Element> cudaChannelFormatDesc channels_of(size_t bytes) {
    const int count = static_cast<int>(bytes / sizeof(Element));
    if (!std::is_arithmetic<Element>::value || std::is_same<Element, bool>::value ||
        sizeof(Element) > 4 || count == 3)
        return channels(0, 0, cudaChannelFormatKindNone);
    const cudaChannelFormatKind integer = std::is_signed<Element>::value
                                              ? cudaChannelFormatKindSigned
                                              : cudaChannelFormatKindUnsigned;
    return channels(count, 8 * sizeof(Element),
                    std::is_floating_point<Element>::value ? cudaChannelFormatKindFloat : integer);
}

template <class T> struct Element {
    using Type = T;
};
#define CUDART_LITE_ELEMENTS(prefix, T)     \
    template <> struct Element<prefix##1> { \
        using Type = T;                     \
    };                                      \
    template <> struct Element<prefix##2> { \
        using Type = T;                     \
    };                                      \
    template <> struct Element<prefix##4> { \
        using Type = T;                     \
    };
CUDART_LITE_VECTORS_BUT_3(CUDART_LITE_ELEMENTS)
CUDART_LITE_NARROW_VECTORS(CUDART_LITE_ELEMENTS)

// Within each family the kinds are numbered in a regular order.
inline cudaChannelFormatDesc channels_for(cudaChannelFormatKind kind) {
    if (kind == cudaChannelFormatKindNV12)
        return channels(3, 8, kind);
    if (kind == cudaChannelFormatKindUnsignedNormalized1010102)
        return {10, 10, 10, 2, kind};
    if (kind >= cudaChannelFormatKindUnsigned8SemiPlanar420)
        return channels(3, (kind - cudaChannelFormatKindUnsigned8SemiPlanar420) % 2 ? 16 : 8, kind);
    const int compressed = (kind - cudaChannelFormatKindUnsignedBlockCompressed4) / 2;
    if (kind >= cudaChannelFormatKindUnsignedBlockCompressed4 && compressed < 3)
        return channels(1 + compressed, compressed == 2 ? 16 : 8, kind);
    if (kind >= cudaChannelFormatKindUnsignedBlockCompressed1)
        return channels(4, 8, kind);
    const int normalised = kind - cudaChannelFormatKindUnsignedNormalized8X1;
    if (normalised >= 0)
        return channels(1 << normalised % 3, normalised / 3 % 2 ? 16 : 8, kind);
    return channels(0, 0, cudaChannelFormatKindNone);
}

} // namespace cudart_lite_shim

template <class T> cudaChannelFormatDesc cudaCreateChannelDesc() {
    return cudart_lite_shim::channels_of<typename cudart_lite_shim::Element<T>::Type>(sizeof(T));
}

template <cudaChannelFormatKind kind> cudaChannelFormatDesc cudaCreateChannelDesc() {
    return cudart_lite_shim::channels_for(kind);
}

#define CUDART_LITE_NAMED_CHANNELS(name, count, bits, kind)                          \
    inline cudaChannelFormatDesc cudaCreateChannelDesc##name() {                     \
        return cudart_lite_shim::channels(count, bits, cudaChannelFormatKind##kind); \
    }
CUDART_LITE_NAMED_CHANNELS(Half, 1, 16, Float)
CUDART_LITE_NAMED_CHANNELS(Half1, 1, 16, Float)
CUDART_LITE_NAMED_CHANNELS(Half2, 2, 16, Float)
CUDART_LITE_NAMED_CHANNELS(Half4, 4, 16, Float)
CUDART_LITE_NAMED_CHANNELS(NV12, 3, 8, NV12)

#endif
