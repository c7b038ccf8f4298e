#include "common/model/tests/experiment.h"

#include <algorithm>
#include <mutex>

#include "common/recorder/recorder.h"

namespace overlap {
namespace {

double microseconds(Nanos time) { return static_cast<double>(time) / kMicrosecond; }

}  // namespace

Experiment::Experiment(const Scenario& scenario, std::uint64_t seed) {
  static std::once_flag attached;
  std::call_once(attached, recorder::attach);
  Trace trace{.scenario = "experiment", .seed = seed, .device = Workbench::get().device()};
  perform(scenario, "", trace);
  if (trace.failure) throw std::runtime_error(trace.failure->message);
  recording_ = std::make_unique<Recording>(std::move(trace));
}

const Execution& Experiment::execution(const char* job) const {
  return *recording_->executions_of(recording_->job(job)).at(0);
}

int Experiment::peak() const {
  std::vector<Interval> spans;
  for (const Execution& execution : trace().executions) spans.push_back(span_of(execution));
  return peak_overlap(spans);
}

Nanos Experiment::makespan() const {
  const auto& operations = trace().operations;
  return std::ranges::max(operations, {}, &Operation::end).end - operations.front().start;
}

double Experiment::start_us(const char* job) const {
  return microseconds(span_of(execution(job)).start - span_of(trace().executions.front()).start);
}

double Experiment::duration_us(const char* job) const {
  const Interval span = span_of(execution(job));
  return microseconds(span.end - span.start);
}

double Experiment::overlap_us(const char* first, const char* second) const {
  const Interval a = span_of(execution(first));
  const Interval b = span_of(execution(second));
  return microseconds(std::max<Nanos>(0, std::min(a.end, b.end) - std::max(a.start, b.start)));
}

std::vector<Stream> make_streams(int count) {
  std::vector<Stream> streams(count);
  for (Stream& stream : streams) stream = make_stream();
  return streams;
}

Stream make_blocking_stream() {
  cudaStream_t raw{};
  CUDA_CHECK(cudaStreamCreate(&raw));
  return Stream{raw};
}

}  // namespace overlap
