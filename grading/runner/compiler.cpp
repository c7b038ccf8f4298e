#include "grading/runner/compiler.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "grading/runner/compile_cache.h"
#include "grading/runner/errors.h"
#include "grading/runner/layout.h"
#include "grading/runner/nvcc_arguments.h"

namespace overlap {
namespace {

constexpr std::size_t kCompilerMemoryMib = 2048;

Command nvcc_command(const Lab& lab, const fs::path& folder, int capability) {
  Command command{
      .program = layout().nvcc, .arguments = nvcc_arguments(lab, capability), .folder = folder};
  // nvcc hands paths to a shell and splits them at commas, so it sees only these plain names.
  fs::create_directory_symlink(layout().source / "common", folder / "common");
  fs::create_symlink(lab.folder() / "lab.h", folder / "lab.h");
  fs::create_symlink(layout().gpu_library(), folder / "liboverlap_gpu.so");
  // Flags in the student's shell, such as -G, would change what is judged.
  command.environment.erase("NVCC_PREPEND_FLAGS");
  command.environment.erase("NVCC_APPEND_FLAGS");
  command.environment["TMPDIR"] = folder;
  command.environment["LC_ALL"] = "C";
  command.limits = {kCompilerMemoryMib};
  return command;
}

// 31 from "lab.cu(31): error", or from the linker's "/some/folder/lab.cu:31". Otherwise 0.
int line_in(const std::string& text) {
  constexpr std::string_view kFile = "lab.cu";
  const std::size_t at = text.find(kFile);
  if (at == std::string::npos || at + kFile.size() >= text.size()) return 0;
  int line = 0;
  std::from_chars(&text[at + kFile.size() + 1], text.data() + text.size(), line);
  return line;
}

Finding first_error(const std::string& messages) {
  std::istringstream lines(messages);
  for (std::string text; std::getline(lines, text);) {
    const std::size_t error = std::min(text.find("error"), text.find("undefined reference"));
    if (error != std::string::npos && text.find("warning") > error && line_in(text) != 0) {
      return failed(Cause::kCompileError, "lab.cu does not compile.", {line_in(text)},
                    text.substr(error));
    }
  }
  return failed(Cause::kCompileError, "lab.cu does not compile.");
}

// A file that must compile and link, and is never taken from the cache.
std::string control_for(const Lab& lab) { return read_file(lab.starter()) + "\n// A control.\n"; }

// A broken toolchain or a full disk is not the student's failure.
void throw_if_our_fault(const Lab& lab, const CompileOptions& options, const fs::path& folder,
                        const Finished& nvcc) {
  constexpr std::uintmax_t kLeastRoom = 32 << 20;
  if (fs::space(folder).available < kLeastRoom) {
    throw SetupError(fmt::format("cannot compile: the disk of {} is full", folder.string()));
  }
  if (first_error(nvcc.output).line || !compile(lab, control_for(lab), options).failure) return;
  throw SetupError("nvcc cannot compile even the lab's starter:\n" + nvcc.output);
}

// Nor is a machine so busy that any file would run out of time.
void throw_if_overloaded(const Lab& lab, CompileOptions options) {
  options.limit = CompileOptions{}.limit / 3;
  if (!compile(lab, control_for(lab), options).failure) return;
  throw SetupError(
      fmt::format("this machine is too busy: even the lab's starter does not compile in {} s",
                  options.limit.count()));
}

}  // namespace

Compiled compile(const Lab& lab, const std::string& source, const CompileOptions& options) {
  if (source.size() > kLargestSource) {
    return {.failure = failed(Cause::kCompileError, "lab.cu is larger than the limit of 1 MiB.")};
  }
  const fs::path folder = make_scratch_folder();
  write_file(folder / "lab.cu", source);
  Command command = nvcc_command(lab, folder, options.capability);
  std::ranges::copy(options.extra_flags, std::back_inserter(command.arguments));
  std::vector<std::string> recipe = command.arguments;
  command = options.isolation(
      command,
      {{layout().source / "common", lab.folder() / "lab.h", layout().gpu_library()}, {folder}});
  recipe.push_back(command.program);  // What compiles in the open may not in a sandbox.
  const CacheEntry cached(lab, source, recipe);
  Compiled compiled{folder / "lab.so"};
  const bool is_control = source == control_for(lab);
  if (auto messages = is_control ? std::nullopt : cached.fetch(compiled.library)) {
    compiled.messages = std::move(*messages);
    return compiled;
  }
  const Finished nvcc = run_to_end(command, options.limit);
  constexpr std::size_t kMostMessages = 32 << 10;
  compiled.messages = nvcc.output.substr(0, kMostMessages);
  if (nvcc.timed_out) {
    if (!is_control) throw_if_overloaded(lab, options);
    compiled.failure = failed(
        Cause::kTimeout, fmt::format("lab.cu did not compile in {} s.", options.limit.count()));
  } else if (!nvcc.excess.empty()) {
    compiled.failure =
        failed(Cause::kCompileError, fmt::format("The compiler {} on lab.cu.", nvcc.excess));
  } else if (nvcc.status != 0) {
    if (!is_control) throw_if_our_fault(lab, options, folder, nvcc);
    compiled.failure = first_error(nvcc.output);
  } else {
    cached.store(compiled.library, compiled.messages);
  }
  return compiled;
}

}  // namespace overlap
