#include "grading/grade/batch.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "grading/intake/text.h"

namespace overlap {
namespace {

bool has_same_file(const Attempt& attempt, const HandIn& hand_in) {
  if (!attempt.problem.empty() || !hand_in.problem.empty()) {
    return attempt.problem == hand_in.problem;
  }
  return same_text(read_file(attempt.source()), read_file(hand_in.source));
}

// A problem's text holds the batch's name, so any two may be the same one.
bool may_have_same_file(const Attempt& attempt, const HandIn& hand_in) {
  return (!attempt.problem.empty() && !hand_in.problem.empty()) || has_same_file(attempt, hand_in);
}

// Grading last week's batch once more must not undo this week's.
bool was_merged_before(const std::vector<Attempt>& attempts, const Batch& batch,
                       const HandIn& hand_in) {
  if (has_same_file(attempts.back(), hand_in)) return true;
  for (const Attempt& attempt : attempts | std::views::reverse) {
    if (attempt.batch == batch.path) return has_same_file(attempt, hand_in);
  }
  return false;
}

// Why it must not take the place of the last attempt, if there is a reason.
std::string reason_to_pass_over(const std::vector<Attempt>& attempts, const Batch& batch,
                                const HandIn& hand_in) {
  if (!hand_in.submitted_at.empty() && hand_in.submitted_at < attempts.back().submitted_at) {
    return "it was submitted before the file that counts";
  }
  // A new clone brings the starters of the labs that were handed in long ago.
  const auto has_a_file = [](const Attempt& attempt) { return attempt.problem.empty(); };
  if (std::ranges::any_of(attempts, has_a_file) && is_untouched_starter(hand_in)) {
    return "it is the untouched starter, and a file came before it";
  }
  if (!batch.is_familiar || std::ranges::count(attempts, batch.path.string(), &Attempt::batch) > 0)
    return {};
  for (const Attempt& attempt : attempts) {
    if (attempt.late == (batch.late || hand_in.late) &&
        attempt.submitted_at == hand_in.submitted_at && may_have_same_file(attempt, hand_in)) {
      return fmt::format("it came before, as attempt {}", attempt.number);
    }
  }
  return {};
}

}  // namespace

Batch batch_of(const Store& store, const fs::path& submissions, bool late, const Intake& intake) {
  int files = 0;
  int seen = 0;
  for (const Delivery& delivery : intake.deliveries) {
    for (const HandIn& hand_in : delivery.hand_ins) {
      const auto is_same = [&](const Attempt& old) { return may_have_same_file(old, hand_in); };
      ++files;
      if (std::ranges::any_of(store.attempts(delivery.student.key, hand_in.lab), is_same)) ++seen;
    }
  }
  return {fs::canonical(submissions), late, 2 * seen >= files};
}

bool is_untouched_starter(const HandIn& hand_in) {
  return hand_in.problem.empty() && is_starter(find_lab(hand_in.lab), read_file(hand_in.source));
}

void merge(const Store& store, const Batch& batch, const Delivery& delivery,
           const std::vector<std::string>& earlier_notes) {
  const std::string& key = delivery.student.key;
  std::vector<std::string> notes = earlier_notes;
  std::erase_if(notes, [&](const std::string& text) { return delivery.settles(text); });
  const auto note = [&notes](const std::string& text) {
    if (std::ranges::find(notes, text) == notes.end()) notes.push_back(text);
  };
  for (const std::string& text : delivery.notes) note(text);
  store.save(delivery.student, notes);
  for (const HandIn& hand_in : delivery.hand_ins) {
    const Attempt arriving{.batch = batch.path,
                           .origin = hand_in.origin,
                           .late = batch.late || hand_in.late,
                           .submitted_at = hand_in.submitted_at,
                           .problem = hand_in.problem};
    const std::vector<Attempt> attempts = store.attempts(key, hand_in.lab);
    if (!attempts.empty()) {
      if (was_merged_before(attempts, batch, hand_in)) continue;
      if (const std::string reason = reason_to_pass_over(attempts, batch, hand_in);
          !reason.empty()) {
        note(fmt::format("{} was passed over: {}.", hand_in.origin, reason));
        continue;
      }
    }
    store.add(key, hand_in.lab, arriving, hand_in.source);
  }
  store.save(delivery.student, notes);
}

}  // namespace overlap
