#include "grading/grade/stations.h"

#include <doctest/doctest.h>

#include "grading/runner/errors.h"

namespace overlap {
namespace {

using doctest::Contains;

Device gpu(const char* name, int major, int minor) {
  return {.kind = "gpu",
          .name = name,
          .major = major,
          .minor = minor,
          .driver_version = 13000,
          .runtime_version = 13000};
}

TEST_CASE("GPUs are used together only if they run the same tasks from the same machine code") {
  const Device h100 = gpu("H100", 9, 0);
  CHECK_NOTHROW(require_usable_together(h100, gpu("H200", 9, 0)));
  CHECK_THROWS_WITH_AS(require_usable_together(h100, gpu("A100", 8, 0)), Contains("task 10.3"),
                       SetupError);
  CHECK_THROWS_WITH_AS(require_usable_together(h100, gpu("B200", 10, 0)), Contains("generations"),
                       SetupError);
}

}  // namespace
}  // namespace overlap
