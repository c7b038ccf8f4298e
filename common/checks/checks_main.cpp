// The main function of every lab's checks:  checks TRACE_FOLDER [doctest options]
// It prints a JSON array with the result of each case.
#include <filesystem>
#include <iostream>
#include <map>

#include "common/checks/checks.h"
#include "common/checks/finding_fields.h"
#include "common/trace/trace_file.h"

namespace overlap {
namespace {

std::filesystem::path trace_folder;
std::vector<CheckResult> results;

// A broken check is no reason to take points from a student, nor to give them.
void report_breakage(const char* error) {
  report({Status::kInconclusive, fmt::format("The check itself failed: {}", error)});
}

class JsonReporter : public doctest::IReporter {
 public:
  explicit JsonReporter(const doctest::ContextOptions& /*options*/) {}

  void test_case_start(const doctest::TestCaseData& test) override {
    const std::string title = test.m_name;
    const std::size_t colon = title.find(": ");
    results.push_back({title.substr(0, colon), title.substr(colon + 2), passed()});
  }

  void log_assert(const doctest::AssertData& assertion) override {
    if (assertion.m_threw) report_breakage(assertion.m_exception.c_str());
    if (!assertion.m_failed) return;
    report(failed(Cause::kTaskRule, fmt::format("Expected {}, but found {}.", assertion.m_expr,
                                                assertion.m_decomp.c_str())));
  }

  void test_case_exception(const doctest::TestCaseException& error) override {
    report_breakage(error.error_string.c_str());
  }

  void test_case_end(const doctest::CurrentTestCaseStats& stats) override {
    if (stats.numAssertsCurrentTest == 0) report({Status::kInconclusive, "The check is empty."});
  }

  void test_run_end(const doctest::TestRunStats& /*stats*/) override {
    std::cout << json_text(Json(results)) << '\n';
  }

  void report_query(const doctest::QueryData& /*query*/) override {}
  void test_run_start() override {}
  void test_case_reenter(const doctest::TestCaseData& /*test*/) override {}
  void subcase_start(const doctest::SubcaseSignature& /*subcase*/) override {}
  void subcase_end() override {}
  void log_message(const doctest::MessageData& /*message*/) override {}
  void test_case_skipped(const doctest::TestCaseData& /*test*/) override {}
};

REGISTER_REPORTER("json", 1, JsonReporter);

}  // namespace

bool report(const Finding& finding) {
  Finding& so_far = results.back().finding;
  if (so_far.holds() && !finding.holds()) {
    so_far = finding;
  } else if (so_far.holds() && !finding.message.empty()) {
    so_far.message = finding.message;
  }
  return finding.holds();
}

const Recording& recorded(const std::string& scenario) {
  static std::map<std::string, Recording> recordings;
  auto found = recordings.find(scenario);
  if (found == recordings.end()) {
    found =
        recordings.try_emplace(scenario, load_trace(trace_folder / (scenario + ".jsonl"))).first;
  }
  results.back().scenario = scenario;
  CLAIM(ran_cleanly(found->second));
  return found->second;
}

const Execution& execution_of(const Recording& recording, std::string_view job) {
  const auto& executions = recording.executions_of(recording.job(job));
  if (executions.empty()) CLAIM(never_ran(recording, recording.job(job)));
  return *executions.front();
}

const std::vector<std::int64_t>& noted(const Recording& recording, const std::string& name) {
  return recording.trace().notes.at(name);
}

}  // namespace overlap

int main(int argc, char** argv) {
  if (argc < 2) {
    std::cerr << "usage: checks TRACE_FOLDER [doctest options]\n";
    return 2;
  }
  overlap::trace_folder = argv[1];
  doctest::Context context(argc, argv);
  context.setOption("reporters", "json");
  context.setOption("order-by", "file");
  context.run();
  return 0;  // The verdicts are in the output. Any other status means that the checks broke.
}
