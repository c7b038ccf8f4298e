// Rosters, and keys that last from batch to batch.
#include "grading/intake/tests/fixtures.h"

namespace overlap {
namespace {

fs::path folders(const std::vector<std::string>& names) {
  Files files;
  for (const std::string& name : names) {
    files.push_back({name + "/lab.cu", lab(1, std::to_string(files.size()))});
  }
  return folder_of(files);
}

const std::string kRoster =
    "Name,Email,Student ID\nAda Park,apark@x.edu,001\nBo Ng,bn@x.edu,002\nJosé "
    "Núñez,jn@x.edu,003\n";

TEST_CASE("a folder is matched by an id or a name, and keeps its name as the key") {
  const Intake intake = intake_of(folders({"APark", "2", "nunez_jose", "stranger"}), kRoster);
  CHECK(summary(intake) == "2 01=1, APark 01=0, nunez_jose 01=2, stranger 01=3");
  CHECK(intake.deliveries[0].student.name == "Bo Ng");
  CHECK(intake.deliveries[1].student.sis_id == "001");
  CHECK(intake.deliveries[2].student.email == "jn@x.edu");
  CHECK(intake.deliveries[3].notes.size() == 1);
}

TEST_CASE("two folders never become one student") {
  const Intake intake = intake_of(folders({"apark", "Ada Park", "bo-ng", "ng-bo"}), kRoster);
  CHECK(summary(intake) ==
        "Ada Park 01=1, Bo Ng_002, José Núñez_003, apark 01=0, bo-ng 01=2, ng-bo 01=3");
  CHECK(intake.deliveries[0].student.email.empty());
}

TEST_CASE("a later batch finds the same keys, with the roster or without") {
  const Intake first = intake_of(folders({"apark", "Jose\u0301"}), kRoster);
  const std::string rest = ", Jose\u0301 01=1, José Núñez_003, apark";
  for (const std::string& roster : {kRoster, std::string()}) {
    CHECK(summary(intake_of(folders({"bn", "José"}), roster, first)) == "Bo Ng_002 01=0" + rest);
  }
}

TEST_CASE("a roster that comes later names the students who are there") {
  const Intake first =
      intake_of(folder_of({{"parkada_4711_900_lab.cu", lab(1, "a")}, {"bn/lab.cu", lab(1, "b")}}));
  const Intake second = intake_of(folders({"jn"}), kRoster, first);
  CHECK(summary(second) == "bn, jn 01=0, parkada_4711");
  CHECK(second.deliveries[2].student.name == "Ada Park");
}

TEST_CASE("namesakes with no ids stay two, and get nobody's work") {
  const std::string roster = "Name\nLi Wei\nLi Wei\n";
  const std::string expected = "Li Wei 01=0, Li Wei (1), Li Wei (2)";
  const Intake first = intake_of(folders({"Li Wei"}), roster);
  CHECK(summary(first) == expected);
  CHECK_SAYS(messages(first), "2 students have this name too");
  CHECK(summary(intake_of(folders({"Li Wei"}), roster, first)) == expected);
}

TEST_CASE("a plain ID column tells namesakes apart in an export from Canvas") {
  const fs::path input = folder_of({{"liwei_702_900_lab.cu", lab(1, "a")}});
  CHECK(summary(intake_of(input, "Name,ID\nWei Li,701\nWei Li,702\n")) ==
        "Wei Li_701, Wei Li_702 01=a");
}

TEST_CASE("only a roster joins Moodle's numbers for two assignments") {
  const fs::path one = folder_of({{"Bo Ng_11_assignsubmission_file/lab.cu", lab(1, "a")}});
  const fs::path two = folder_of({{"Bo Ng_97_assignsubmission_file/lab.cu", lab(2, "b")}});
  CHECK(summary(intake_of(two, "", intake_of(one))) == "Bo Ng_11, Bo Ng_97 02=b");
  const Intake joined = intake_of(two, "Name,Email\nBo Ng,bn@x.edu\n", intake_of(one));
  CHECK(summary(joined) == "Bo Ng_11 02=b");
  CHECK(joined.deliveries[0].student.moodle_id == "97");
}

TEST_CASE("an id is the same however a spreadsheet shows it") {
  for (const std::string id : {"1234567", "1,234,567", "1\u00a0234\u00a0567", "1234567.0",
                               "'1234567", "1.234567E+06", "１２３４５６７"}) {
    const std::string roster = "Name;SID\n---;---\nAda;" + id + "\nBo;#N/A\nCy;#N/A\nTotal;3\n";
    CHECK_MESSAGE(summary(intake_of(folders({"1234567"}), roster)) == "1234567 01=0, Bo, Cy", id);
  }
}

TEST_CASE("a roster that contradicts itself is refused, and a repeated row is not") {
  using doctest::Contains;
  const fs::path input = folders({"ada"});
  CHECK(summary(intake_of(input, "Name,Login\nAda,ada\nAda,ada\n")) == "ada 01=0");
  CHECK_THROWS_WITH(intake_of(input, "Name,SID\nAda,1\nBo,01\n"), Contains("Ada in line 2"));
  CHECK_THROWS_WITH(intake_of(input, "Name,SID\nAda,1.23E+11\n"), Contains(":2: a spreadsheet"));
  CHECK_THROWS_WITH(intake_of(input, "Name,SID\n"), Contains("no students"));
}

TEST_CASE("groups hold until a roster has others, and group work never goes astray in silence") {
  const fs::path first = folder_of({{"teama_4711_950_lab.cu", lab(1, "a")}});
  const std::string gradebook =
      "Student,ID,SIS Login ID,Section\nAda,4711,ada,A\nBo,4712,bo,A\nCy,4713,cy,A\n";
  const Intake ungrouped = intake_of(first, gradebook);
  CHECK(summary(ungrouped) == "ada 01=a, bo, cy");
  CHECK_SAYS(messages(ungrouped), "under the name teama");

  const Intake grouped = intake_of(first, "Login,Group\nada,Team A\nbo,Team A\ncy,\n", ungrouped);
  CHECK(grouped.deliveries[0].settles(ungrouped.deliveries[0].notes.at(0)));
  const Intake later = intake_of(first, gradebook, grouped);
  CHECK(summary(later) == "ada 01=a, bo 01=a, cy");
  CHECK_SAYS(messages(later), "as an earlier roster had it");

  const fs::path from_outside = folder_of({{"teama_4713_951_lab.cu", lab(1, "c")}});
  CHECK(summary(intake_of(from_outside, gradebook, later)) == "ada, bo, cy 01=c");
  CHECK(summary(intake_of(first, "Login,Group\nada,Team A\ncy,Team A\n", later)) ==
        "ada 01=a, bo, cy 01=a");
}

}  // namespace
}  // namespace overlap
