// Claims that labs make about a recording. Each is a pure function of it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/analysis/diagnosis.h"
#include "common/analysis/recording.h"
#include "common/checks/finding.h"

namespace overlap {

// ---- The work is right -------------------------------------------------------------------------

// The scenario reached its end, no CUDA call failed, and no record was lost.
Finding ran_cleanly(const Recording& recording);

// Every job ran as often as it should, on the course's kernels, with its own grid, and in step with
// any stream that the student was given. No two steps touch the same memory without an order, which
// can fail though the results came out right. And every buffer is right.
Finding work_is_right(const Recording& recording);

// No two steps touch the same memory without an order. `work_is_right` includes this.
Finding race_free(const Recording& recording);

// The student launched only the course's kernels, whose reads and writes are known.
Finding only_course_kernels(const Recording& recording);

// A rule that the task states. `broken` says how it was not kept.
Finding rule(bool kept, std::string broken, Line line = {});

// A value that the student's function returned.
Finding answer_is(std::string_view what, std::int64_t answer, std::int64_t truth);

// ---- The work overlaps -------------------------------------------------------------------------

// These jobs kept their rendezvous, in every round: `parties` of them were resident at once.
// By default, that is all of them.
Finding resident_together(const Recording& recording, const std::vector<int>& jobs,
                          int parties = 0);

// Nothing in the program makes job `second` wait for job `first`.
Finding independent(const Recording& recording, int first, int second);

// The job `urgent` got in as soon as the first wave of `bulk` had made room.
Finding overtook(const Recording& recording, int urgent, int bulk);

// ---- The host waits, or does not ---------------------------------------------------------------

// The student's function made no call that waits for this job. If the job was held at a gate, the
// function returned without the watchdog's help.
Finding returned_without_waiting_for(const Recording& recording, int held);

// The student's function waited for these jobs to end.
Finding waited_for(const Recording& recording, const std::vector<int>& jobs);

// ---- For claims of a lab's own -----------------------------------------------------------------

Finding never_ran(const Recording& recording, int job);

// A failure with its diagnosis. It is inconclusive if only a busy GPU can explain it.
Finding failed_because(const Recording& recording, std::string message, Diagnosis diagnosis);

// The student's calls that do `action`.
std::vector<const Call*> student_calls(const Recording& recording, Action action);

}  // namespace overlap
