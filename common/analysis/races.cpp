#include "common/analysis/races.h"

#include <algorithm>

#include "common/analysis/order.h"
#include "common/kernels/arithmetic.h"

namespace overlap {
namespace {

struct Access {
  int step;
  int buffer;
  std::uint64_t begin;
  std::uint64_t end;
  bool writes;
};

std::vector<Access> accesses_of(const Recording& recording, int step) {
  const Trace& trace = recording.trace();
  const Request* request = recording.steps()[step].request;
  std::vector<Access> accesses;
  const auto touch = [&](int buffer, std::uint64_t begin, std::uint64_t bytes, bool writes) {
    const std::uint64_t base = trace.buffers[buffer].address;
    const Access access{step, buffer, std::max(begin, base),
                        std::min(begin + bytes, base + kBufferBytes), writes};
    if (access.begin < access.end) accesses.push_back(access);
  };
  if (request == nullptr) return accesses;
  if (request->job != kNone) {
    const JobInfo& job = trace.jobs[request->job];
    for (const int input : {job.first_input, job.second_input}) {
      if (input != job.output) touch(input, trace.buffers[input].address, kBufferBytes, false);
    }
    touch(job.output, trace.buffers[job.output].address, kBufferBytes, true);
  } else if (request->action == Action::kCopy || request->action == Action::kFill) {
    for (int buffer = 0; buffer < std::ssize(trace.buffers); ++buffer) {
      if (request->action == Action::kCopy) touch(buffer, request->source, request->bytes, false);
      touch(buffer, request->target, request->bytes, true);
    }
  }
  return accesses;
}

}  // namespace

std::optional<Race> find_race(const Recording& recording) {
  std::vector<std::vector<Access>> history(recording.trace().buffers.size());
  for (int step = 0; step < std::ssize(recording.steps()); ++step) {
    for (const Access& access : accesses_of(recording, step)) {
      std::vector<Access>& earlier_accesses = history[access.buffer];
      for (const Access& earlier : earlier_accesses) {
        const bool conflict = (earlier.writes || access.writes) && earlier.step != step &&
                              earlier.begin < access.end && access.begin < earlier.end;
        if (conflict && !ordered(recording, earlier.step, step)) {
          return Race{earlier.step, step, access.buffer, earlier.writes, access.writes};
        }
      }
      // Whatever comes after this write also comes after the accesses that it covers.
      std::erase_if(earlier_accesses, [&](const Access& earlier) {
        return access.writes && access.begin <= earlier.begin && earlier.end <= access.end;
      });
      earlier_accesses.push_back(access);
    }
  }
  return std::nullopt;
}

}  // namespace overlap
