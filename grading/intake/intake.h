// From what an instructor downloaded to each student's file for each lab.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grading/intake/student.h"
#include "grading/runner/manifest.h"

namespace overlap {

// What one student handed in for one lab.
struct HandIn {
  std::string lab;           // "01"
  fs::path source;           // A copy in a scratch folder. Empty if there is a problem.
  std::string origin;        // Where it was, such as "submissions.zip/ada_1_2_labs.zip/lab.cu".
  bool late = false;         // The learning platform says so.
  std::string submitted_at;  // Such as "2027-02-01T17:30:00Z", if the platform says.
  // Why no file could be taken, as with a corrupt archive or two files that could be the one.
  std::string problem;
};

inline constexpr const char* kNotOnRoster = "This student could not be matched to the roster.";
inline constexpr const char* kNoFileFound = "No file for these labs was found";
inline constexpr const char* kSentAsAnother = "Sent a file under the name";

struct Delivery {
  Student student;
  bool in_input = false;           // Otherwise they are only in the roster, or known from before.
  std::vector<HandIn> hand_ins;    // At most one for each lab, and none for a missing file.
  std::vector<std::string> notes;  // What was passed over, and why.
  bool on_roster = false;

  // Whether this delivery removes the cause of a note on an earlier one.
  [[nodiscard]] bool settles(const std::string& note) const {
    if (note == kNotOnRoster) return on_roster;
    if (hand_ins.empty()) return false;
    return note.starts_with(kNoFileFound) ||
           (note.starts_with(kSentAsAnother) && !student.group.empty());
  }
};

struct IntakeRequest {
  fs::path submissions;  // A folder or an archive.
  std::vector<Lab> labs;
  fs::path roster;             // May be empty.
  std::vector<Student> known;  // From earlier batches. They keep their keys.
  fs::path ignored;            // A folder that is no student's, such as that of the results.
};

struct Intake {
  std::vector<Delivery> deliveries;  // Everyone in the input, the roster or `known`, by key.
  std::vector<std::string> notes;    // On what belongs to no student.
};

// Throws SetupError only if the input or the roster as a whole cannot be used.
Intake take_in(const IntakeRequest& request);

// The class with no submissions: those who are known, as the roster now describes them, and those
// whom it adds. Throws SetupError.
Intake take_in_roster(const fs::path& roster, const std::vector<Student>& known);

// Whether the text is one of the lab's starters, with nothing changed.
bool is_starter(const Lab& lab, const std::string& text);

}  // namespace overlap
