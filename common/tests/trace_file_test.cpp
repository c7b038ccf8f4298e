#include "common/trace/trace_file.h"

#include <doctest/doctest.h>

#include <fstream>
#include <sstream>

#include "common/tests/trace_builder.h"

using namespace overlap;

namespace {

std::string text_of(const Trace& trace) {
  std::ostringstream out;
  write_trace(trace, out);
  return out.str();
}

std::string sample() {
  TraceBuilder program;
  program.launch(program.stream());
  program.trace.executions = {
      {0, false, 0, {{5, 1'798'877'075'234'085'761, 1'798'877'075'234'085'799}}}};
  return text_of(program.trace);
}

Trace parse(const std::string& text) {
  std::istringstream in(text);
  return read_trace(in);
}

std::string error_in(const std::string& text) {
  try {
    parse(text);
  } catch (const TraceError& error) {
    return error.what();
  }
  return "no error";
}

std::string edited(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

}  // namespace

#define CHECK_ERROR(text, expected)                                  \
  do {                                                               \
    const std::string error = error_in(text);                        \
    CHECK_MESSAGE(error.find(expected) != std::string::npos, error); \
  } while (false)

TEST_CASE("times on the GPU's clock survive to the nanosecond") {
  CHECK(parse(sample()).executions.at(0).blocks.at(0).end == 1'798'877'075'234'085'799);
}

TEST_CASE("every recorded trace is read whole") {
  int count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator("solutions")) {
    if (entry.path().extension() != ".jsonl") continue;
    std::ostringstream original;
    original << std::ifstream(entry.path()).rdbuf();
    CHECK_MESSAGE((text_of(load_trace(entry.path())) == original.str()), entry.path().string());
    ++count;
  }
  CHECK(count > 100);
}

TEST_CASE("a trace that is cut short anywhere is refused") {
  const std::string text = sample();
  for (std::size_t length = 0; length + 1 < text.size(); ++length) {
    CHECK_THROWS_AS(parse(text.substr(0, length)), TraceError);
  }
  CHECK_ERROR(text.substr(0, text.size() - 30), "truncated");
}

TEST_CASE("a bad trace gets an error that says what is wrong") {
  CHECK_ERROR("name,score\n", "not an Overlap trace");
  CHECK_ERROR(R"({"traceEvents":[]})", "not an Overlap trace");
  CHECK_ERROR(edited(sample(), R"("version":1)", R"("version":2)"), "format version 2");
  CHECK_ERROR(edited(sample(), R"("stream":1)", R"("stream":9)"), "refers to stream 9");
  CHECK_ERROR(edited(sample(), R"("action":"kernel")", R"("action":"warp")"), "unknown name");
}

TEST_CASE("output that is not UTF-8 does not stop a trace from being written") {
  CHECK(parse(text_of({.output = "a\xff\n"})).output == "a\xef\xbf\xbd\n");
}
