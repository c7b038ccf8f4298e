#include "grading/intake/roster.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include "grading/intake/text.h"
#include "grading/runner/errors.h"

namespace overlap {
namespace {

using Names = std::vector<std::string>;

const Names kName{"Full name",          "Student name", "Student",        "Name",
                  "Vollständiger Name", "Nom complet",  "Nombre completo"};
const Names kFirstName{"First name", "Given name", "First"};
const Names kLastName{"Last name", "Surname", "Family name", "Last"};
const Names kEmail{"Email",          "Email address",       "Mail",
                   "E-Mail-Adresse", "Adresse de courriel", "Dirección de correo"};
const Names kLogin{"SIS Login ID", "Login", "Login ID", "Username", "NetID", "GitHub username"};
const Names kSisId{"SIS User ID", "SID", "Student ID", "Student number", "ID number", "User ID"};
const Names kCanvasId{"Canvas ID", "Canvas user ID"};
const Names kOtherId{"ID",           "Identifier", "Identifiant", "Identificador", "Identificativo",
                     "Identificatie"};
const Names kGroup{"Group", "Group name", "Team", "Gruppe", "Groupe", "Grupo"};

constexpr std::size_t kLongestCell = 300;

class RosterRow {
 public:
  RosterRow(const Table& table, std::size_t index, const fs::path& file)
      : table_(table), index_(index), file_(file) {}

  [[nodiscard]] std::string text(const Names& names) const {
    const auto column = table_.column(names);
    const std::string cell = column ? composed(table_.rows[index_][*column]) : "";
    if (cell.size() > kLongestCell) fail(fmt::format("{} is too long", table_.header[*column]));
    return cell;
  }

  // For a cell that a spreadsheet may have taken for a number.
  [[nodiscard]] std::string number(const Names& names) const {
    static const std::regex scientific(R"((\d)[.,](\d+)e\+(\d\d?))");
    static const std::regex dressed(R"('\d+|="\d+"|\d{1,3}([., ']\d{3})+|\d+)");
    static const std::regex blank(R"([^a-z0-9]*|n/?a|none|null|#.*)");
    static const std::regex fraction(R"([.,]00?$)");
    const std::string cell = std::regex_replace(caseless(text(names)), fraction, "");
    std::smatch part;
    if (std::regex_match(cell, part, scientific)) {
      if (part.length(2) == std::stoi(part[3])) return part.format("$1$2");
      fail(fmt::format("a spreadsheet has rounded the id {}: format the column as text",
                       text(names)));
    }
    if (std::regex_match(cell, dressed)) return simplified(cell);
    return std::regex_match(cell, blank) ? "" : text(names);
  }

  [[nodiscard]] std::string handle(const Names& names) const {
    const std::string cell = text(names);
    return simplified(cell).empty() || caseless(cell) == "n/a" || cell[0] == '#' ? "" : cell;
  }

  [[nodiscard]] Student student() const {
    Student student{.name = text(kName),
                    .email = handle(kEmail),
                    .login = handle(kLogin),
                    .sis_id = number(kSisId),
                    .canvas_id = number(kCanvasId)};
    if (table_.column(kFirstName) && (table_.column(kLastName) || !table_.column({"Full name"}))) {
      const std::string last = table_.column(kLastName) ? text(kLastName) : student.name;
      student.name = trimmed(text(kFirstName) + " " + last);
    }
    // "Participant 5567" or "Teilnehmer/in5567", but no student number such as U5567.
    static const std::regex participant(R"((?:\D+ |[A-Z][a-z/*:]{7,})(\d+))");
    const std::string other = number(kOtherId);
    std::smatch part;
    if (std::regex_match(other, part, participant)) {
      student.moodle_id = part[1];
    } else if (has_canvas_ids(table_)) {
      student.canvas_id = other;
    } else if (student.sis_id.empty()) {
      student.sis_id = other;
    }
    return student;
  }

  [[nodiscard]] bool is_no_student(const Student& student) const {
    static const std::set<std::string> names{"pointspossible", "studenttest", "teststudent",
                                             "total",          "totals",      "average"};
    static const std::set<std::string> staff{"instructor", "teacher", "ta", "reader", "observer"};
    const bool is_ruling =
        student == Student{.name = student.name} && simplified(student.name).empty();
    const std::string& label = student.name.empty() ? student.sis_id : student.name;
    return is_ruling || names.contains(simplified(label)) ||
           staff.contains(simplified(text({"Role"})));
  }

  [[noreturn]] void fail(const std::string& problem) const {
    throw SetupError(fmt::format("{}:{}: {}", file_.string(), table_.lines[index_], problem));
  }

 private:
  const Table& table_;
  std::size_t index_;
  const fs::path& file_;
};

}  // namespace

const Row& id_titles() { return kOtherId; }

bool has_canvas_ids(const Table& table) {
  return table.column({"ID"}) && (table.column({"SIS Login ID", "SIS User ID"}) ||
                                  (table.column({"Student"}) && table.column({"Section"})));
}

std::string comparable_id(const std::string& id) {
  const bool is_number = id.find_first_not_of("0123456789") == std::string::npos;
  if (!is_number || id.empty()) return caseless(id);
  return id.substr(std::min(id.find_first_not_of('0'), id.size() - 1));
}

std::vector<Enrolment> read_roster(const fs::path& file) {
  Names columns;
  for (const Names& names :
       {kName, kFirstName, kLastName, kEmail, kLogin, kSisId, kCanvasId, kOtherId}) {
    columns.insert(columns.end(), names.begin(), names.end());
  }
  const Table table = read_table(file, columns);
  std::vector<Enrolment> roster;
  std::map<std::string, std::pair<std::string, int>> owners;  // Each id's name and line.
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    const RosterRow row(table, i, file);
    const Student student = row.student();
    if (row.is_no_student(student)) continue;
    int ids = 0;
    int repeats = 0;  // A student in two sections has two rows.
    int field = 0;
    for (const std::string& id :
         {student.email, student.login, student.sis_id, student.canvas_id, student.moodle_id}) {
      ++field;
      if (id.empty()) continue;
      const auto [owner, is_new] = owners.try_emplace(
          fmt::format("{} {}", field, comparable_id(id)), student.name, table.lines[i]);
      const auto& [name, line] = owner->second;
      ++ids;
      if (!is_new) ++repeats;
      if (sorted_words(name) != sorted_words(student.name)) {
        row.fail(fmt::format("{} has the id {}, and so has {} in line {}", student.name, id, name,
                             line));
      }
    }
    if (repeats > 0 && repeats < ids) {
      row.fail(fmt::format("{} has an earlier row with some of the same ids", student.name));
    }
    if (repeats == 0) roster.push_back({student, row.text(kGroup)});
  }
  if (roster.empty()) throw SetupError(file.string() + " has a header, but no students");
  return roster;
}

}  // namespace overlap
