#include "grading/grade/orders.h"

#include <algorithm>

namespace overlap {
namespace {

std::optional<Errand> errand_for(const Lab& lab, const Attempt& attempt, int least_run,
                                 const std::optional<Device>& device) {
  if (!attempt.problem.empty()) return std::nullopt;
  std::optional<GradedRun> run = last_run(attempt);
  if (!run || run->number < least_run || (device && run->device.kind != device->kind)) {
    return Errand{lab, attempt};
  }
  std::vector<std::string> tasks = stale_tasks(lab, run->revision, run->device);
  for (const TaskResult& task : run->result.tasks) {
    // What the model cannot run, it never will.
    if (!run->device.modelled() && task.finding.status == Status::kInconclusive)
      tasks.push_back(task.id);
  }
  Errand errand{lab, attempt};
  std::erase_if(errand.lab.tasks,
                [&](const Task& task) { return std::ranges::find(tasks, task.id) == tasks.end(); });
  if (errand.lab.tasks.empty()) return std::nullopt;
  if (!run->compiled) return Errand{lab, attempt};
  errand.kept = std::move(run);
  return errand;
}

}  // namespace

Order make_order(const Store& store, const std::string& student, const std::vector<Lab>& labs,
                 bool again) {
  Order order{student};
  for (const Lab& lab : labs) {
    const std::vector<Attempt> attempts = store.attempts(student, lab.id);
    if (attempts.empty()) continue;
    const std::optional<GradedRun> run = again ? last_run(attempts.back()) : std::nullopt;
    order.labs[lab.id] = run ? run->number + 1 : 1;
  }
  return order;
}

void add_modelled_work(const Store& store, std::vector<Order>& orders) {
  const std::vector<std::string> labs = store.course().labs;
  for (const StudentRecord& record : store.students()) {
    const std::string& key = record.student.key;
    for (const std::string& lab : labs) {
      const std::vector<Attempt> attempts = store.attempts(key, lab);
      const auto run = attempts.empty() ? std::nullopt : last_run(attempts.back());
      if (!run || !run->device.modelled()) continue;
      const auto order = std::ranges::find(orders, key, &Order::student);
      (order == orders.end() ? orders.emplace_back(Order{key}) : *order).labs[lab] =
          run->number + 1;
    }
  }
}

std::vector<Errand> errands_of(const Store& store, const Order& order,
                               const std::optional<Device>& device) {
  std::vector<Errand> errands;
  for (const auto& [lab, least_run] : order.labs) {
    const Attempt attempt = store.attempts(order.student, lab).back();
    if (auto errand = errand_for(find_lab(lab), attempt, least_run, device)) {
      errands.push_back(std::move(*errand));
    }
  }
  return errands;
}

std::vector<Order> unfinished(const Store& store, std::vector<Order> orders) {
  const std::optional<Device> device = store.course().device;
  std::erase_if(orders,
                [&](const Order& order) { return errands_of(store, order, device).empty(); });
  return orders;
}

}  // namespace overlap
