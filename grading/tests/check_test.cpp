#include <fmt/format.h>

#include "common/trace/json_fields.h"
#include "grading/tests/command.h"

using namespace overlap;

namespace {

Json checked(const std::string& source, int expected_status) {
  const Finished check = overlap_command({"check", "01", "--json", "--file", file_with(source)});
  CHECK_MESSAGE(check.status == expected_status, check.output);
  return Json::parse(check.output)["labs"][0];
}

}  // namespace

TEST_CASE("with no GPU, a solution passes on the model, and the result says so") {
  const Finished text =
      overlap_command({"check", "01", "--solution"}, {{"CUDA_LAUNCH_BLOCKING", "1"},
                                                      {"CUDA_DEVICE_MAX_CONNECTIONS", "1"},
                                                      {"NVCC_APPEND_FLAGS", "--no-such-flag"}});
  CHECK(text.status == 0);
  CHECK_SAYS(text, "Lab 01: 10/10 (modelled)");
  CHECK(text.output.find("Observed") == std::string::npos);

  const Finished check = overlap_command(
      {"check", "--task", "3.1", "--solution", "--json", "--model", "T4", "--seed", "7"});
  const Json json = Json::parse(check.output);
  CHECK(json["version"] == 1);
  CHECK(json["seed"] == 7);
  CHECK(json["device"] == Json{{"kind", "model"}, {"name", "NVIDIA T4 (model, uncalibrated)"}});
  CHECK(json["labs"][0]["checks"][0]["status"] == "pass");
}

TEST_CASE("a skipped task leaves the maximum, and the status is 3") {
  const Finished check = overlap_command({"check", "2", "--solution"});
  CHECK(check.status == 3);
  CHECK_SAYS(check, "This task needs a real GPU.");
  CHECK_SAYS(check, "Lab 02: 8/8, 1 skipped");
}

TEST_CASE("--device gpu says whether the GPU is missing or the driver is too old") {
  const Finished absent = overlap_command({"check", "01", "--device", "gpu"});
  CHECK(absent.status == 2);
  CHECK_SAYS(absent, "no GPU");
  // A GPU that is there but does not work is never passed over for the model.
  for (const char* device : {"gpu", "auto"}) {
    const Finished old =
        overlap_command({"check", "01", "--device", device}, {{"LD_PRELOAD", built("OLD_DRIVER")}});
    CHECK(old.status == 2);
    CHECK_SAYS(old, "driver is too old: it supports CUDA 11.4");
  }
}

TEST_CASE("a compile error shows the compiler's message at the student's line") {
  const std::string source = solution_01_with("no_such_name();");
  const Finished text = overlap_command({"check", "--file", file_with(source)});
  CHECK_SAYS(
      text, fmt::format("lab.cu({}): error: identifier \"no_such_name\"", line_of_inserted_code()));
  const Json lab = checked(source, 1);
  CHECK(lab["score"] == 0);
  CHECK(lab["checks"][4]["cause"] == "compile-error");
  CHECK(lab["checks"][4]["line"] == line_of_inserted_code());
}

TEST_CASE("a function that is declared and never defined is a compile error") {
  CHECK(checked(solution_01_with("void nowhere(); nowhere();"), 1)["checks"][0]["cause"] ==
        "compile-error");
}

TEST_CASE("a file past the limit is refused") {
  const Json lab = checked(solution_01() + std::string(2 << 20, '\n'), 1);
  CHECK(lab["checks"][0]["message"] == "lab.cu is larger than the limit of 1 MiB.");
}

TEST_CASE("a BOM, CRLF and an odd name make no difference") {
  std::string source = "\xef\xbb\xbf";
  for (const char letter : solution_01())
    source += letter == '\n' ? std::string("\r\n") : std::string(1, letter);
  CHECK(overlap_command({"check", "--file", file_with(source, "Zoë's $lab (2).CU")}).status == 0);
}

TEST_CASE("nor does UTF-16, in either byte order") {
  for (const bool big_endian : {false, true}) {
    std::string source = big_endian ? "\xfe\xff" : "\xff\xfe";
    for (const char letter : solution_01()) {
      source += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
    }
    CHECK(overlap_command({"check", "--file", file_with(source)}).status == 0);
  }
}

TEST_CASE("what the student prints is shown as text, even before a crash, and a flood is cut") {
  const std::string source =
      "#include <cstdio>\n" +
      solution_01_with(
          R"(printf("%d\033[2J\n", 6 * 7); for (int i = 0; i < 50000; ++i) puts("PASS"); abort();)");
  const Finished check = overlap_command({"check", "01", "--file", file_with(source)});
  CHECK_SAYS(check, R"(| 42\x1b[2J)");
  CHECK_SAYS(check, "[and more, which --json has]");
  CHECK_SAYS(check, "Lab 01: 8/10");
}

TEST_CASE("an accident costs its own task and no other") {
  const auto outcome = [](const std::string& code) {
    const Json lab = checked("#include <unistd.h>\n" + solution_01_with(code), 1);
    CHECK(lab["score"] == 8);
    return lab["checks"][1]["cause"].get<std::string>();
  };
  CHECK(outcome("_exit(0);") == "crash");
  CHECK(outcome("throw 1;") == "crash");
  CHECK(outcome("run_together(jobs, count);") == "crash");
  CHECK(outcome("*static_cast<volatile int*>(static_cast<void*>(jobs->board)) = 0;") == "crash");
  CHECK(outcome("cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);") ==
        "cuda-error");
}

TEST_CASE("a function with the wrong parameters fails its own task") {
  std::string source = solution_01();
  source.replace(source.find("int count)"), 3, "long");
  const Json lab = checked(source, 1);
  CHECK(lab["score"] == 8);
  CHECK(lab["checks"][1]["cause"] == "missing-work");
}

TEST_CASE("what the model cannot run is named, and is neither a pass nor a failure") {
  const auto message = [](const std::string& source) {
    const Json lab = checked(source, 3);
    CHECK(lab["score"] == 8);
    CHECK(lab["checks"][1]["status"] == "inconclusive");
    return lab["checks"][1]["message"].get<std::string>();
  };
  CHECK(message(solution_01_with("void* p; cudaMallocManaged(&p, 8);"))
            .starts_with("The model cannot run cudaMallocManaged."));
  CHECK(message("__global__ void mine() {}\n" + solution_01_with("mine<<<1, 1>>>();"))
            .starts_with("The model cannot run the kernel mine."));
}

TEST_CASE("a usage error names the cause, and the status is 2") {
  const auto refused = [](std::vector<std::string> arguments, const char* message) {
    const Finished command = overlap_command(std::move(arguments));
    CHECK(command.status == 2);
    CHECK_SAYS(command, message);
  };
  refused({"check", "77"}, "there is no lab 77");
  refused({"check", "01", "--task", "2.1"}, "lab 01 has no task 2.1");
  refused({"check", "02", "--file", file_with(solution_01())}, "says lab 01, not lab 02");
  refused({"check", "--file", file_with("")}, "--file needs one lab");
  refused({"check", "--model", "h900"}, "the models are a100, h100");
  refused({"check", "--seed", "-1"}, "--seed");
  refused({"selftest", "--record"}, "no GPU");
}
