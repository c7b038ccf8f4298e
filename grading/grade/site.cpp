#include "grading/grade/site.h"

#include "grading/runner/layout.h"
#include "grading/sandbox/sandbox.h"

namespace overlap {

std::vector<Station> set_up_site(const Store& store, const GradeOptions& options) {
  const Isolation isolation =
      options.as_user.empty()
          ? bubblewrap({store.folder(), options.submissions, options.roster})
          : other_user(options.as_user, {store.folder(), layout().source / "solutions"});
  std::vector<Station> stations = find_stations(options.device, isolation);
  Course course = store.course();
  const Device& device = stations.front().device;
  const bool moves_to_gpu =
      course.device && course.device->modelled() && options.device.device == "gpu";
  if (course.device && !moves_to_gpu) {
    require_comparable(*course.device, device);
  } else {
    course.device = device;
    store.save(course);
  }
  return stations;
}

}  // namespace overlap
