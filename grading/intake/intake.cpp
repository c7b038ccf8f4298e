#include "grading/intake/intake.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grading/intake/people.h"
#include "grading/intake/text.h"
#include "grading/intake/work.h"
#include "grading/runner/errors.h"
#include "grading/runner/lab_files.h"

namespace overlap {
namespace {

using ParcelsOf = std::map<std::size_t, std::vector<const Parcel*>>;

ParcelsOf sort_out(const std::vector<Parcel>& parcels, People& people) {
  std::vector<Claim> claims;
  std::vector<const Parcel*> parcel_of_claim;
  for (const Parcel& parcel : parcels) {
    claims.insert(claims.end(), parcel.senders.begin(), parcel.senders.end());
    parcel_of_claim.resize(claims.size(), &parcel);
  }
  const auto identities = people.identify(claims);
  ParcelsOf parcels_of;
  for (std::size_t i = 0; i < claims.size(); ++i) {
    for (const std::size_t person : identities[i]) parcels_of[person].push_back(parcel_of_claim[i]);
  }
  return parcels_of;
}

// A name that was cut short can end in half a character, which JSON cannot hold.
void mend_text(Delivery& delivery) {
  for (std::string& note : delivery.notes) note = composed(note);
  for (HandIn& hand_in : delivery.hand_ins) {
    hand_in.origin = composed(hand_in.origin);
    hand_in.problem = composed(hand_in.problem);
  }
}

}  // namespace

Intake take_in(const IntakeRequest& request) {
  People people(request.known,
                request.roster.empty() ? std::vector<Enrolment>{} : read_roster(request.roster));
  Search search{.is_student = [&](const std::string& label) { return people.has(label); }};
  for (const fs::path& path : {request.ignored, request.roster}) {
    if (!path.empty()) search.ignored.push_back(fs::weakly_canonical(fs::absolute(path)));
  }
  Intake intake;
  const std::vector<Parcel> parcels = find_parcels(request.submissions, search, intake.notes);
  for (std::string& note : intake.notes) note = composed(note);
  if (parcels.empty()) {
    throw SetupError(fmt::format("{} holds no student's folder or archive{}{}",
                                 request.submissions.string(), intake.notes.empty() ? "" : ". ",
                                 intake.notes.empty() ? "" : intake.notes.front()));
  }

  std::map<std::size_t, Work> work_of;
  std::vector<Node*> wanted;
  for (const auto& [person, theirs] : sort_out(parcels, people)) {
    for (Item& item : (work_of[person] = survey(theirs)).items) wanted.push_back(&item.node);
  }
  fetch(wanted);

  std::vector<Person> everyone = std::move(people).with_keys();
  for (std::size_t i = 0; i < everyone.size(); ++i) {
    Delivery delivery{
        everyone[i].student, work_of.contains(i), {}, everyone[i].notes, everyone[i].on_roster};
    if (auto work = work_of.extract(i)) {
      open_archives(work.mapped());
      choose_files(work.mapped(), request.labs, delivery);
    }
    mend_text(delivery);
    intake.deliveries.push_back(std::move(delivery));
  }
  std::ranges::sort(intake.deliveries, {}, [](const Delivery& one) { return one.student.key; });
  return intake;
}

Intake take_in_roster(const fs::path& roster, const std::vector<Student>& known) {
  Intake intake;
  for (const Person& person : People(known, read_roster(roster)).with_keys()) {
    intake.deliveries.push_back(
        {.student = person.student, .notes = person.notes, .on_roster = person.on_roster});
  }
  return intake;
}

bool is_starter(const Lab& lab, const std::string& text) {
  return std::ranges::any_of(known_starters(lab),
                             [&](const std::string& starter) { return same_text(text, starter); });
}

}  // namespace overlap
