#pragma once

#include <boost/core/demangle.hpp>
#include <string>

namespace overlap {

// "overlap::work" for "_ZN7overlap4workENS_3JobE".
inline std::string kernel_name(const char* symbol) {
  if (symbol == nullptr) return {};
  std::string name = boost::core::demangle(symbol);
  if (!name.ends_with(')')) return name;
  int depth = 0;
  for (std::size_t i = name.size(); i-- > 0;) {
    depth += static_cast<int>(name[i] == ')') - static_cast<int>(name[i] == '(');
    if (depth == 0) return name.substr(0, i);
  }
  return name;
}

}  // namespace overlap
