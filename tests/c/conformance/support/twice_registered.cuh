#pragma once

template <typename T> __global__ void store_unit(T *out) {
    *out = UNIT;
}
