#include "common/checks/checks.h"

#include <algorithm>
#include <utility>

#include "common/analysis/pipeline.h"
#include "lab.h"

using namespace overlap;

namespace {

// Three streams of 14 chunks need 1.14. Two streams need 1.5, and no overlap at all needs 3.
constexpr double kMostStageTimes = 1.4;
constexpr double kMostOfFloor = 1.4;
constexpr double kMostOfFloorInAControl = 1.2;

double ratio(auto part, auto whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

std::uint64_t words_in(const Recording& run, Stage stage) {
  std::uint64_t bytes = 0;
  for (const Piece& piece : pieces_of(run)) bytes += piece.stage == stage ? piece.bytes : 0;
  return bytes / sizeof(Word);
}

Finding every_word_went_round(const Recording& run) {
  const auto words = static_cast<std::uint64_t>(noted(run, "words").at(0));
  for (const auto& [stage, done] : {std::pair(Stage::kUpload, "uploaded with a copy"),
                                    std::pair(Stage::kKernel, "given to apply_filter"),
                                    std::pair(Stage::kDownload, "downloaded with a copy")}) {
    if (words_in(run, stage) >= words) continue;
    return failed(Cause::kMissingWork,
                  fmt::format("Of {} words, only {} were {}.", words, words_in(run, stage), done));
  }
  return passed();
}

Finding well_formed(const Recording& run, const Piece& piece) {
  if (run.operation_of(piece.step)->pageable) {
    return failed(Cause::kPageableCopy, "Expected every copy to use pinned memory.",
                  run.line_of(piece.step),
                  fmt::format("This copy {} pageable memory, so the host has to take part in it.",
                              piece.stage == Stage::kUpload ? "reads" : "writes"));
  }
  const Request& launch = *run.steps()[piece.step].request;
  const auto& grid = noted(run, "grid");
  return rule(piece.stage != Stage::kKernel ||
                  (launch.blocks == grid.at(0) && launch.threads == grid.at(1)),
              "apply_filter must be launched with the filter's own blocks and threads.",
              run.line_of(piece.step));
}

void claim_right_results(const Recording& run) {
  CLAIM(only_course_kernels(run));
  CLAIM(race_free(run));
  CLAIM(every_word_went_round(run));
  for (const Piece& piece : pieces_of(run)) CLAIM(well_formed(run, piece));
  for (const std::int64_t wrong : noted(run, "wrong_words")) {
    CLAIM(wrong == 0 ? passed()
                     : failed(Cause::kWrongResult,
                              fmt::format("{} of the words that were checked are wrong. Did each "
                                          "go to its own place, and through the filter just once?",
                                          wrong)));
  }
}

// The caller reads the output when its stream is done, so `race_free` sees to the other end.
Finding follows_the_earlier_work(const Recording& run) {
  for (const int job : run.jobs("earlier work")) {
    const int earlier = run.steps_of_job(job).at(0);
    for (const Piece& piece : pieces_of(run)) {
      if (piece.step < earlier || ordered(run, earlier, piece.step)) continue;
      return failed(Cause::kRace, "Expected the work to follow what was already in the stream.",
                    run.line_of(piece.step),
                    fmt::format("Nothing makes this {} wait for the caller's earlier work.",
                                run.label(piece.step)));
    }
  }
  return passed();
}

const char* stage_at(const Recording& run, int step) {
  const Operation& operation = *run.operation_of(step);
  return operation.from_host ? "upload" : operation.to_host ? "download" : "kernel";
}

// `words` is the work of one stage.
Finding stages_may_overlap(const Recording& run, std::uint64_t words) {
  const IdealSchedule schedule = ideal_schedule(run);
  const double length = ratio(schedule.length, words * sizeof(Word));
  const std::string found = fmt::format(
      "With three equal stages, your order takes {:.2f} times as long as one stage.", length);
  if (length <= kMostStageTimes) return passed(found);
  const std::string message =
      fmt::format("{} Expected at most {}; with no overlap it is 3.", found, kMostStageTimes);
  const std::vector<Hop>& stall = schedule.stall;
  if (stall.empty()) {
    return rule(false, message + " No stage waits needlessly: are the chunks too few?");
  }
  return failed_because(
      run,
      fmt::format("{} One chunk's {} had to wait for another's {}.", message,
                  stage_at(run, stall.back().to), stage_at(run, stall.front().from)),
      explain_order(run, stall));
}

// Medians over the rounds, from the scenario's own pair of copies in each.
struct Floor {
  Nanos measured;
  Nanos at_least;  // If the two had not been kept from overlapping.
};

Floor floor_of(const Recording& run) {
  const Trace& trace = run.trace();
  std::vector<Interval> copies;
  for (const Operation& operation : trace.operations) {
    if (operation.action == Action::kCopy && !trace.calls.at(operation.call).by_student) {
      copies.push_back({operation.start, operation.end});
    }
  }
  std::vector<Nanos> both;
  std::vector<Nanos> longer;
  for (std::size_t i = 0; i + 1 < copies.size(); i += 2) {
    both.push_back(covered_time({copies[i], copies[i + 1]}));
    longer.push_back(std::max(covered_time({copies[i]}), covered_time({copies[i + 1]})));
  }
  std::ranges::sort(both);
  std::ranges::sort(longer);
  const std::size_t middle = both.size() / 2;
  return {both.at(middle), run.device().copy_engines > 1 ? longer.at(middle) : both.at(middle)};
}

// The rounds in which no other process had the GPU, and the control run was nearly as fast as it
// can be.
int quiet_rounds(const Recording& run, std::int64_t floor) {
  const std::vector<int> probes = run.jobs("earlier work");
  int quiet = 0;
  for (std::size_t round = 0; round < probes.size(); ++round) {
    const bool alone = run.executions_of(probes[round]).at(0)->longest_pause == 0;
    const double control = ratio(noted(run, "control_ns").at(round), floor);
    quiet += alone && control <= kMostOfFloorInAControl ? 1 : 0;
  }
  return quiet;
}

Finding near_the_floor(const Recording& run) {
  const auto [measured, at_least] = floor_of(run);
  const auto rounds = std::ssize(noted(run, "pipeline_ns"));
  const auto disturbed = rounds - quiet_rounds(run, measured);
  const bool too_busy = 2 * disturbed > rounds;
  // A disturbance raises the floor too, and that must not let a slow pipeline pass.
  const Nanos floor = too_busy ? at_least : measured;
  const std::int64_t best = std::ranges::min(noted(run, "pipeline_ns"));
  const std::string found =
      fmt::format("The pipeline took {:.2f} ms, which is {:.2f} times the floor of {:.2f} ms.",
                  ratio(best, kMillisecond), ratio(best, floor), ratio(floor, kMillisecond));
  if (ratio(best, floor) <= kMostOfFloor) return passed(found);
  if (too_busy) {
    return {Status::kInconclusive,
            fmt::format("{} But the GPU or its bus is too busy to tell: the course's own control "
                        "runs were disturbed in {} of {} rounds.",
                        found, disturbed, rounds)};
  }
  return rule(false, fmt::format("{} Expected at most {}. Too few chunks leave engines idle at "
                                 "both ends, and each further copy or call costs time.",
                                 found, kMostOfFloor));
}

}  // namespace

TEST_CASE("6.1: the work is right, from pinned memory") {
  const Recording& run = recorded("round_trip");
  claim_right_results(run);
  CLAIM(follows_the_earlier_work(run));
  CLAIM(rule(noted(run, "input_pinned").at(0) != 0, "prepare_arrays did not pin the input."));
}

TEST_CASE("6.1: the host does not wait") {
  const Recording& run = recorded("round_trip");
  const int wait = host_wait_behind(run, run.steps_of_job(run.job("earlier work")).at(0));
  // release_arrays may wait. It is called after the caller has read the output.
  const auto& calls = run.trace().calls;
  const auto read = std::ranges::find(calls, "the caller", &Call::name) - calls.begin();
  const bool waited = wait != kNone && run.steps()[wait].call < read;
  CLAIM(waited ? returned_without_waiting_for(run, run.job("earlier work")) : passed());
}

TEST_CASE("6.1: nothing stays pinned") {
  const auto& pinned = noted(recorded("round_trip"), "still_pinned");
  CLAIM(rule(pinned.at(0) == 0, "The input is still pinned after release_arrays."));
  CLAIM(rule(pinned.at(1) == 0, "The output is still pinned after release_arrays."));
  CLAIM(passed("Both copies used pinned memory, and the host did not wait for them."));
}

TEST_CASE("6.2: the work is right") {
  const Recording& run = recorded("chunks");
  claim_right_results(run);
  const std::uint64_t most_bytes = noted(run, "chunk_words").at(0) * sizeof(Word);
  for (const Piece& piece : pieces_of(run)) {
    CLAIM(rule(piece.bytes <= most_bytes, "This takes more than chunk_words words at once.",
               run.line_of(piece.step)));
  }
}

TEST_CASE("6.2: the stages can overlap") {
  const Recording& run = recorded("chunks");
  CLAIM(stages_may_overlap(run, noted(run, "words").at(0)));
}

TEST_CASE("6.3: the work is right") {
  const Recording& run = recorded("more_than_fits");
  claim_right_results(run);
  const std::int64_t unwritten = noted(run, "unwritten_chunks").at(0);
  CLAIM(unwritten == 0 ? passed()
                       : failed(Cause::kMissingWork,
                                fmt::format("{} chunks had not been given to feed.write when the "
                                            "function returned.",
                                            unwritten)));
  CLAIM(rule(noted(run, "rewritten_chunks").at(0) == 0, "A chunk was given to feed.write twice."));
}

TEST_CASE("6.3: the data stays within the slots") {
  const Recording& run = recorded("more_than_fits");
  const auto& budget = noted(run, "budget");
  for (const Piece& piece : pieces_of(run)) {
    CLAIM(rule(std::cmp_greater_equal(piece.on_device, budget.at(0)) &&
                   std::cmp_less_equal(piece.on_device + piece.bytes, budget.at(1)),
               "The device's side of this is not in the device memory of the slots.",
               run.line_of(piece.step)));
  }
}

TEST_CASE("6.3: the stages can overlap") {
  const Recording& run = recorded("more_than_fits");
  CLAIM(stages_may_overlap(run, noted(run, "words").at(0)));
}

TEST_CASE("6.4: the work is right") {
  const Recording& run = recorded("against_the_floor");
  claim_right_results(run);
  CLAIM(follows_the_earlier_work(run));
  const auto chunks = std::ranges::count(pieces_of(run), Stage::kKernel, &Piece::stage) /
                      std::ssize(noted(run, "pipeline_ns"));
  CLAIM(rule(chunks <= kMostChunks,
             fmt::format("There are {} chunks, and the most is {}.", chunks, kMostChunks)));
}

TEST_CASE("6.4: the host does not wait") {
  const Recording& run = recorded("against_the_floor");
  for (const int earlier : run.jobs("earlier work"))
    CLAIM(returned_without_waiting_for(run, earlier));
}

TEST_CASE("6.4: the stages can overlap") {
  const Recording& run = recorded("against_the_floor");
  CLAIM(stages_may_overlap(
      run, std::max(words_in(run, Stage::kUpload), words_in(run, Stage::kDownload))));
}

TEST_CASE("6.4: the pipeline comes near the floor") {
  CLAIM(near_the_floor(recorded("against_the_floor")));
}
