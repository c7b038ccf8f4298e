#include "common/model/captures.h"

#include <algorithm>

#include "common/model/error.h"

namespace overlap::model {

void Captures::spoil(Capture& capture, cudaError_t status) {
  capture.spoilt = true;
  throw Error{status};
}

Captures::Position* Captures::position_of(int stream) {
  // The legacy stream would have to wait for a blocking stream's work, which is not running.
  for (Capture& capture : captures_) {
    if (stream == kLegacyStream && capture.has_blocking_stream) {
      spoil(capture, cudaErrorStreamCaptureImplicit);
    }
  }
  const auto found = streams_.find(stream);
  if (found == streams_.end()) return nullptr;
  require(!found->second.capture->spoilt, cudaErrorStreamCaptureInvalidated);
  return &found->second;
}

void Captures::begin(int stream, bool blocking, cudaStreamCaptureMode mode) {
  require(stream != kLegacyStream, cudaErrorStreamCaptureUnsupported);
  require(!streams_.contains(stream), cudaErrorIllegalState);
  captures_.push_back(
      {stream, mode, std::this_thread::get_id(), std::make_unique<Graph>(), blocking});
  streams_[stream] = {&captures_.back(), {}};
}

std::unique_ptr<Graph> Captures::end(int stream) {
  const auto found = streams_.find(stream);
  require(found != streams_.end(), cudaErrorIllegalState);
  Capture& capture = *found->second.capture;
  if (capture.origin != stream) spoil(capture, cudaErrorStreamCaptureUnmatched);
  require(
      capture.mode == cudaStreamCaptureModeRelaxed || capture.thread == std::this_thread::get_id(),
      cudaErrorStreamCaptureWrongThread);

  const std::vector<bool> joined = capture.graph->covered_by(found->second.last);
  const bool spoilt = capture.spoilt;
  std::unique_ptr<Graph> graph = std::move(capture.graph);
  const auto belongs = [&](const auto& entry) { return entry.second.capture == &capture; };
  std::erase_if(streams_, belongs);
  std::erase_if(events_, belongs);
  captures_.remove_if([&](const Capture& other) { return &other == &capture; });

  require(!spoilt, cudaErrorStreamCaptureInvalidated);
  require(std::find(joined.begin(), joined.end(), false) == joined.end(),
          cudaErrorStreamCaptureUnjoined);
  return graph;
}

cudaStreamCaptureStatus Captures::status(int stream) const {
  const auto found = streams_.find(stream);
  if (found == streams_.end()) return cudaStreamCaptureStatusNone;
  return found->second.capture->spoilt ? cudaStreamCaptureStatusInvalidated
                                       : cudaStreamCaptureStatusActive;
}

bool Captures::add(int stream, Payload& payload) {
  Position* position = position_of(stream);
  if (position == nullptr) return false;
  position->last = {position->capture->graph->add(std::move(payload), position->last).index};
  return true;
}

bool Captures::record(int stream, int event) {
  const Position* position = position_of(stream);
  events_.erase(event);
  if (position != nullptr) events_[event] = *position;
  return position != nullptr;
}

bool Captures::wait(int stream, bool blocking, int event, bool recorded_outside) {
  Position* position = position_of(stream);
  const auto recorded = events_.find(event);
  if (recorded == events_.end()) {
    if (position != nullptr && recorded_outside) {
      spoil(*position->capture, cudaErrorStreamCaptureIsolation);
    }
    return position != nullptr;
  }
  Capture& capture = *recorded->second.capture;
  if (stream == kLegacyStream) spoil(capture, cudaErrorStreamCaptureImplicit);
  if (position == nullptr) {
    position = &(streams_[stream] = {&capture, {}});
    capture.has_blocking_stream = capture.has_blocking_stream || blocking;
  } else if (position->capture != &capture) {
    position->capture->spoilt = true;
    spoil(capture, cudaErrorStreamCaptureMerge);
  }
  for (const int node : recorded->second.last) {
    if (std::ranges::count(position->last, node) == 0) position->last.push_back(node);
  }
  return true;
}

void Captures::forbid_synchronising(int stream) {
  if (const Position* position = position_of(stream)) {
    spoil(*position->capture, cudaErrorStreamCaptureUnsupported);
  }
  forbid_unsafe_call();
}

void Captures::forbid_asking_about(int event) {
  const auto recorded = events_.find(event);
  if (recorded != events_.end()) spoil(*recorded->second.capture, cudaErrorCapturedEvent);
  forbid_unsafe_call();
}

void Captures::forbid_synchronising_all() {
  for (Capture& capture : captures_) capture.spoilt = true;
  require(captures_.empty(), cudaErrorStreamCaptureUnsupported);
}

void Captures::forbid_unsafe_call() {
  for (Capture& capture : captures_) {
    const bool own = capture.thread == std::this_thread::get_id();
    if (capture.mode == cudaStreamCaptureModeGlobal ||
        (own && capture.mode == cudaStreamCaptureModeThreadLocal)) {
      spoil(capture, cudaErrorStreamCaptureUnsupported);
    }
  }
}

}  // namespace overlap::model
