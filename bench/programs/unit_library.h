// Space for fatbin wrappers in a library's static storage, which is where nvcc puts them.
#pragma once

#include "../unit.h"

#include <array>
#include <optional>

constexpr size_t MOST_UNITS = 4500;
using Units = std::array<std::optional<Unit>, MOST_UNITS>;
