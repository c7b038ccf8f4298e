#include "common/checks/checks.h"

#include <algorithm>
#include <utility>

#include "common/analysis/pipeline.h"

using namespace overlap;

namespace {

// Leaving out a free removes its wait too. What only start_up leaks is not held against a stage.
Finding stage_leaks_nothing(const Recording& run) {
  const Call* allocation = nullptr;
  int marks = 0;  // The scenario makes one on either side of each call of the stage.
  int alive = 0;
  int left_by_the_stage = 0;
  for (const Call& call : run.trace().calls) {
    const Action action = call.request.action;
    if (!call.by_student) {
      marks += action == Action::kRecordEvent ? 1 : 0;
      continue;
    }
    const bool takes = call.name.starts_with("cudaMalloc") ||
                       call.name.starts_with("cudaHostAlloc") ||
                       call.name.starts_with("cudaHostRegister");
    const bool frees =
        call.request.target != 0 && (action == Action::kFree || action == Action::kFreeInStream);
    const int change = takes ? 1 : frees ? -1 : 0;
    alive += change;
    if (marks % 2 == 0) continue;
    left_by_the_stage += change;
    if (takes) allocation = &call;
  }
  if (allocation == nullptr || left_by_the_stage <= 0 || alive <= 0) return passed();
  return rule(false,
              "The stage allocates memory here, and not all is freed by the end of shut_down.",
              allocation->line);
}

const Recording& with_right_work(const std::string& scenario) {
  const Recording& run = recorded(scenario);
  CLAIM(only_course_kernels(run));
  CLAIM(work_is_right(run));
  CLAIM(stage_leaks_nothing(run));
  return run;
}

Finding cameras_overlap(const std::string& scenario) {
  const Recording& run = recorded(scenario);
  return resident_together(run, run.jobs("camera"));
}

int step_of_camera(const Recording& run, std::size_t camera) {
  return run.steps_of_job(run.jobs("camera").at(camera)).at(0);
}

Finding right_if(bool right, const std::string& message) {
  return right ? passed() : failed(Cause::kWrongResult, message);
}

}  // namespace

TEST_CASE("8.1: the work is right") { with_right_work("receiving"); }
TEST_CASE("8.1: the cameras overlap") { CLAIM(cameras_overlap("receiving")); }

TEST_CASE("8.2: the work is right") {
  for (const Call* call : student_calls(recorded("unwrapping"), Action::kCopy)) {
    const auto [low, high] = std::minmax(call->request.source, call->request.target);
    CLAIM(rule(
        call->name.find("2D") != std::string::npos || low == 0 || high - low >= call->request.bytes,
        "This copy's source and target overlap, and CUDA leaves the result undefined.",
        call->line));
  }
  with_right_work("unwrapping");
}
TEST_CASE("8.2: the cameras overlap") { CLAIM(cameras_overlap("unwrapping")); }

TEST_CASE("8.3: the work is right") {
  const Recording& run = with_right_work("enhancing");
  for (std::size_t camera = 0; camera < run.jobs("camera").size(); ++camera) {
    const bool dark = std::cmp_equal(camera, noted(run, "dark_camera").at(0));
    const std::string kernel = dark ? "work_unloaded" : "work";
    const int step = step_of_camera(run, camera);
    const Operation* launch = run.operation_of(step);
    CLAIM(rule(launch != nullptr && launch->kernel == "overlap::" + kernel,
               fmt::format("The frame of camera {} is {}, so its kernel is {}.", camera,
                           dark ? "dark" : "bright", kernel),
               run.line_of(step)));
  }
}
TEST_CASE("8.3: the cameras overlap") { CLAIM(cameras_overlap("enhancing")); }

TEST_CASE("8.4: the work is right") { with_right_work("counting"); }
TEST_CASE("8.4: the cameras overlap") { CLAIM(cameras_overlap("counting")); }

TEST_CASE("8.5: the work is right") {
  const Recording& run = with_right_work("denoising");
  const std::vector<Piece> pieces = pieces_of(run);
  for (std::size_t camera = 0; camera < run.jobs("camera").size(); ++camera) {
    const std::int64_t wrong = noted(run, "wrong_words").at(camera);
    CLAIM(
        right_if(wrong == 0, fmt::format("{} words of camera {}'s image were not filtered exactly "
                                         "once.",
                                         wrong, camera)));
    for (const Piece& piece : pieces) {
      if (std::cmp_less(piece.on_device, noted(run, "image_begins").at(camera)) ||
          std::cmp_greater_equal(piece.on_device, noted(run, "image_ends").at(camera))) {
        continue;
      }
      CLAIM(rule(ordered(run, step_of_camera(run, camera), piece.step),
                 "The filter must wait for the camera's job.", run.line_of(piece.step)));
    }
  }
}
TEST_CASE("8.5: the cameras overlap") { CLAIM(cameras_overlap("denoising")); }

TEST_CASE("8.6: the work is right") {
  const Recording& run = with_right_work("tracking");
  // However busy the machine, the time lies between the kernel's own and the host's wait for it.
  for (std::size_t camera = 0; camera < run.jobs("camera").size(); ++camera) {
    const Interval span = span_of(*run.execution_of_step(step_of_camera(run, camera)));
    const auto truth = static_cast<double>(span.end - span.start);
    const auto answer = static_cast<double>(noted(run, "answers_ns").at(camera));
    const auto elapsed = static_cast<double>(noted(run, "elapsed_ns").at(camera));
    CLAIM(right_if(answer >= 0.9 * truth && answer <= 1.1 * elapsed,
                   fmt::format("Camera {}'s job ran for {:.2f} ms, and you answered {:.2f} ms.",
                               camera, truth / 1e6, answer / 1e6)));
  }
}
TEST_CASE("8.6: the cameras overlap") { CLAIM(cameras_overlap("tracking")); }

TEST_CASE("8.7: the work is right") {
  const Recording& run = with_right_work("publishing");
  for (std::size_t camera = 0; camera < run.jobs("camera").size(); ++camera) {
    CLAIM(right_if(noted(run, "published_right").at(camera) != 0,
                   fmt::format("Camera {}'s stream was done, but its result was not where publish "
                               "said it would be.",
                               camera)));
  }
}
TEST_CASE("8.7: the cameras overlap") { CLAIM(cameras_overlap("publishing")); }
