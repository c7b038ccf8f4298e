// The host's clock, without the compile time of <chrono>.
#pragma once

namespace overlap {

// Milliseconds since an arbitrary moment. It never runs backwards.
double host_clock_ms();

}  // namespace overlap
