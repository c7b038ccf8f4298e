#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "common/recorder/recorder.h"
#include "common/scenario/filtering.h"
#include "common/timing/timers.h"
#include "lab.h"

using namespace overlap;

namespace {

using Pixels = std::vector<Word>;
using Step = std::function<void(const Frame&)>;

Pixels read_back(const Word* on_device) { return Workbench::get().read(on_device, kFrameWords); }

void overwrite(Word* on_device, const Pixels& pixels) {
  Workbench::get().write(on_device, std::span(pixels));
}

// The student's service, started, with a frame for each camera. The frames' jobs have a meeting.
class Service {
 public:
  explicit Service(Run& run, JobSpec spec = {}, int each_longer_by_us = 0) : run_(run) {
    spec.meeting = run.meeting(kCameras);
    for (int camera = 0; camera < kCameras; ++camera) {
      cudaStream_t stream{};
      CUDA_CHECK(cudaStreamCreate(&stream));
      streams_.emplace_back(stream);
      spec.name = fmt::format("camera {}", camera);
      const Buffer pixels = run.buffer("the pixels of " + spec.name);
      spec.input = pixels;
      const Job job = run.job(spec);
      spec.tile_us += each_longer_by_us;
      frames_.push_back(
          {camera, stream, job, run.pointer(pixels), run.pointer(run.output_of(job))});
    }
    const Job spare = run.job({.name = "the spare job", .any_blocks = true, .any_threads = true});
    STUDENT(start_up)(spare);
    CUDA_CHECK(cudaDeviceSynchronize());
    Workbench& bench = Workbench::get();
    if (bench.read(&bench.board()->tally.arrived_blocks[spare.id]) == 0) {
      run.launch(spare, streams_.front());
      CUDA_CHECK(cudaDeviceSynchronize());
    }
  }

  [[nodiscard]] const std::vector<Frame>& frames() const { return frames_; }

  // Runs a stage for every camera. Then calls `done` for each, as soon as its stream has finished.
  // And once all have, `at_last` for each.
  void process(const Step& stage, const Step& done = {}, const Step& at_last = {}) {
    for (const Frame& frame : frames_) {
      const GivenStream given(streams_[frame.camera]);
      stage(frame);
    }
    for (const Frame& frame : frames_) {
      CUDA_CHECK(cudaStreamSynchronize(frame.stream));
      if (done) done(frame);
    }
    if (at_last) std::ranges::for_each(frames_, at_last);
    Run& run = run_;
    STUDENT(shut_down)();
  }

 private:
  Run& run_;
  std::vector<Stream> streams_;
  std::vector<Frame> frames_;
};

std::array<Pixels, kCameras> sensors;

void read_sensor(int camera, Word* to) {
  recorder::note_host_access("read_sensor", nullptr, to, kFrameBytes);
  std::ranges::copy(sensors.at(camera), to);
}

}  // namespace

LAB_SCENARIO(receiving) {
  Service service(run);
  for (const Frame& frame : service.frames()) {
    sensors[frame.camera] = read_back(frame.pixels);
    overwrite(frame.pixels, Pixels(kFrameWords));
  }
  // Every upload has to wait, so a buffer that the cameras share is refilled too soon.
  const std::vector<Job> earlier = run.jobs(kCameras, {.name = "earlier work", .tile_us = 2000});
  for (const Frame& frame : service.frames()) run.launch(earlier[frame.camera], frame.stream);
  service.process([&](const Frame& frame) { STUDENT(receive)(frame, read_sensor); });
}

LAB_SCENARIO(unwrapping) {
  Service service(run);
  // Either part of a frame can be the longer one.
  const std::array<int, kCameras> firsts{run.random(1, kFrameWords / 2 - 1),
                                         run.random(kFrameWords / 2 + 1, kFrameWords - 1),
                                         run.random(1, kFrameWords - 1)};
  for (const Frame& frame : service.frames()) {
    Pixels pixels = read_back(frame.pixels);
    std::ranges::rotate(pixels, pixels.end() - firsts[frame.camera]);
    overwrite(frame.pixels, pixels);
  }
  service.process([&](const Frame& frame) { STUDENT(unwrap)(frame, firsts[frame.camera]); });
}

LAB_SCENARIO(enhancing) {
  const int dark = run.random(1, kCameras - 1);
  run.note("dark_camera", dark);
  Service(run).process([&](const Frame& frame) { STUDENT(enhance)(frame, frame.camera == dark); });
}

LAB_SCENARIO(counting) { Service(run, {.clears_output = true}).process(STUDENT(count_objects)); }

LAB_SCENARIO(denoising) {
  constexpr int kWidth = 64;
  constexpr std::array<int, kCameras> kRows{1440, 12, 12};  // One large image, and two previews.
  const FilterTest test(run);
  const Filter filter = test.filter(1, kWidth, 1);
  std::vector<DeviceArray<Word>> arrays;
  std::vector<Image> images;
  for (const int rows : kRows) {
    Pixels pixels(std::size_t{kWidth} * rows);
    test.fill(pixels);
    arrays.push_back(make_device_array<Word>(pixels.size()));
    overwrite(arrays.back().get(), pixels);
    images.push_back({arrays.back().get(), rows, kWidth});
  }
  Service(run).process(
      [&](const Frame& frame) {
        STUDENT(denoise)
        (frame, images[frame.camera], filter);
      },
      [&](const Frame& frame) {
        const Image& image = images[frame.camera];
        const std::size_t count = std::size_t{kWidth} * image.rows;
        recorder::note_host_access("the caller", image.words, nullptr, count * sizeof(Word));
        run.note("wrong_words", test.count_wrong(Workbench::get().read(image.words, count)));
        run.note("image_begins", static_cast<std::int64_t>(address(image.words)));
        run.note("image_ends", static_cast<std::int64_t>(address(image.words + count)));
      });
}

LAB_SCENARIO(tracking) {
  // Each job ends well after the one before, and the answers are fetched last. So neither another
  // camera's time nor the time until the question can pass for the right one.
  const int step_us = run.random(700, 1500);
  Service service(run, {.tile_us = step_us}, step_us);
  const HostTimer timer;
  service.process(
      [&](Frame frame) {
        frame.job.tile_us = 0;  // That would be the answer.
        STUDENT(track)(frame);
      },
      [&](const Frame&) { run.note("elapsed_ns", std::llround(timer.elapsed_ms() * 1e6)); },
      [&](const Frame& frame) {
        const double answer_ms = STUDENT(tracking_ms)(frame.camera);
        run.note("answers_ns", std::abs(answer_ms) < 1e9 ? std::llround(answer_ms * 1e6) : -1);
      });
}

LAB_SCENARIO(publishing) {
  std::array<const Word*, kCameras> published{};
  Service(run).process(
      [&](const Frame& frame) { published[frame.camera] = STUDENT(publish)(frame); },
      [&](const Frame& frame) {
        const Word* words = published[frame.camera];
        if (words == nullptr) throw ScenarioFailure(Cause::kTaskRule, "publish returned null.");
        recorder::note_host_access("the caller", words, nullptr, kFrameBytes);
        const Pixels seen(words, words + kFrameWords);
        run.note("published_right", seen == read_back(frame.result) ? 1 : 0);
      });
}
