// The class, as earlier batches, the roster and the input together describe it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grading/intake/roster.h"
#include "grading/intake/sender.h"

namespace overlap {

struct Person {
  Student student;
  std::string label;  // The name of their folder, if they have one.
  bool on_roster = false;
  std::vector<std::string> notes;
};

class People {
 public:
  People(const std::vector<Student>& known, const std::vector<Enrolment>& roster);

  // Whether a folder of this name would be taken for someone who is already here.
  [[nodiscard]] bool has(const std::string& label) const;

  // Who each claim is: one person, who may be new, or the members of a group.
  std::vector<std::vector<std::size_t>> identify(const std::vector<Claim>& claims);

  // Gives a key to everyone who has none yet.
  std::vector<Person> with_keys() &&;

 private:
  std::vector<std::size_t> place(const std::vector<Claim>& claims, bool is_roster);
  std::size_t add(const Claim& claim);
  [[nodiscard]] bool is_outsider(const Claim& claim, const std::vector<std::size_t>& group) const;
  void note_remembered_group(const std::string& name, const std::vector<std::size_t>& members);
  void note_doubts(const Claim& claim, std::size_t person);
  void index(std::size_t person);

  std::vector<Person> people_;
  std::multimap<std::string, std::size_t> by_mark_;
  bool has_roster_;
  bool roster_has_groups_;
};

// Any text, made safe as the name of a file.
std::string safe_key(const std::string& text);

}  // namespace overlap
