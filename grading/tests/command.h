// Runs the real command, as a user would. Tests run in the root of the checkout.
#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <sstream>
#include <utility>

#include "grading/runner/files.h"
#include "grading/runner/process.h"

namespace overlap {

// A path that Meson passes to the test.
inline std::string built(const char* variable) {
  const char* path = std::getenv(variable);
  if (path == nullptr) throw std::runtime_error("run this test through `meson test`");
  return path;
}

inline Command overlap_with(std::vector<std::string> arguments, const Environment& extra = {}) {
  Command command{built("OVERLAP"), std::move(arguments)};
  command.environment["CUDA_VISIBLE_DEVICES"] = "";  // The same with a GPU as without.
  command.environment["OVERLAP_STATE"] = make_scratch_folder();
  for (const auto& [name, value] : extra) command.environment[name] = value;
  return command;
}

inline constexpr std::chrono::seconds kCommandLimit{200};

inline Finished overlap_command(std::vector<std::string> arguments, const Environment& extra = {}) {
  return run_to_end(overlap_with(std::move(arguments), extra), kCommandLimit);
}

// With one space between words, so that it does not matter where lines were wrapped.
inline Finished unwrapped(Finished finished) {
  std::istringstream words(std::exchange(finished.output, {}));
  for (std::string word; words >> word;) finished.output += word + ' ';
  return finished;
}

inline fs::path file_with(const std::string& contents, const std::string& name = "lab.cu") {
  fs::path file = make_scratch_folder() / name;
  write_file(file, contents);
  return file;
}

inline std::string solution_01() { return read_file("solutions/01_streams_overlap/lab.cu"); }

// Lab 01's solution, with `code` at the start of task 1.2's function. No line moves.
inline std::string solution_01_with(const std::string& code) {
  std::string source = solution_01();
  return source.insert(source.find("  cudaStream_t streams[kMostJobs];"), code);
}

inline int line_of_inserted_code() {
  const std::string source = solution_01_with("@");
  return 1 +
         static_cast<int>(std::count(
             source.begin(), source.begin() + static_cast<std::ptrdiff_t>(source.find('@')), '\n'));
}

}  // namespace overlap

#define CHECK_SAYS(finished, text) \
  CHECK_MESSAGE((finished).output.find(text) != std::string::npos, (finished).output)
#define CHECK_OMITS(finished, text) \
  CHECK_MESSAGE((finished).output.find(text) == std::string::npos, (finished).output)
