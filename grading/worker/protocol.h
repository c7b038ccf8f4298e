// What the runner and a worker say to each other: one line of JSON a message.
#pragma once

#include "common/trace/trace_fields.h"

namespace overlap {

struct WorkerRequest {
  std::string scenarios_library;
  std::string student_library;
  std::string scenario;
  std::uint64_t seed = 0;
  decltype(Trace::notes) notes;
  std::string trace_file;
  std::string output_file;
  int limit_s = 0;
};

// A worker sends one when it has started, and one for each request.
struct WorkerReply {
  std::optional<Device> device;
  std::string error;  // The worker cannot work, through no fault of the student's.
  bool gpu_absent = false;
  bool reusable = false;

  // Last words. The worker writes these by hand, in a signal handler.
  bool dying = false;
  int signal = 0;  // Zero for exit().
  std::string call;
  Frames frames;
};

void fields(WorkerRequest& request, auto& visit) {
  visit("scenarios_library", request.scenarios_library);
  visit("student_library", request.student_library);
  visit("scenario", request.scenario);
  visit("seed", request.seed);
  visit("notes", request.notes);
  visit("trace_file", request.trace_file);
  visit("output_file", request.output_file);
  visit("limit_s", request.limit_s);
}

void fields(WorkerReply& reply, auto& visit) {
  visit("device", reply.device);
  visit("error", reply.error);
  visit("gpu_absent", reply.gpu_absent);
  visit("reusable", reply.reusable);
  visit("dying", reply.dying);
  visit("signal", reply.signal);
  visit("call", reply.call);
  visit("frames", reply.frames);
}

}  // namespace overlap
