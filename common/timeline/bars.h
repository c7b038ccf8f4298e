// A recording as rows of bars on one time axis, which is what the page and Perfetto both draw.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "common/analysis/delays.h"

namespace overlap {

struct Bar {
  Nanos start;
  Nanos end;
  int label;  // These three are indices into Bars::texts.
  int details;
  int cause;
  Nanos waited_from;  // Equal to `start` if it did not wait.
};

struct Row {
  enum class Group { kHost, kStreams, kSms };
  Group group;
  std::string name;
  std::vector<Bar> bars;  // By start. They do not overlap, but for a moment.
};

struct Arrow {
  int from_row;
  Nanos from;
  int to_row;
  Nanos to;
};

class Bars {
 public:
  Bars(const Recording& recording, const Delays& delays);

  std::vector<std::string> texts;
  std::vector<Row> rows;
  std::vector<Arrow> arrows;  // By the time at their head.

 private:
  int text(const std::string& value);
  void add_host_rows();
  void add_stream_rows(const Delays& delays);
  void add_sm_rows();

  const Recording& recording_;
  std::unordered_map<std::string, int> text_indices_;
};

}  // namespace overlap
