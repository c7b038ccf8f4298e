#include "grading/intake/submit.h"

#include <fmt/format.h>

#include "grading/cli/terminal.h"
#include "grading/intake/file_names.h"
#include "grading/intake/intake.h"
#include "grading/intake/zip.h"
#include "grading/runner/errors.h"
#include "grading/runner/first_line.h"
#include "grading/runner/runner.h"

namespace overlap {
namespace {

std::string path_in_zip(const Lab& lab) { return fmt::format("labs/{}/lab.cu", lab.name); }

std::vector<Submission> read_all(const SubmitOptions& options) {
  std::vector<Submission> submissions;
  for (const Lab& lab : find_labs(options.labs)) {
    Submission submission = read_submission(lab, lab.student_file());
    if (!submission.source && options.labs.empty()) {
      fmt::print("{} is missing, and is left out.\n", path_in_zip(lab));
      continue;
    }
    if (!submission.source) throw SetupError(path_in_zip(lab) + " is missing");
    if (submission.source->size() > kLargestSource) {
      throw SetupError(path_in_zip(lab) + " is larger than the limit of 1 MiB");
    }
    const std::string named = lab_named_in(*submission.source);
    if (!named.empty() && lab_number(named) != lab_number(lab.id)) {
      throw SetupError(
          fmt::format("the first line of {} says lab {}, so it would be graded as that",
                      path_in_zip(lab), named));
    }
    submissions.push_back(std::move(submission));
  }
  if (submissions.empty()) throw SetupError("there is no lab.cu to pack");
  return submissions;
}

std::string remark_on(const Submission& submission, const Compiled& compiled) {
  const Lab& lab = submission.lab;
  if (compiled.failure) {
    return coloured(Colour::kRed,
                    fmt::format("does not compile: `overlap check {}` says why", lab.id));
  }
  if (is_starter(lab, *submission.source)) {
    return coloured(Colour::kYellow, "is the unchanged starter");
  }
  return coloured(Colour::kGreen, "compiles");
}

}  // namespace

int submit_command(const SubmitOptions& options) {
  // So that a slip of the hand cannot write over a lab.cu.
  if (lower_case(options.out.extension().string()) != ".zip") {
    throw SetupError("--out needs a name that ends in .zip");
  }
  const std::vector<Submission> submissions = read_all(options);
  const std::vector<Compiled> compiled = compile_all(submissions, kOldestCapability);
  std::vector<ZipEntry> entries;
  std::size_t width = 0;
  for (const auto& [lab, source] : submissions) {
    entries.push_back({path_in_zip(lab), *source});
    width = std::max(width, entries.back().path.size());
  }
  write_zip(options.out, entries);
  fmt::print("{} holds:\n", printable(options.out.string()));
  int status = 0;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    fmt::print("  {:<{}}  {}\n", entries[i].path, width, remark_on(submissions[i], compiled[i]));
    if (compiled[i].failure) status = 1;
  }
  fmt::print("Nothing has been sent: upload this file to your course's site.\n");
  return status;
}

}  // namespace overlap
