// Writes the lab's programs.
//
// A program is woven from strands. Each has a tip, its latest statement, and no statement waits
// for the tip of a strand that it does not continue. So the program is exactly as wide as it has
// strands, and lab.h's promise about choosing streams holds. Every round has each pattern once, so
// an answer that mishandles one fails whatever the seed is.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "common/scenario/run.h"
#include "lab.h"

namespace overlap {

struct ProgramSpec {
  int width = 4;  // At least 3.
  int rounds = 1;
  bool overwrites = true;
  bool temporaries = false;  // All that is written, except the results of the last statements.
  bool held = true;          // The strands start at a gate, and end in a meeting.
  int typical_us = 100;      // A statement takes from half of this to one and a half times.
};

class RandomProgram {
 public:
  RandomProgram(Run& run, const ProgramSpec& spec) : run_(run), spec_(spec) {
    const auto gate = spec.held ? std::optional(run.gate()) : std::nullopt;
    while (std::ssize(tips_) < spec.width) {
      tips_.push_back(add({kept(), kept()}, scratch(), {.gate = gate}));
    }
    for (int round = 0; round < spec.rounds; ++round) add_round();
    join_and_fork();
    end_strands();
  }

  [[nodiscard]] Program get() const {
    return {statements_.data(), static_cast<int>(statements_.size()),
            static_cast<int>(buffers_.size())};
  }

  [[nodiscard]] std::vector<void*> temporaries() const {
    std::vector<void*> pointers;
    pointers.reserve(buffers_.size());
    for (const BufferUse& buffer : buffers_) {
      pointers.push_back(buffer.temporary ? run_.pointer(buffer.buffer) : nullptr);
    }
    return pointers;
  }

 private:
  struct BufferUse {
    Buffer buffer;
    bool temporary = false;
    bool retired = false;  // No further statement uses it.
    int writer = kNone;
    std::vector<int> users;  // The writer, and the readers since.
  };

  void add_round() {
    std::vector patterns{&RandomProgram::extend, &RandomProgram::extend, &RandomProgram::extend,
                         &RandomProgram::join_and_fork};
    if (spec_.overwrites) {
      patterns.insert(patterns.end(),
                      {&RandomProgram::update_in_place, &RandomProgram::overwrite_unread,
                       &RandomProgram::overwrite_shared});
    }
    while (!patterns.empty()) (this->*take_any(patterns))();
  }

  // Mixes in an old value of any strand, and may overwrite another.
  void extend() {
    int& tip = tips_[next_strand()];
    const int output = spec_.overwrites ? old_buffer(true) : scratch();
    tip = add({value_of(tip), old_buffer(false)}, output);
  }

  void update_in_place() {
    int& tip = tips_[next_strand()];
    tip = add({old_buffer(false), value_of(tip)}, value_of(tip));
  }

  // Nothing but the two writes orders this statement after the tip.
  void overwrite_unread() {
    int& tip = tips_[next_strand()];
    tip = add({kept(), kept()}, value_of(tip));
  }

  // Nothing but the reads, some as a first input and some as a second, orders the write after the
  // three strands.
  void overwrite_shared() {
    const std::vector<int> strands = next_strands(3);
    const int shared = scratch();
    for (const int strand : strands) {
      std::pair inputs{value_of(tips_[strand]), shared};
      if (strand == strands[1]) std::swap(inputs.first, inputs.second);
      tips_[strand] = add(inputs, scratch());
    }
    fork(add({kept(), kept()}, shared), strands);
  }

  void join_and_fork() {
    const std::vector<int> strands = next_strands(2);
    fork(add({value_of(tips_[strands[0]]), value_of(tips_[strands[1]])}, scratch()), strands);
  }

  // Readers that must not wait for each other, and that are the last to use the buffer.
  void fork(int source, const std::vector<int>& strands) {
    for (const int strand : strands) tips_[strand] = add({value_of(source), kept()}, scratch());
    buffers_[value_of(source)].retired = true;
  }

  // The last use of one buffer is a statement that names it twice, and that of another is a write.
  void end_strands() {
    const auto meeting = spec_.held ? std::optional(run_.meeting(spec_.width)) : std::nullopt;
    for (int strand = 0; strand < spec_.width; ++strand) {
      const int value = value_of(tips_[strand]);
      if (strand == 1 && spec_.overwrites) {
        add({kept(), kept()}, value, {.meeting = meeting});
      } else {
        add({value, strand == 0 ? value : kept()}, kept(), {.meeting = meeting});
      }
    }
  }

  int add(std::pair<int, int> inputs, int output, JobSpec job = {}) {
    const int statement = static_cast<int>(statements_.size());
    job.name = "statement " + std::to_string(statement);
    job.input = buffers_[inputs.first].buffer;
    job.other_input = buffers_[inputs.second].buffer;
    job.output = buffers_[output].buffer;
    job.tile_us = run_.random(spec_.typical_us / 2, spec_.typical_us * 3 / 2);
    statements_.push_back({run_.job(job), {inputs.first, inputs.second}, output});
    for (const int input : {inputs.first, inputs.second})
      buffers_[input].users.push_back(statement);
    buffers_[output].writer = statement;
    buffers_[output].users = {statement};
    return statement;
  }

  [[nodiscard]] int value_of(int statement) const { return statements_[statement].output; }

  // New buffers. The first kind is never a temporary.
  int kept() { return new_buffer(false); }
  int scratch() { return new_buffer(spec_.temporaries); }

  int new_buffer(bool temporary) {
    const std::string name = "buffer " + std::to_string(buffers_.size());
    buffers_.push_back({temporary ? run_.temporary(name) : run_.buffer(name), temporary});
    return static_cast<int>(buffers_.size()) - 1;
  }

  // One that has been written, and that can be used again without waiting for any tip.
  int old_buffer(bool to_write) {
    const auto is_tip = [&](int statement) { return std::ranges::count(tips_, statement) > 0; };
    std::vector<int> candidates;
    for (int index = 0; index < std::ssize(buffers_); ++index) {
      const BufferUse& buffer = buffers_[index];
      if (buffer.retired || buffer.writer == kNone || is_tip(buffer.writer)) continue;
      if (!to_write || std::ranges::none_of(buffer.users, is_tip)) candidates.push_back(index);
    }
    return candidates.empty() ? scratch() : take_any(candidates);
  }

  // Strands take turns in a random order, so that they grow alike.
  int next_strand() {
    if (turns_.empty()) {
      for (int strand = 0; strand < spec_.width; ++strand) turns_.push_back(strand);
    }
    return take_any(turns_);
  }

  std::vector<int> next_strands(int count) {
    std::vector<int> strands;
    while (std::ssize(strands) < count) {
      const int strand = next_strand();
      if (std::ranges::count(strands, strand) == 0) strands.push_back(strand);
    }
    return strands;
  }

  template <class Item>
  Item take_any(std::vector<Item>& items) {
    std::swap(items[run_.random(0, static_cast<int>(items.size()) - 1)], items.back());
    const Item item = items.back();
    items.pop_back();
    return item;
  }

  Run& run_;
  ProgramSpec spec_;
  std::vector<Statement> statements_;
  std::vector<BufferUse> buffers_;
  std::vector<int> tips_;  // By strand.
  std::vector<int> turns_;
};

// Owns the streams of a Pool.
class StreamPool {
 public:
  explicit StreamPool(int count) {
    while (std::ssize(owners_) < count)
      streams_.push_back(owners_.emplace_back(make_stream()).get());
  }

  [[nodiscard]] Pool get() const { return {streams_.data(), static_cast<int>(streams_.size())}; }

 private:
  std::vector<Stream> owners_;
  std::vector<cudaStream_t> streams_;
};

}  // namespace overlap
