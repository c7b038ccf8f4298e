#include "grading/grade/publish.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "grading/cli/terminal.h"
#include "grading/records/overrides.h"
#include "grading/records/standings.h"

namespace overlap {
namespace {

void print_list(const std::string& title, const std::vector<std::string>& lines) {
  if (lines.empty()) return;
  fmt::print("\n{}\n", coloured(Colour::kBold, title));
  for (const std::string& line : lines) fmt::print("  {}\n", printable(line));
}

std::vector<std::string> unjudged_work(const ClassRecord& record) {
  std::vector<std::string> lines;
  for (const StudentRecord& student : record.students) {
    for (const LabRecord& lab : student.labs) {
      std::map<std::string, std::vector<std::string>> tasks_by_reason;
      for (const TaskResult& task : lab.result.tasks) {
        if (lab.is_unjudged(task)) tasks_by_reason[task.finding.message].push_back(task.id);
      }
      for (const auto& [reason, tasks] : tasks_by_reason) {
        lines.push_back(fmt::format("{}, {}: {}", student.student.key, fmt::join(tasks, " "),
                                    reason.substr(0, 400)));
      }
    }
  }
  return lines;
}

// Results that the labs have moved on from.
std::vector<std::string> outdated_work(const ClassRecord& record) {
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < record.labs.size(); ++i) {
    const Lab& lab = record.labs[i];
    int behind = 0;
    for (const StudentRecord& student : record.students) {
      const LabRecord& standing = student.labs[i];
      if (standing.revision.empty()) continue;
      behind += standing.revision != revision_of(lab).lab ? 1 : 0;
      for (const fs::path& trace : standing.stale_traces) {
        lines.push_back(fmt::format("{} is stale: its scenario has changed. `grade` runs it again.",
                                    trace.lexically_relative(record.folder).string()));
      }
    }
    if (behind > 0) {
      lines.push_back(
          fmt::format("Lab {} has changed since {} of its results were judged. "
                      "`regrade` brings them up to date.",
                      lab.id, behind));
    }
  }
  return lines;
}

void print_totals(const ClassRecord& record) {
  fmt::print("{}\n", provenance(record.device));
  for (std::size_t i = 0; i < record.labs.size(); ++i) {
    int graded = 0;
    int late = 0;
    double sum = 0;
    int most = 0;
    for (const StudentRecord& student : record.students) {
      const LabRecord& lab = student.labs[i];
      most = lab.result.max();
      late += lab.late() ? 1 : 0;
      graded += lab.is_final() ? 1 : 0;
      sum += lab.is_final() ? lab.score() : 0;
    }
    fmt::print("Lab {}: {} of {} students graded{}{}\n", record.labs[i].id, graded,
               record.students.size(), late == 0 ? "" : fmt::format(", {} late", late),
               graded == 0 ? "" : fmt::format(", mean {:.1f}/{}", sum / graded, most));
  }
}

}  // namespace

int publish(const Store& store, const ExportOptions& exports, const fs::path& shown_as) {
  const ClassRecord record = load_class(store);
  const std::vector<std::string> changes = write_results(record);
  const std::vector<std::string> advice = write_exports(record, exports);
  offer_overrides(store.overrides());
  const std::vector<std::string> unjudged = unjudged_work(record);
  print_totals(record);
  print_list("Changed scores", changes);
  print_list("Out of date", outdated_work(record));
  print_list("Unjudged, and so left blank in a gradebook", unjudged);
  print_list("Exports", advice);
  fmt::print("\nThe grades are in {0}/grades.csv. Start with {0}/summary.html.\n",
             printable(shown_as.string()));
  return unjudged.empty() ? 0 : 3;
}

}  // namespace overlap
