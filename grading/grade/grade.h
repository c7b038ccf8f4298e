// The instructor's commands. Each returns the exit status, or throws SetupError.
#pragma once

#include <optional>

#include "grading/export/export.h"
#include "grading/runner/worker_pool.h"

namespace overlap {

struct SlurmOptions {
  std::vector<std::string> sbatch;  // The site's options, passed on as they are.
  int tasks = 0;                    // In the array. Zero means one for each 25 students.
  int throttle = 0;                 // How many may run at once. Zero leaves it to the site.
};

struct GradeOptions {
  fs::path submissions;
  fs::path out;
  std::vector<std::string> labs;
  DeviceChoice device;  // "auto" is the GPU too, but was not asked for in so many words.
  fs::path roster;
  std::vector<std::string> columns;
  bool late = false;
  std::vector<std::string> students;  // Only these, and again even if nothing has changed.
  std::optional<std::uint64_t> seed;
  std::string as_user;
  std::optional<SlurmOptions> slurm;
};

int grade_command(const GradeOptions& options);

int regrade_command(const fs::path& results, const ExportOptions& given);

// Grades a solution through Slurm.
int slurm_doctor_command(const DeviceChoice& device, const SlurmOptions& slurm);

}  // namespace overlap
