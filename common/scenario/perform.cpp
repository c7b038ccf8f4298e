#include "common/scenario/perform.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <tuple>

#include "common/cuda/device_query.h"
#include "common/cuda/error.h"
#include "common/recorder/recorder.h"
#include "common/scenario/host_threads.h"
#include "common/scenario/run.h"

namespace overlap {
namespace {

RecorderHooks hooks_for(const Trace& trace) {
  return {
      .job_of =
          [&trace](const void* kernel, void** arguments) {
            const int job = Workbench::job_of(kernel, arguments);
            return job >= 0 && job < std::ssize(trace.jobs) ? job : kNone;
          },
      .student_frames =
          [] {
            std::array<std::uint64_t, 6> room{};
            const auto frames = StudentCode::find_frames(room);
            return Frames(frames.begin(), frames.end());
          },
      .entering =
          [](bool waits) { waits ? host_threads::begin_wait() : host_threads::note_activity(); },
      .leaving =
          [](const Call&, bool waited) {
            waited ? host_threads::end_wait() : host_threads::note_activity();
          },
      .memory_of = Workbench::slice_of,
  };
}

// Can the course's own code fill this GPU, and keep it for a few milliseconds?
Control run_control() {
  Workbench::get().reset();
  Trace trace;
  Run run(trace, nullptr);
  constexpr int kThreads = 256;
  const Stream stream = make_stream();
  run.launch(run.job({.name = "control",
                      .meeting = run.meeting(1),
                      .blocks = run.wave(kThreads),
                      .threads = kThreads,
                      .tile_us = 3000}),
             stream);
  {
    const host_threads::Waiting waiting;
    run.finish();
  }
  const Execution& execution = trace.executions.at(0);
  return {!execution.gave_up, execution.longest_pause};
}

// These change the context in ways that Workbench::reset does not undo.
bool changes_the_context(const Call& call) {
  return call.name.starts_with("cudaDeviceSet") || call.name == "cudaDeviceReset" ||
         call.name == "cudaSetDeviceFlags" || call.name == "cudaFuncSetCacheConfig" ||
         call.name == "cudaThreadExchangeStreamCaptureMode";
}

// One that is left over can still be current, and takes memory that later tasks may need.
bool leaks_a_green_context(const Trace& trace) {
  return std::ranges::count(trace.calls, "cuGreenCtxCreate", &Call::name) !=
         std::ranges::count(trace.calls, "cuGreenCtxDestroy", &Call::name);
}

// Later code can be given the same address, and would find other pages pinned under it.
bool leaves_memory_registered(const Trace& trace) {
  const auto successes = [&](std::string_view name) {
    return std::ranges::count_if(
        trace.calls, [&](const Call& call) { return call.name == name && call.error.empty(); });
  };
  return successes("cudaHostRegister") > successes("cudaHostUnregister");
}

bool leaks_handles(const Trace& trace) {
  int alive = 0;
  for (const Call& call : trace.calls) {
    if (call.name.starts_with("cudaStreamCreate") || call.name.starts_with("cudaEventCreate"))
      ++alive;
    if (call.name == "cudaStreamDestroy" || call.name == "cudaEventDestroy") --alive;
  }
  return alive > 0;
}

void free_forgotten_temporaries(const Trace& trace) {
  for (const BufferInfo& buffer : trace.buffers) {
    const auto frees_it = [&](const Call& call) {
      const Action action = call.request.action;
      return (action == Action::kFree || action == Action::kFreeInStream) &&
             call.request.target == buffer.address;
    };
    if (buffer.temporary && std::ranges::none_of(trace.calls, frees_it)) {
      cudaFree(reinterpret_cast<void*>(buffer.address));
    }
  }
}

Failure current_failure() {
  try {
    throw;
  } catch (const NoUsableGpu& error) {
    return {Cause::kCudaError, error.what()};  // Other workers have one, so the student hid it.
  } catch (const CudaError& error) {
    return {Cause::kCudaError, error.what()};
  } catch (const ScenarioFailure& failure) {
    return {failure.cause(), failure.what()};
  } catch (const std::exception& error) {
    return {Cause::kCrash, std::string("An exception was not caught: ") + error.what()};
  } catch (...) {
    return {Cause::kCrash, "An exception was not caught."};
  }
}

// After a failure, the context can still serve if no capture is open and no kernel has faulted.
bool recover() {
  std::atomic_ref(Workbench::signals().open_gates) = ~0U;
  const host_threads::Waiting waiting;
  return cudaDeviceSynchronize() == cudaSuccess;
}

}  // namespace

bool perform(const Scenario& scenario, const std::string& student_library, Trace& trace) {
  const host_threads::AtWork at_work;
  if (Workbench::exists()) Workbench::get().reset();
  recorder::start(hooks_for(trace));
  std::unique_ptr<StudentCode> student;
  bool reusable = true;
  try {
    if (!student_library.empty()) student = std::make_unique<StudentCode>(student_library);
    if (Workbench::exists()) {
      // CUDA loads the student's kernels at its next call. That must not be in mid-run.
      const recorder::Pause pause;
      CUDA_CHECK(cudaFree(nullptr));
    }
    Run run(trace, student.get());
    scenario(run);
    run.finish();
  } catch (...) {
    trace.failure = current_failure();
    const recorder::Pause pause;
    reusable = recover();
  }
  recorder::stop(trace);
  if (!reusable || std::ranges::any_of(trace.calls, changes_the_context) ||
      leaks_a_green_context(trace) || leaves_memory_registered(trace)) {
    std::ignore = student.release();  // Unloading could wait for a kernel, or fail.
    return false;
  }
  student.reset();
  free_forgotten_temporaries(trace);
  cudaGetLastError();  // Or the next task's first check would see this one's error.
  if (leaks_handles(trace)) Workbench::grow_driver_pools();
  const auto disturbed = [](const Execution& job) { return job.gave_up || job.longest_pause > 0; };
  if (std::ranges::any_of(trace.executions, disturbed)) trace.control = run_control();
  return true;
}

void perform_unrecorded(const Scenario& scenario, const std::string& student_library,
                        Trace& trace) {
  const host_threads::AtWork at_work;
  const StudentCode student(student_library);
  Run run(trace, &student);
  scenario(run);
  const host_threads::Waiting waiting;
  run.finish();
}

}  // namespace overlap
