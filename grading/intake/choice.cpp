// Which of a student's sources is each lab's file.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "grading/intake/file_names.h"
#include "grading/intake/text.h"
#include "grading/intake/work.h"
#include "grading/runner/compiler.h"
#include "grading/runner/errors.h"
#include "grading/runner/first_line.h"

namespace overlap {
namespace {

struct Source {
  const Item* item;
  std::string text;
  int lab = 0;
};

// For a file in which the student put their name above the first line.
int lab_named_near_top(const std::string& text) {
  std::istringstream lines(text.substr(0, 1024));
  for (std::string line; std::getline(lines, line);) {
    if (const int lab = lab_number(lab_named_in(line))) return lab;
  }
  return 0;
}

std::string sentence(const Item& item) {
  return fmt::format("{} {}.", item.node.origin, item.node.problem);
}

class Chooser {
 public:
  Chooser(const Work& work, const std::vector<Lab>& labs, Delivery& delivery)
      : unusable_(work.unusable), delivery_(delivery) {
    for (const Item& item : work.items) {
      try {
        sources_.push_back({&item, read_source(item.node.file)});
      } catch (const SetupError&) {
        refuse(item, "cannot be read");
      }
    }
    for (Source& source : sources_) source.lab = lab_of(source);
    const bool has_one_lab = labs.size() == 1 && of_lab(lab_number(labs[0].id)).empty();
    for (Source& source : sources_) {
      if (source.lab != 0) continue;
      const Node& node = source.item->node;
      if (!is_named_like_lab_file(node.name) && sources_.size() > 1) {
        note("{} was passed over: it does not say which lab it is.", node.origin);
      } else if (has_one_lab) {
        source.lab = lab_number(labs[0].id);
        note("{} does not say which lab it is, and was taken for lab {}.", node.origin, labs[0].id);
      } else {
        refuse(*source.item,
               "does not say which lab it is: its first line lacks \"Overlap lab NN\"");
      }
    }
    for (const Lab& lab : labs) choose(lab);
    add_notes(work);
  }

 private:
  int lab_of(const Source& source) {
    const Item& item = *source.item;
    const int named = lab_number(lab_named_in(source.text));
    if (named != 0 && item.in_place && named != item.lab_by_place) {
      refuse(item, fmt::format("says in its first line that it is lab {:02}", named));
    }
    if (named != 0) return named;
    const int near_top = item.in_place ? 0 : lab_named_near_top(source.text);
    if (near_top != 0) return near_top;
    return is_named_like_lab_file(item.node.name) || sources_.size() == 1 ? item.lab_by_place : 0;
  }

  // Those that differ. Of equal ones, the one that was handed in on time.
  std::vector<const Source*> of_lab(int lab) const {
    std::vector<const Source*> found;
    for (const Source& source : sources_) {
      if (source.lab != lab) continue;
      const auto same = std::ranges::find_if(
          found, [&](const Source* other) { return same_text(other->text, source.text); });
      if (same == found.end()) {
        found.push_back(&source);
      } else if (std::pair(!source.item->late, source.item->in_place) >
                 std::pair(!(*same)->item->late, (*same)->item->in_place)) {
        *same = &source;
      }
    }
    return found;
  }

  void drop(std::vector<const Source*>& sources, const char* reason, const auto& is_out) {
    std::erase_if(sources, [&](const Source* source) {
      if (!is_out(source)) return false;
      note("{} was passed over: {}.", source->item->node.origin, reason);
      return true;
    });
  }

  void choose(const Lab& lab) {
    const int number = lab_number(lab.id);
    std::vector<const Source*> sources = of_lab(number);
    const auto obstacle = std::ranges::find_if(unusable_, [&](const Item& item) {
      return item.lab_by_place == 0 || item.lab_by_place == number;
    });
    if (sources.size() + (obstacle == unusable_.end() ? 0 : 1) > 1) {
      drop(sources, "it is the unchanged starter",
           [&](const Source* source) { return is_starter(lab, source->text); });
    }
    if (std::ranges::any_of(sources, [](const Source* source) { return source->item->in_place; })) {
      drop(sources, "the lab's folder has a lab.cu",
           [](const Source* source) { return !is_named_like_lab_file(source->item->node.name); });
    }
    if (sources.empty() && obstacle == unusable_.end()) return;
    const Item& item = sources.empty() ? *obstacle : *sources.front()->item;
    HandIn hand_in{lab.id, {}, item.node.origin, item.late, item.submitted_at, {}};
    if (sources.empty()) {
      hand_in.problem = sentence(item);
    } else if (sources.size() > 1) {
      std::vector<std::string> origins;
      origins.reserve(sources.size());
      for (const Source* source : sources) origins.push_back(source->item->node.origin);
      hand_in.problem = fmt::format("More than one file could be lab {}, and they differ: {}.",
                                    lab.id, fmt::join(origins, " and "));
    } else {
      hand_in.source = new_scratch_name();
      write_file(hand_in.source, sources.front()->text);
    }
    delivery_.hand_ins.push_back(std::move(hand_in));
  }

  void add_notes(const Work& work) {
    for (const std::string& text : work.notes) note("{}", text);
    for (const Item& item : unusable_) {
      if (std::ranges::count(delivery_.hand_ins, sentence(item), &HandIn::problem) == 0) {
        note("{}", sentence(item));
      }
    }
    if (!delivery_.hand_ins.empty() || !delivery_.in_input) return;
    std::vector<std::string> seen = work.passed_over;
    for (const Source& source : sources_) seen.push_back(source.item->node.origin);
    note("{}{}{}.", kNoFileFound, seen.empty() ? "" : " among ", fmt::join(seen, ", "));
  }

  void refuse(Item item, std::string problem) {
    item.node.problem = std::move(problem);
    unusable_.push_back(std::move(item));
  }

  template <class... Arguments>
  void note(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    delivery_.notes.push_back(fmt::format(format, std::forward<Arguments>(arguments)...));
  }

  std::vector<Source> sources_;
  std::vector<Item> unusable_;
  Delivery& delivery_;
};

}  // namespace

void choose_files(const Work& work, const std::vector<Lab>& labs, Delivery& delivery) {
  const Chooser chooser(work, labs, delivery);
}

}  // namespace overlap
