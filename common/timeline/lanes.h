// What every kind of timeline shows: lanes of operations, and names for times and places.
#pragma once

#include <string>
#include <vector>

#include "common/analysis/recording.h"

namespace overlap {

struct Lane {
  std::string name;
  std::vector<int> operations;  // By start.
};

// One for each stream that ran something. The branches of a graph get a lane each, and so does a
// dependent launch that overlaps the kernel before it.
std::vector<Lane> stream_lanes(const Recording& recording);

// A job's name, or else the kernel's, or the kind of transfer.
std::string operation_label(const Recording& recording, int operation);

// "job 1" and "job 2" are both of the kind "job".
std::string kind_of(std::string label);

// False for the calls with which a scenario sets its task up.
bool is_programs_own(const Trace& trace, const Call& call);

// A kernel's grid and resources, or the bytes of a copy.
std::string operation_size(const Operation& operation);

// For instance "1.25 ms".
std::string time_text(Nanos time);

// For instance "main.cu:31". Empty if the line is not known.
std::string place_text(const Trace& trace, Line line);

// Dependencies between operations in different lanes, as (from, to). For each operation, only the
// one that it waited for longest.
std::vector<std::pair<int, int>> crossing_dependencies(const Recording& recording,
                                                       const std::vector<Lane>& lanes);

}  // namespace overlap
