// The spelling of enumerators in files and messages.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace overlap {

// Specialise with `kAll`: an array with each enumerator's name, in order.
template <class Enum>
struct Names;

template <class Enum>
constexpr std::string_view name_of(Enum value) {
  return Names<Enum>::kAll.at(static_cast<std::size_t>(value));
}

template <class Enum>
constexpr std::optional<Enum> from_name(std::string_view name) {
  for (std::size_t i = 0; i < Names<Enum>::kAll.size(); ++i) {
    if (Names<Enum>::kAll[i] == name) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace overlap
