#include "grading/grade/orders.h"

#include <doctest/doctest.h>

namespace overlap {
namespace {

TEST_CASE("a move to a GPU that was cut short goes on with what is still modelled") {
  const Store store(make_scratch_folder());
  store.save(Course{.labs = {"01", "03"}, .device = Device{.kind = "gpu"}});
  const auto graded = [&](const std::string& key, const std::string& lab, const char* kind) {
    store.save(Student{.key = key}, {});
    store.add(key, lab, {}, find_lab(lab).starter());
    add_run(store.attempts(key, lab).back(), {.folder = make_scratch_folder(), .device = {kind}});
  };
  graded("ada", "01", "gpu");
  graded("ada", "03", "model");
  graded("bo", "01", "gpu");
  graded("cy", "01", "model");

  std::vector<Order> orders{{"ada", {{"01", 1}}}};
  add_modelled_work(store, orders);
  REQUIRE(orders.size() == 2);
  CHECK(orders[0].labs == std::map<std::string, int>{{"01", 1}, {"03", 2}});
  CHECK(orders[1].student == "cy");
}

}  // namespace
}  // namespace overlap
