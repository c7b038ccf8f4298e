#pragma once

#include <set>
#include <string>

namespace overlap {

// Whatever is known about one student. All but `key` may be empty.
struct Student {
  // Names their row in grades.csv and their folder of results. It is unique, safe as a file name,
  // and never changes. Where the submissions are a folder of folders, it is the folder's name.
  std::string key;
  std::string name;
  std::string email;
  std::string login;
  std::string sis_id;  // The institution's student number.
  std::string canvas_id;
  std::string moodle_id;                   // The N of "Participant N".
  std::set<std::string> other_moodle_ids;  // Each of Moodle's assignments gives a new one.
  std::string group;                       // From the last roster that had groups.

  bool operator==(const Student&) const = default;
};

}  // namespace overlap
