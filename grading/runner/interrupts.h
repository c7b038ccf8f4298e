#pragma once

#include <functional>

namespace overlap {

// On Ctrl-C, SIGTERM or a hang-up: stops every child, calls `clean_up`, and dies of that signal.
// A signal that is ignored, as under nohup, stays so.
void on_interrupt(std::function<void()> clean_up);

}  // namespace overlap
