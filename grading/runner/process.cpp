#include "grading/runner/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>

// Boost 1.74 uses std::exchange without including its header.
#include <utility>

#include <boost/asio/read.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/process/args.hpp>
#include <boost/process/async_pipe.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/group.hpp>
#include <boost/process/io.hpp>
#include <boost/process/start_dir.hpp>
#include <csignal>
#include <mutex>
#include <sstream>

#include "grading/runner/children.h"
#include "grading/runner/errors.h"

namespace overlap {
namespace {

namespace asio = boost::asio;
namespace bp = boost::process;

constexpr std::size_t kMostOutput = 4 << 20;

bp::environment variables_of(const Command& command) {
  bp::environment variables;
  // Not with [], whose search reads past the end of the shorter entries.
  for (const auto& [name, value] : command.environment) variables.set(name, value);
  return variables;
}

int status_from(const siginfo_t& exit) {
  return exit.si_code == CLD_EXITED ? exit.si_status : -exit.si_status;
}

}  // namespace

Environment current_environment() {
  Environment variables;
  for (const auto& entry : boost::this_process::environment()) {
    variables[entry.get_name()] = entry.to_string();
  }
  return variables;
}

std::filesystem::path find_program(const std::string& name) {
  std::istringstream folders(current_environment()["PATH"]);
  for (std::string folder; std::getline(folders, folder, ':');) {
    const auto program = std::filesystem::absolute(std::filesystem::path(folder) / name);
    if (access(program.c_str(), X_OK) == 0) return program;
  }
  return {};
}

struct Process::State {
  asio::io_context io;
  bp::pipe input;
  bp::async_pipe output{io};
  std::string unread;
  pid_t id = 0;
  bool timed_out = false;
  bool closed = false;
  std::optional<UsageWatch> watch;

  auto buffer() { return asio::dynamic_buffer(unread, kMostOutput); }

  auto on_read() {
    return [this](boost::system::error_code error, std::size_t) {
      closed = error == asio::error::eof;
    };
  }

  void finish_reading(Duration limit) {
    io.restart();
    io.run_for(limit);
    if (io.stopped()) return;
    timed_out = true;
    output.cancel();
    io.run();
  }
};

Process::Process(const Command& command) {
  std::signal(SIGPIPE, SIG_IGN);  // Writing to a dead child is an error, not our own death.
  const std::lock_guard lock(children().mutex);
  reap_killed(WNOHANG);
  try {
    state_ = std::make_unique<State>();
    fcntl(state_->input.native_sink(), F_SETFD, FD_CLOEXEC);
    fcntl(state_->output.native_source(), F_SETFD, FD_CLOEXEC);
    bp::group group;
    bp::child child(bp::exe = command.program.string(), bp::args = command.arguments,
                    variables_of(command), bp::start_dir = command.folder.string(),
                    bp::std_in<state_->input, (bp::std_out & bp::std_err)> state_->output, group);
    state_->id = child.id();
    child.detach();
    group.detach();
  } catch (const std::system_error& error) {
    throw SetupError(
        fmt::format("cannot run {}: {}", command.program.string(), error.code().message()));
  }
  children().running.emplace(state_->id, command.fragile);
  if (command.limits) state_->watch.emplace(state_->id, *command.limits);
}

// Does not wait: the driver takes a tenth of a second to take a CUDA context apart.
Process::~Process() {
  const std::lock_guard lock(children().mutex);
  if (children().running.erase(state_->id) == 0) return;
  killpg(state_->id, SIGKILL);
  children().killed.insert(state_->id);
}

void Process::send_line(const std::string& line) {
  const std::string text = line + '\n';
  try {
    state_->input.write(text.data(), static_cast<int>(text.size()));
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the next read tells.
  }
}

std::optional<std::string> Process::read_line(Duration limit) {
  asio::async_read_until(state_->output, state_->buffer(), '\n', state_->on_read());
  state_->finish_reading(limit);
  const std::size_t end = state_->unread.find('\n');
  if (end == std::string::npos) return std::nullopt;
  std::string line = state_->unread.substr(0, end);
  state_->unread.erase(0, end + 1);
  return line;
}

std::string Process::read_rest(Duration limit) {
  asio::async_read(state_->output, state_->buffer(), state_->on_read());
  state_->finish_reading(limit);
  return std::exchange(state_->unread, {});
}

bool Process::timed_out() const { return state_->timed_out; }

std::string Process::excess() const { return state_->watch ? state_->watch->excess() : ""; }

int Process::end() {
  // A child that has closed its output is usually exiting, and its status is worth a short wait.
  if (state_->closed) await_exit(state_->id, std::chrono::milliseconds(1500));
  {
    const std::lock_guard lock(children().mutex);
    killpg(state_->id, SIGKILL);
    children().running.erase(state_->id);
  }
  siginfo_t exit{};
  waitid(P_PID, state_->id, &exit, WEXITED);
  return status_from(exit);
}

Finished run_to_end(const Command& command, Duration limit) {
  Process process(command);
  std::string output = process.read_rest(limit);
  return {process.end(), process.timed_out(), std::move(output), process.excess()};
}

int run_in_foreground(const Command& command, bool output_to_errors) {
  std::signal(SIGPIPE, SIG_DFL);  // The child would inherit our ignoring it.
  std::vector<std::string> words{"-c", output_to_errors ? R"(exec "$@" >&2)" : R"(exec "$@")",
                                 "overlap", command.program};
  words.insert(words.end(), command.arguments.begin(), command.arguments.end());
  bp::child child(bp::exe = "/bin/sh", bp::args = words, variables_of(command));
  children().foreground = child.id();
  child.detach();
  siginfo_t exit{};
  while (waitid(P_PID, children().foreground, &exit, WEXITED) != 0 && errno == EINTR) {
  }
  children().foreground = 0;
  return status_from(exit);
}

void await_killed_children() {
  const std::lock_guard lock(children().mutex);
  reap_killed(0);
}

}  // namespace overlap
