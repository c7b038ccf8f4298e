// The student's compiled lab.cu, loaded into this process.
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>

#include "common/trace/cause.h"

namespace overlap {

// Ends a scenario early, because the student's code gave it nothing to go on with.
class ScenarioFailure : public std::runtime_error {
 public:
  ScenarioFailure(Cause cause, const std::string& message)
      : std::runtime_error(message), cause_(cause) {}

  [[nodiscard]] Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

// Each scenario loads its own copy, so no task sees the static variables of another.
class StudentCode {
 public:
  explicit StudentCode(const std::string& library);
  ~StudentCode();
  StudentCode(const StudentCode&) = delete;
  StudentCode& operator=(const StudentCode&) = delete;

  // Throws ScenarioFailure if the file does not define it.
  [[nodiscard]] void* function(const char* name) const;

  // Writes the part of this thread's stack that is the student's, and returns the used part of
  // `frames`. It does not allocate, so a signal handler can call it.
  static std::span<std::uint64_t> find_frames(std::span<std::uint64_t> frames);

 private:
  void* handle_;
};

}  // namespace overlap
