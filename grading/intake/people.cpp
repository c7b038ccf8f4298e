#include "grading/intake/people.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "grading/intake/intake.h"
#include "grading/intake/likeness.h"
#include "grading/intake/text.h"

namespace overlap {
namespace {

constexpr std::size_t kNobody = -1;
constexpr std::size_t kLongestKey = 200;
constexpr std::array kIds{&Student::login, &Student::sis_id, &Student::canvas_id,
                          &Student::moodle_id, &Student::email};

using Index = std::multimap<std::string, std::size_t>;

std::set<std::size_t> marked_like(const Index& index, const Claim& claim, Evidence evidence) {
  std::set<std::size_t> found;
  for (const std::string& mark : marks_of(claim, evidence)) {
    for (auto [next, end] = index.equal_range(mark); next != end; ++next)
      found.insert(next->second);
  }
  return found;
}

// The roster knows best, except for Moodle's number, which must be that of the latest assignment.
void learn(Person& person, const Claim& claim, bool is_roster) {
  const auto take = [&](std::string Student::* field) {
    const std::string& told = claim.student.*field;
    const bool wins = is_roster || field == &Student::moodle_id;
    if (!told.empty() && (wins || (person.student.*field).empty())) person.student.*field = told;
  };
  std::set<std::string>& other_numbers = person.student.other_moodle_ids;
  if (!person.student.moodle_id.empty()) other_numbers.insert(person.student.moodle_id);
  take(&Student::name);
  std::ranges::for_each(kIds, take);
  other_numbers.erase(person.student.moodle_id);
  if (person.label.empty()) person.label = claim.label;
}

void add_note(Person& person, const std::string& note) {
  if (std::ranges::count(person.notes, note) == 0) person.notes.push_back(note);
}

std::string key_for(const Student& student) {
  if (!student.login.empty()) return student.login;
  for (const auto field : kIds) {
    const std::string& id = student.*field;
    if (!id.empty()) return student.name.empty() ? id : student.name + "_" + id;
  }
  return student.name;
}

}  // namespace

std::string safe_key(const std::string& text) {
  std::string key = decoded(text);
  std::ranges::replace_if(
      key, [](unsigned char byte) { return byte < ' ' || byte == 0x7f || byte == '/'; }, '_');
  if (key.size() > kLongestKey) {
    const std::string ending = fmt::format("_{:x}", std::hash<std::string>{}(key));
    key = composed(key.substr(0, kLongestKey - ending.size() - 3)) + ending;
  }
  return key.empty() || key.starts_with('.') ? "_" + key : key;
}

People::People(const std::vector<Student>& known, const std::vector<Enrolment>& roster)
    : has_roster_(!roster.empty()),
      roster_has_groups_(
          std::ranges::any_of(roster, [](const Enrolment& one) { return !one.group.empty(); })) {
  for (const Student& student : known) {
    people_.push_back({.student = student});
    index(people_.size() - 1);
  }
  std::vector<Claim> claims;
  claims.reserve(roster.size());
  for (const Enrolment& enrolment : roster) claims.push_back({.student = enrolment.student});
  const std::vector<std::size_t> places = place(claims, true);
  if (roster_has_groups_) {
    for (Person& person : people_) person.student.group.clear();
  }
  for (std::size_t i = 0; i < roster.size(); ++i) {
    people_[places[i]].on_roster = true;
    if (roster_has_groups_) people_[places[i]].student.group = simplified(roster[i].group);
  }
}

bool People::has(const std::string& label) const {
  for (int kind = 0; kind < kKindsOfEvidence; ++kind) {
    if (!marked_like(by_mark_, {.label = label}, Evidence(kind)).empty()) return true;
  }
  return false;
}

void People::index(std::size_t person) {
  for (int kind = 0; kind < kKindsOfEvidence; ++kind) {
    for (std::string& mark : marks_of(people_[person], Evidence(kind))) {
      by_mark_.emplace(std::move(mark), person);
    }
  }
}

std::vector<std::size_t> People::place(const std::vector<Claim>& claims, bool is_roster) {
  std::vector<std::size_t> places(claims.size(), kNobody);
  std::vector<bool> in_doubt(claims.size());
  std::set<std::pair<std::string, std::size_t>> taken;  // From each list.
  const auto fitting = [&](std::size_t i, Evidence evidence) {
    std::set<std::size_t> found = marked_like(by_mark_, claims[i], evidence);
    std::erase_if(found, [&](std::size_t person) {
      return is_ruled_out(claims[i], people_[person], evidence, is_roster) ||
             (is_roster && taken.contains({claims[i].list, person}));
    });
    return found;
  };
  const auto settle = [&](std::size_t i, std::size_t person) {
    places[i] = person;
    taken.emplace(claims[i].list, person);
    learn(people_[person], claims[i], is_roster);
    index(person);
  };

  for (int kind = 0; kind < kKindsOfEvidence; ++kind) {
    std::map<std::pair<std::string, std::size_t>, std::vector<std::size_t>> bids;
    for (std::size_t i = 0; i < claims.size(); ++i) {
      if (places[i] != kNobody || in_doubt[i]) continue;
      const std::set<std::size_t> found = fitting(i, Evidence(kind));
      in_doubt[i] = found.size() > 1;
      if (found.size() == 1) bids[{claims[i].list, *found.begin()}].push_back(i);
    }
    for (const auto& [target, bidders] : bids) {
      const bool is_contested = bidders.size() > 1 || taken.contains(target);
      for (const std::size_t i : bidders) {
        in_doubt[i] = is_contested && is_weak(Evidence(kind));
        if (!in_doubt[i]) settle(i, target.second);
      }
    }
  }

  for (std::size_t i = 0; i < claims.size(); ++i) {
    // They may be someone whom this loop has just added, or a namesake whom an earlier batch did.
    for (int kind = 0; places[i] == kNobody && kind < kKindsOfEvidence; ++kind) {
      for (const std::size_t person : fitting(i, Evidence(kind))) {
        Student keyless = people_[person].student;
        keyless.key.clear();
        keyless.group.clear();
        const bool is_same_row = is_roster && keyless == claims[i].student;
        if (places[i] == kNobody && (is_same_row || !is_weak(Evidence(kind)))) settle(i, person);
      }
    }
    if (places[i] == kNobody) settle(i, is_roster ? add({}) : add(claims[i]));
  }
  return places;
}

std::size_t People::add(const Claim& claim) {
  Person person;
  const std::size_t alike = marked_like(by_mark_, claim, Evidence::kLooseName).size();
  const bool is_anonymous = claim.student.name == "Participant";
  if (alike > 0 && !is_anonymous) {
    person.notes.push_back(
        fmt::format("{} this name too. No id says that they are the same, so they stay apart.",
                    alike == 1 ? "Another student has" : fmt::format("{} students have", alike)));
  }
  people_.push_back(std::move(person));
  return people_.size() - 1;
}

// Canvas names a group's file after the group, but gives the id of the member who sent it.
bool People::is_outsider(const Claim& claim, const std::vector<std::size_t>& group) const {
  const std::set<std::size_t> senders = marked_like(by_mark_, claim, Evidence::kCanvasId);
  return !senders.empty() && std::ranges::find_first_of(group, senders) == group.end();
}

void People::note_remembered_group(const std::string& name,
                                   const std::vector<std::size_t>& members) {
  const std::string note =
      fmt::format("Gets the work of the group {}, as an earlier roster had it.", name);
  for (const std::size_t member : members) add_note(people_[member], note);
}

void People::note_doubts(const Claim& claim, std::size_t person) {
  if (has_roster_ && !people_[person].on_roster) {
    add_note(people_[person], kNotOnRoster);
  }
  if (!claim.student.canvas_id.empty() && !plain_words(claim.student.name).empty() &&
      !marked_like(by_mark_, claim, Evidence::kLooseName).contains(person)) {
    add_note(people_[person],
             fmt::format("{} {}, and it counts for nobody else. If that is "
                         "a group, repeat `grade` with a roster that has a Group column.",
                         kSentAsAnother, claim.student.name));
  }
}

std::vector<std::vector<std::size_t>> People::identify(const std::vector<Claim>& claims) {
  std::map<std::string, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < people_.size(); ++i) {
    const std::string& group = people_[i].student.group;
    if (!group.empty()) groups[group].push_back(i);
  }
  std::vector<std::vector<std::size_t>> identities(claims.size());
  std::vector<Claim> single;
  std::vector<std::size_t> single_of(claims.size(), kNobody);
  for (std::size_t i = 0; i < claims.size(); ++i) {
    const auto group = groups.find(simplified(claims[i].student.name + claims[i].label));
    if (group != groups.end() && !has(group->first) && !is_outsider(claims[i], group->second)) {
      identities[i] = group->second;
      if (!roster_has_groups_) note_remembered_group(group->first, group->second);
      continue;
    }
    single_of[i] = std::ranges::find(single, claims[i]) - single.begin();
    if (single_of[i] == single.size()) single.push_back(claims[i]);
  }
  const std::vector<std::size_t> places = place(single, false);
  for (std::size_t i = 0; i < claims.size(); ++i) {
    if (single_of[i] != kNobody) identities[i] = {places[single_of[i]]};
  }
  for (std::size_t i = 0; i < single.size(); ++i) note_doubts(single[i], places[i]);
  return identities;
}

std::vector<Person> People::with_keys() && {
  std::set<std::string> used;
  for (const Person& person : people_) used.insert(person.student.key);
  const auto wish = [](const Person& person) {
    return safe_key(person.label.empty() ? key_for(person.student) : person.label);
  };
  std::map<std::string, int> wishes;
  for (Person& person : people_) {
    if (!person.student.key.empty()) continue;
    ++wishes[wish(person)];
    if (!person.label.empty() && used.insert(wish(person)).second)
      person.student.key = wish(person);
  }
  for (Person& person : people_) {
    if (!person.student.key.empty()) continue;
    // Neither of two namesakes gets the bare name: a later folder of that name could be either's.
    const std::string base = wish(person);
    std::string key = wishes[base] == 1 ? base : "";
    for (int i = 1; key.empty() || used.contains(key); ++i) key = fmt::format("{} ({})", base, i);
    person.student.key = *used.insert(key).first;
  }
  return std::move(people_);
}

}  // namespace overlap
