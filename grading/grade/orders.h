// What is still to be run. It is worked out from the store each time, and so cannot get lost.
#pragma once

#include "grading/records/store.h"

namespace overlap {

// To bring one student's results up to date.
struct Order {
  std::string student;
  // For each lab, the least number that its last run must have. More than it has asks for a rerun.
  std::map<std::string, int> labs;
};

// One attempt that needs a run.
struct Errand {
  Lab lab;  // With only the tasks to run.
  Attempt attempt;
  std::optional<GradedRun> kept;  // Its seed and the traces of the other tasks still hold.
};

// With `again`, a run that is up to date does not satisfy it.
Order make_order(const Store& store, const std::string& student, const std::vector<Lab>& labs,
                 bool again);

// When a class moves from the model to a GPU, all of it does: adds whatever was last run there.
void add_modelled_work(const Store& store, std::vector<Order>& orders);

// `device` is the class's, if that is known yet.
std::vector<Errand> errands_of(const Store& store, const Order& order,
                               const std::optional<Device>& device);

// Those that have errands.
std::vector<Order> unfinished(const Store& store, std::vector<Order> orders);

}  // namespace overlap
