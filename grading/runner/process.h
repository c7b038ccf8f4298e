// Child processes with time limits.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "grading/runner/usage_watch.h"

namespace overlap {

using Environment = std::map<std::string, std::string>;
using Duration = std::chrono::steady_clock::duration;

Environment current_environment();

struct Command {
  std::filesystem::path program;
  std::vector<std::string> arguments;
  Environment environment = current_environment();
  std::filesystem::path folder = ".";
  std::optional<Limits> limits;
  bool fragile = false;  // It leaves damage if killed, so an interrupt gives it time to finish.
};

// On PATH. Empty if it is not there.
std::filesystem::path find_program(const std::string& name);

// A child whose output and errors come through one pipe. It and all that it started are killed
// when this object goes.
class Process {
 public:
  explicit Process(const Command& command);  // Throws SetupError.
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  void send_line(const std::string& line);

  // Nothing, once the child has closed its output or the limit has passed.
  std::optional<std::string> read_line(Duration limit);

  // All the rest, up to a few megabytes.
  std::string read_rest(Duration limit);

  [[nodiscard]] bool timed_out() const;

  // The limit that it was killed for, as UsageWatch words it. Empty if none.
  [[nodiscard]] std::string excess() const;

  // Kills the child if it is still running. Returns its exit status, or minus its fatal signal.
  int end();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct Finished {
  int status;
  bool timed_out;
  std::string output;
  std::string excess;
};

Finished run_to_end(const Command& command, Duration limit);

// Runs it on this terminal, with no limit, and leaves Ctrl-C to it. Finds it as a shell would, with
// status 127 if it is not there. Returns as Process::end does.
int run_in_foreground(const Command& command, bool output_to_errors = false);

// Waits until every child that has been killed is really gone.
void await_killed_children();

}  // namespace overlap
