// Experiments with kernels of their own, which the model cannot run. They are built as a library
// of their own, with device linking, and loaded as a student's file is.
#pragma once

extern "C" {

// One kernel launches `children` more, fire-and-forget. Returns the most that were resident.
int launch_from_the_device(int children, int child_us);

// How many launches, each with this many bytes of arguments, queue behind a running kernel before
// one of them blocks the host. The size is 8, 256, 1024 or 4000.
int launches_until_blocked(int argument_bytes);
}
