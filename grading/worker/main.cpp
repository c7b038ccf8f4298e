// The one process that loads student code. It runs scenarios on request, and judges nothing.
//
//   overlap-worker [--no-context]
//   overlap-worker --debug|--unrecorded SCENARIOS SCENARIO STUDENT_LIBRARY SEED
//
// overlap-model-worker is the same program, linked with the model.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <string_view>

#include "common/cuda/device_query.h"
#include "common/recorder/recorder.h"
#include "common/scenario/perform.h"
#include "common/scenario/workbench.h"
#include "common/trace/trace_file.h"
#include "grading/worker/last_words.h"
#include "grading/worker/protocol.h"

namespace overlap {
namespace {

void redirect(int descriptor, const char* file, int flags) {
  const int opened = open(file, flags, 0600);
  if (opened < 0) throw std::system_error(errno, std::generic_category(), file);
  dup2(opened, descriptor);
  close(opened);
}

// The pipes to the runner. They move off the standard streams, which become the student's.
class Channel {
 public:
  Channel() {
    redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
    capture_output("/dev/null");
    std::setvbuf(stdout, nullptr, _IONBF, 0);  // What was printed before a crash is kept.
  }

  static void capture_output(const std::string& file) {
    redirect(STDOUT_FILENO, file.c_str(), O_WRONLY | O_CREAT | O_TRUNC);
    dup2(STDOUT_FILENO, STDERR_FILENO);
  }

  [[nodiscard]] std::optional<WorkerRequest> receive() const {
    std::string line;
    for (int letter = std::fgetc(requests_); letter != '\n'; letter = std::fgetc(requests_)) {
      if (letter == EOF) return std::nullopt;
      line += static_cast<char>(letter);
    }
    return Json::parse(line).get<WorkerRequest>();
  }

  void send(const WorkerReply& reply) const { dprintf(replies_, "%s\n", json_text(reply).c_str()); }
  [[nodiscard]] int replies() const { return replies_; }

 private:
  std::FILE* requests_ = fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "r");
  int replies_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
};

// Writes past the limit fail, so a flood of output cannot fill the disk.
void limit_file_sizes() {
  constexpr rlim_t kLargestFile = 256 << 20;
  const rlimit size{kLargestFile, kLargestFile};
  setrlimit(RLIMIT_FSIZE, &size);
  std::signal(SIGXFSZ, SIG_IGN);
}

Scenario find_scenario(const WorkerRequest& request) {
  void* library = dlopen(request.scenarios_library.c_str(), RTLD_NOW | RTLD_LOCAL);
  const std::string symbol = "overlap_scenario_" + request.scenario;
  void* scenario = library == nullptr ? nullptr : dlsym(library, symbol.c_str());
  if (scenario == nullptr) throw std::runtime_error(dlerror());
  return reinterpret_cast<void (*)(Run&)>(scenario);
}

bool serve(const WorkerRequest& request) {
  const Scenario scenario = find_scenario(request);
  Channel::capture_output(request.output_file);
  Trace trace{.scenario = request.scenario, .seed = request.seed, .notes = request.notes};
  alarm(request.limit_s);
  const bool reusable = perform(scenario, request.student_library, trace);
  alarm(0);
  save_trace(trace, request.trace_file);
  return reusable;
}

void run_worker(const Channel& channel, bool with_context) {
  limit_file_sizes();
  WorkerReply hello;
  if (with_context) require_gpu();  // First, because CUPTI's error would not say what is missing.
  recorder::attach();
  if (with_context) {
    hello.device = Workbench::get().device();
    Workbench::grow_driver_pools();
    unsetenv("CUDA_DEVICE_MAX_CONNECTIONS");  // CUDA has read it, and a task may keep it secret.
  }
  leave_last_words_on(channel.replies());
  channel.send(hello);
  while (const auto request = channel.receive()) channel.send({.reusable = serve(*request)});
}

int run_unrecorded(const WorkerRequest& request) try {
  Trace trace{.scenario = request.scenario, .seed = request.seed};
  perform_unrecorded(find_scenario(request), request.student_library, trace);
  const bool gave_up = std::ranges::any_of(trace.executions, &Execution::gave_up);
  std::printf("The scenario ended. %zu jobs ran%s.\n", trace.executions.size(),
              gave_up ? ", and some stopped waiting at a meeting or a gate" : "");
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

}  // namespace
}  // namespace overlap

// NOLINTNEXTLINE(bugprone-exception-escape): if a reply cannot be sent, there is nobody to tell.
int main(int argc, char** argv) {
  using namespace overlap;
  if (argc == 6) {
    if (std::string_view(argv[1]) == "--debug") Workbench::relax_limits();
    return run_unrecorded({argv[2], argv[4], argv[3], std::strtoull(argv[5], nullptr, 10)});
  }
  const Channel channel;
  try {
    run_worker(channel, argc < 2 || std::string_view(argv[1]) != "--no-context");
  } catch (const NoUsableGpu& error) {
    channel.send({.error = error.what(), .gpu_absent = error.absent});
  } catch (const std::exception& error) {
    channel.send({.error = error.what()});
  }
  _exit(0);  // The driver frees the context faster than CUDA's own exit handlers do.
}
