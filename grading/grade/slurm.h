// Spreads a class over a Slurm job array. The tasks share nothing but the folder of results.
#pragma once

#include "grading/grade/grade.h"
#include "grading/grade/orders.h"

namespace overlap {

// Throws SetupError if there is no sbatch, or its options clash with ours.
void require_slurm(const SlurmOptions& options);

// A job outlives the command that submitted it, and its tasks write to the results.
void await_earlier_jobs(const Store& store);

// As carry_out(). What a failed or killed task leaves undone is submitted again.
void carry_out_on_slurm(const Store& store, const std::vector<Order>& orders,
                        const GradeOptions& options);

// What one task of the array runs. It is safe to run it again from the top.
int slurm_task_command(const fs::path& plan_file, std::size_t index);

}  // namespace overlap
