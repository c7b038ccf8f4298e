// Strict reading of the course's YAML files: a misspelt key must not pass for an absent one.
#pragma once

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <initializer_list>

#include "grading/runner/errors.h"
#include "grading/runner/files.h"

namespace overlap {

[[noreturn]] inline void reject(const YAML::Node& node, const std::string& problem) {
  throw YAML::Exception(node.Mark(), problem);
}

inline void allow_keys(const YAML::Node& map, std::initializer_list<std::string_view> keys) {
  for (const auto& entry : map) {
    const auto key = entry.first.as<std::string>();
    if (std::ranges::find(keys, key) == keys.end()) reject(entry.first, "unknown key " + key);
  }
}

template <class Value = std::string>
Value required(const YAML::Node& map, const char* key) {
  if (!map[key]) reject(map, fmt::format("{} is missing", key));
  return map[key].as<Value>();
}

template <class Value = std::string>
Value optional(const YAML::Node& map, const char* key) {
  return map[key] ? map[key].as<Value>() : Value{};
}

// Passes the file's root to `read`, and turns its errors into ones that name the file and line.
auto read_yaml(const fs::path& file, const auto& read) {
  try {
    return read(YAML::Load(read_file(file)));
  } catch (const YAML::Exception& error) {
    throw SetupError(fmt::format("{}:{}: {}", file.string(), error.mark.line + 1, error.msg));
  }
}

}  // namespace overlap
