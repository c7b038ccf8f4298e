#pragma once

namespace overlap {

// From now on, a crash, an exit(), an alarm or the model's SIGSYS writes a WorkerReply to this file
// descriptor, with the place in the student's code, and ends the process.
void leave_last_words_on(int descriptor);

}  // namespace overlap
