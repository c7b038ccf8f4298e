// JSON for any struct that lists its members once, in a function found by argument lookup:
//
//   void fields(Record& record, auto& visit) { visit("name", record.name); ... }
//
// Empty members are left out of the file. This header is slow to compile: keep it out of others.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "common/trace/device.h"
#include "common/trace/names.h"

namespace overlap {

using Json = nlohmann::ordered_json;

// Text from students and compilers need not be valid UTF-8.
inline std::string json_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

// How every report says what it was run on.
inline Json device_label(const Device& device) {
  return {{"kind", device.kind}, {"name", device.name}};
}

struct FieldWriter {
  Json& object;

  template <class Value>
  void operator()(const char* key, const Value& value) const {
    if constexpr (requires { value.empty(); }) {
      if (value.empty()) return;
    }
    object[key] = value;
  }

  template <class Value>
  void operator()(const char* key, const std::optional<Value>& value) const {
    if (value) object[key] = *value;
  }

  // `usual` must be the member's default, which is what a reader will assume.
  template <class Value>
  void operator()(const char* key, const Value& value,
                  const std::type_identity_t<Value>& usual) const {
    if (value != usual) object[key] = value;
  }
};

struct FieldReader {
  const Json& object;

  template <class Value>
  void operator()(const char* key, Value& value, const auto&... /*usual*/) const {
    if (const auto found = object.find(key); found != object.end()) found->get_to(value);
  }

  template <class Value>
  void operator()(const char* key, std::optional<Value>& value) const {
    if (const auto found = object.find(key); found != object.end()) value = found->get<Value>();
  }
};

template <class Record>
concept HasFields = requires(Record& record, FieldReader& reader) { fields(record, reader); };

template <HasFields Record>
void to_json(Json& json, const Record& record) {
  json = Json::object();
  FieldWriter writer{json};
  fields(const_cast<Record&>(record), writer);  // The writer changes nothing.
}

template <HasFields Record>
void from_json(const Json& json, Record& record) {
  if (!json.is_object()) throw std::invalid_argument("expected an object");
  FieldReader reader{json};
  fields(record, reader);
}

template <class Enum>
concept NamedEnum = std::is_enum_v<Enum> && requires { Names<Enum>::kAll; };

}  // namespace overlap

template <overlap::NamedEnum Enum>
struct nlohmann::adl_serializer<Enum> {
  static void to_json(overlap::Json& json, Enum value) { json = overlap::name_of(value); }

  static void from_json(const overlap::Json& json, Enum& value) {
    const auto name = json.get<std::string>();
    const auto known = overlap::from_name<Enum>(name);
    if (!known) throw std::invalid_argument("unknown name \"" + name + '"');
    value = *known;
  }
};
