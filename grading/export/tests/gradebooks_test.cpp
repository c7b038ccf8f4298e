#include "grading/export/gradebook.h"
#include "grading/export/tests/sample_class.h"
#include "grading/runner/errors.h"

namespace overlap {
namespace {

using doctest::Contains;

// Lab 01 has five tasks of 2 points. Ada has 8, Ben has a task unjudged, and Cy is absent.
SampleClass three_students(const std::vector<std::string>& labs = {"1"}) {
  SampleClass course(labs);
  course.enrol({.key = "ada", .name = "Ada", .canvas_id = "11", .moodle_id = "501"});
  course.hand_in(0, "ppppf").attempts.back().late = true;
  course.enrol({.key = "ben", .name = "=Ben()", .canvas_id = "12", .moodle_id = "502"});
  course.hand_in(0, "ppppi");
  course.enrol({.key = "cy", .name = "Cy", .canvas_id = "13", .moodle_id = "503"});
  return course;
}

std::string canvas(const std::string& titles, const std::string& points,
                   const std::string& grades = "") {
  return fmt::format(
      "Student,ID,Section,{0}\n    Points Possible,,,{1}\n"
      "\"Park, Ada\",11,A,{2}\n=Ben(),12,A,{2}\nCy,13,B,{2}\n",
      titles, points, grades);
}

const std::string kMoodle =
    "Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
    "Participant 501,Ada,,50.00,-,Good start.\n"
    "Participant 502,=Ben(),,50.00,-,See me.\n"
    "Participant 503,Cy,,50.00,-,\n";

TEST_CASE("grades.csv has everyone, and names stay text") {
  SampleClass course = three_students();
  course.enrol({.key = "di"});
  course.hand_in(0, "ppppi").overrides = {{"1.5", 1.5, "appeal"}};
  course.students.back().labs[0].device_name = "Other GPU";
  course.write();
  CHECK(course.file("grades.csv") ==
        "student,score,unjudged,max,status,late,lab01,name,email,login,sis_id,canvas_id,moodle_id,"
        "device,device_name\n"
        "ada,8,0,10,graded,yes,8,Ada,,,,11,501,gpu,Test GPU\n"
        "ben,8,2,10,waiting,no,,'=Ben(),,,,12,502,gpu,Test GPU\n"
        "cy,0,0,10,absent,no,,Cy,,,,13,503,gpu,Test GPU\n"
        "di,9.5,0,10,overridden,no,9.5,,,,,,,gpu,Other GPU\n");
}

TEST_CASE("Canvas gets the lab's column alone, scaled, and blank where no grade is final") {
  SampleClass course = three_students();
  course.write(canvas("Lab 10 (7),Pre-lab 1 quiz (8),Lab 1 (9),Lab 1 Current Score",
                      "10,5,25.00,(read only)", "3,4,,70"));
  CHECK(course.file("canvas.csv") ==
        "Student,ID,Section,Lab 1 (9)\n    Points Possible,,,25\n"
        "\"Park, Ada\",11,A,20\n'=Ben(),12,A,\nCy,13,B,\n");
}

TEST_CASE("a title is the lab's only if no word says otherwise") {
  SampleClass course = three_students();
  for (const std::string title : {"Lab 1", "LAB01", "Lab #1: Streams", "01_streams_overlap",
                                  "Streams and overlap", "CUDA lab 1 (code)"}) {
    CAPTURE(title);
    course.write(canvas(title + " (9)", "10"));
    CHECK(has(course.file("canvas.csv"), "11,A,8\n"));
  }
  for (const std::string title : {"Lab 10", "Lab 11", "Pre-lab 1", "Lab 1 report", "Lab 1.1",
                                  "Lab 1b", "Lab 1 and 2", "Quiz 1", "Lab", "Lab 1 测验"}) {
    CAPTURE(title);
    CHECK(has(course.write(canvas(title + " (1)", "10")), "lab 01 is left out"));
    CHECK_FALSE(fs::exists(course.folder / "canvas.csv"));
  }
}

TEST_CASE("an unclear column is refused until --column settles it") {
  SampleClass course = three_students();
  const std::string twice = canvas("Lab 1 (8),Lab 1 (9),Essay (5)", "10,20,30");
  CHECK_THROWS_WITH_AS(course.write(twice), Contains("could be \"Lab 1 (8)\""), SetupError);
  CHECK_THROWS_WITH_AS(course.write(twice, {"1=Lab 1"}), Contains("whole title"), SetupError);
  CHECK_THROWS_WITH_AS(course.write(twice, {"1=Exam"}), Contains("no assignment"), SetupError);
  CHECK_THROWS_WITH_AS(course.write(twice, {"Essay"}), Contains("LAB=COLUMN"), SetupError);
  CHECK_THROWS_WITH_AS(course.write(twice, {"1=Essay", "2=Essay"}), Contains("not being graded"),
                       SetupError);
  CHECK_THROWS_WITH_AS(course.write("name\nAda\n", {"1=Essay"}), Contains("--roster"), SetupError);
  course.write(twice, {"1=Lab 1 (9)"});
  CHECK(has(course.file("canvas.csv"), "11,A,16\n"));
  course.write(twice, {"01=essay"});
  CHECK(has(course.file("canvas.csv"), "11,A,24\n"));
}

TEST_CASE("a gradebook that was rearranged goes back in the order that Canvas demands") {
  SampleClass course = three_students();
  course.write(
      "My course\nLab 1 (9);sis user id;id;student\n12,5;;;Points Possible\n;007;11;Ada\n");
  CHECK(course.file("canvas.csv") ==
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (9)\n"
        "    Points Possible,,,,,12.5\nAda,11,007,,,10\n");
}

TEST_CASE("the upload erases no grade, and leaves the excused excused") {
  SampleClass course = three_students();
  CHECK(has(course.write(canvas("Lab 1 (9)", "10", "7.00")), "will change: Park, Ada (7.00)."));
  CHECK(has(course.file("canvas.csv"), "11,A,8\n'=Ben(),12,A,7.00\nCy,13,B,7.00\n"));
  course.write(canvas("Lab 1 (9)", "10", "EX"));
  CHECK(has(course.file("canvas.csv"), "11,A,EX\n"));
}

TEST_CASE("a skipped task leaves the maximum") {
  SampleClass course({"1"});
  course.enrol({.key = "ada", .canvas_id = "11"});
  course.hand_in(0, "spppf");
  course.write(canvas("Lab 1 (9)", "100"));
  CHECK(has(course.file("canvas.csv"), "11,A,75\n"));
  course.hand_in(0, "s");
  course.write(canvas("Lab 1 (9)", "100"));
  CHECK(has(course.file("canvas.csv"), "11,A,\n"));
}

TEST_CASE("what cannot be uploaded is named") {
  SampleClass course = three_students();
  course.enrol({.key = "stranger"});
  course.hand_in(0, "p");
  CHECK(has(course.write(canvas("Lab 1 (9)", "10")), "by hand: stranger."));
  CHECK(has(course.write(canvas("Lab 1 (9)", "0")), "cannot be scaled"));
  CHECK(
      has(course.write("Identifier,Grade,Scale\nParticipant 501,,\"Bad,Good\"\n"), "not a scale"));
  CHECK_FALSE(fs::exists(course.folder / "moodle.csv"));
}

TEST_CASE("with no gradebook, Canvas ids make an import of new assignments") {
  SampleClass course = three_students({"1", "3"});
  course.write();
  CHECK(course.file("canvas.csv") ==
        "Student,ID,SIS User ID,SIS Login ID,Section,Overlap lab 01: Streams and overlap\n"
        "    Points Possible,,,,,10\nAda,11,,,,8\n'=Ben(),12,,,,\nCy,13,,,,\n");
}

TEST_CASE("points are read with either decimal mark, but never guessed") {
  CHECK(parse_points("12,50") == 12.5);
  CHECK(parse_points("1,000.00") == 1000);
  CHECK(parse_points("1.000,5") == 1000.5);
  for (const char* cell : {"1,000", "1.000", "", "-5", "EX"}) CHECK_FALSE(parse_points(cell));
}

TEST_CASE("Moodle's worksheet is filled in, and the instructor's comments stay") {
  SampleClass course = three_students();
  course.write();
  course.write(kMoodle);
  const std::string filled = course.file("moodle.csv");
  CHECK(has(filled,
            "Participant 501,Ada,40,50.00,-,\"Good start. Overlap: Lab 01: 8/10, late. "
            "1.5 failed (host-sync). Observed on Test GPU.\"\n"
            "Participant 502,'=Ben(),,50.00,-,See me.\nParticipant 503,Cy,,50.00,-,\n"));
  CHECK_FALSE(fs::exists(course.folder / "canvas.csv"));
  course.write(filled);
  CHECK(course.file("moodle.csv") == filled);
  CHECK_THROWS_AS(write_exports(course, {course.folder / "moodle.csv"}), SetupError);
  CHECK(course.file("moodle.csv") == filled);
}

TEST_CASE("a grade in Moodle that changes is listed, and a remark after our comment stays") {
  SampleClass course = three_students();
  CHECK(has(
      course.write("Identifier,Grade,Maximum Grade,Feedback comments\n"
                   "Participant 501,45,50,Hi. Overlap: Old. Observed on MIG 1g.10gb. See me.\n"),
      "will change: ada (45)."));
  CHECK(has(course.file("moodle.csv"), "Hi. Overlap: Lab 01: 8/10"));
  CHECK(has(course.file("moodle.csv"), "(host-sync). Observed on Test GPU. See me."));
  CHECK_FALSE(has(course.file("moodle.csv"), "Old."));
}

TEST_CASE("in a worksheet, the e-mail address counts for more than the number") {
  SampleClass course = three_students();
  course.students[0].student.email = "ada@example.edu";
  course.write(
      "Identifier,Email address,Grade,Maximum Grade\n"
      "Participant 501,,,50\n");
  CHECK(has(course.file("moodle.csv"), "501,,40,"));
  course.write(
      "Identifier,Email address,Grade,Maximum Grade\n"
      "Participant 503,ada@example.edu,,50\n");
  CHECK(has(course.file("moodle.csv"), "ada@example.edu,40,"));
}

TEST_CASE("a worksheet is never given the labs of another assignment") {
  SampleClass course = three_students({"1", "3"});
  course.students.resize(1);
  Student& ada = course.students[0].student;
  Attempt& earlier = course.students[0].labs[0].attempts.back();
  ada.other_moodle_ids = {"101"};
  earlier = {1, earlier.folder, "lab1.zip", "lab1.zip/Ada_101_assignsubmission_file/lab.cu"};
  CHECK(has(course.write(kMoodle), "download of another assignment"));
  CHECK_FALSE(fs::exists(course.folder / "moodle.csv"));

  course.hand_in(1, "f").attempts.back().origin =
      "lab3.zip/Team A_502_assignsubmission_file/lab.cu";
  course.write(kMoodle);
  CHECK(has(course.file("moodle.csv"), "501,Ada,0,"));

  earlier.origin = "lab1.zip/Team A_502_assignsubmission_file/lab.cu";
  CHECK(has(course.write(kMoodle), "did not come together"));
  CHECK_FALSE(fs::exists(course.folder / "moodle.csv"));
  CHECK_THROWS_WITH_AS(course.write(kMoodle, {"5=Grade"}), Contains("not being graded"),
                       SetupError);
}

TEST_CASE("a translated worksheet is filled in too") {
  SampleClass course = three_students();
  course.write(
      "ID;Vollständiger Name;Gruppe;Bewertung;Bestwertung;Bewertung kann geändert werden;"
      "Zuletzt geändert (Bewertung);Feedback als Kommentar\n"
      "Teilnehmer/in501;Ada;1;20,00;20,00;Ja;-;\nTeilnehmer/in503;Cy;1;20,00;20,00;Ja;-;\n");
  CHECK(has(course.file("moodle.csv"), "Teilnehmer/in501,Ada,1,16,\"20,00\",Ja,-,\"Overlap: "));
}

TEST_CASE("Moodle gets the sum of this assignment's labs") {
  SampleClass course = three_students({"1", "3"});
  course.students.resize(1);
  LabRecord& later = course.hand_in(1, "f");
  const int max = later.result.max();
  course.write(kMoodle);
  CHECK(has(course.file("moodle.csv"), fmt::format("501,Ada,{},", 8 * 50 / (10 + max))));
  course.write(kMoodle, {"1=Grade"});
  CHECK(has(course.file("moodle.csv"), "501,Ada,40,"));
  later.attempts.back().origin = "lab3.zip/Ada_501_assignsubmission_file/lab.cu";
  CHECK(has(course.write(kMoodle), "lab 01 is left out"));
  CHECK(has(course.file("moodle.csv"), "501,Ada,0,"));

  course.enrol({.key = "ben", .moodle_id = "502"});
  course.hand_in(0, "p");
  CHECK(has(course.write(kMoodle, {"1=Grade", "3=Grade"}), "gives it points: ben."));
  CHECK(has(course.file("moodle.csv"), "502,'=Ben(),,"));
}

}  // namespace
}  // namespace overlap
