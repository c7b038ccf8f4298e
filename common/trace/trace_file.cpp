#include "common/trace/trace_file.h"

#include <fmt/format.h>

#include <fstream>

#include "common/trace/trace_fields.h"
#include "common/trace/validate.h"

namespace overlap {
namespace {

constexpr const char* kFormat = "overlap-trace";
constexpr const char* kLastLine = R"({"end":true})";

Trace read_header(const std::string& line) {
  const Json header = Json::parse(line, nullptr, /*allow_exceptions=*/false);
  if (!header.is_object() || header.value("format", Json()) != kFormat) {
    throw TraceError("this is not an Overlap trace");
  }
  const int version = header.at("version").get<int>();
  if (version > kTraceVersion) {
    throw TraceError(
        fmt::format("the trace has format version {}, and this Overlap reads up to {}: upgrade it",
                    version, kTraceVersion));
  }
  return header.get<Trace>();
}

void read_record(const std::string& line, Trace& trace) {
  const Json record = Json::parse(line);
  bool known = false;
  for_each_list(trace, [&](const char* key, auto& list) {
    if (const auto found = record.find(key); found != record.end()) {
      found->get_to(list.emplace_back());
      known = true;
    }
  });
  if (!known) throw std::invalid_argument("unknown kind of record");
}

}  // namespace

void write_trace(const Trace& trace, std::ostream& out) {
  Json header{{"format", kFormat}, {"version", kTraceVersion}};
  header.update(Json(trace));
  out << json_text(header) << '\n';
  for_each_list(trace, [&](const char* key, const auto& list) {
    for (const auto& element : list) out << "{\"" << key << "\":" << json_text(element) << "}\n";
  });
  out << kLastLine << '\n';
}

void save_trace(const Trace& trace, const std::filesystem::path& file) {
  std::ofstream out(file);
  write_trace(trace, out);
  out.close();
  if (!out) throw TraceError(fmt::format("cannot write {}", file.string()));
}

Trace read_trace(std::istream& in) {
  std::string line;
  int number = 1;
  try {
    std::getline(in, line);
    Trace trace = read_header(line);
    while (std::getline(in, line)) {
      ++number;
      if (line.starts_with(kLastLine)) {
        validate(trace);
        return trace;
      }
      if (!in.eof()) read_record(line, trace);  // A line that was cut short has no newline.
    }
  } catch (const TraceError&) {
    throw;
  } catch (const std::exception& error) {
    throw TraceError(fmt::format("line {} of the trace is damaged: {}", number, error.what()));
  }
  throw TraceError(fmt::format("the trace is truncated: it stops at line {}", number));
}

Trace load_trace(const std::filesystem::path& file) {
  std::ifstream in(file);
  if (!in) throw TraceError(fmt::format("cannot read {}", file.string()));
  try {
    return read_trace(in);
  } catch (const TraceError& error) {
    throw TraceError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace overlap
