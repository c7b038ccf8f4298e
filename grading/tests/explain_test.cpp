#include "common/trace/json_fields.h"
#include "common/trace/trace_file.h"
#include "grading/tests/command.h"

using namespace overlap;

namespace {

// Recorded on an H100.
fs::path recorded(const char* answer, const char* file = "independent_jobs.jsonl") {
  return fs::path("solutions/01_streams_overlap/traces") / answer / file;
}

Json explained(const fs::path& trace) {
  const Finished explain = overlap_command({"explain", trace, "--json"});
  REQUIRE_MESSAGE(explain.status == 0, explain.output);
  return Json::parse(explain.output);
}

void refused(std::vector<std::string> arguments, const char* message,
             const Environment& extra = {}) {
  const Finished explain = overlap_command(std::move(arguments), extra);
  CHECK(explain.status == 2);
  CHECK_SAYS(explain, message);
}

Finished demo_on_the_model(const char* name) {
  Finished demo = unwrapped(overlap_command({"demo", name}));
  CHECK(demo.status == 0);
  CHECK_SAYS(demo, "Modelled, not observed");
  CHECK_OMITS(demo, "Observed on");
  CHECK_SAYS(demo, " |");
  return demo;
}

}  // namespace

TEST_CASE("explain gives a recorded trace's cause and line, with no GPU") {
  const auto gives = [](const fs::path& trace, const char* cause, int line) {
    const Json json = explained(trace);
    CHECK(json["anything_to_fix"] == true);
    CHECK(json["causes"][0]["cause"] == cause);
    CHECK(json["causes"][0]["line"] == line);
  };
  // The lines come from the traces, which are recorded anew when the solution changes.
  const auto line_of = [](const fs::path& file, std::string_view name) {
    for (const Call& call : load_trace(file).calls) {
      if (call.by_student && call.name.starts_with(name)) return call.line.number;
    }
    return kNone;
  };
  const fs::path no_stream = recorded("stream-left-out");
  gives(no_stream, "default-stream", line_of(no_stream, "cudaLaunchKernel"));
  const fs::path early_wait = recorded("wait-in-the-launch-loop");
  gives(early_wait, "host-sync", line_of(early_wait, "cudaStreamSynchronize"));
  const fs::path memset = recorded("plain-memset-in-blocking-streams", "two_chains.jsonl");
  gives(memset, "default-stream", line_of(memset, "cudaMemset"));

  const Finished text = unwrapped(overlap_command({"explain", early_wait}));
  CHECK_SAYS(text, "Observed on NVIDIA H100");
  CHECK_SAYS(text, "docs/causes.md#host-sync");
  CHECK_SAYS(text, "cudaStreamSynchronize made the host wait");
}

TEST_CASE("explain invents no cause for a healthy trace, or for one in which nothing ran") {
  const Finished healthy = overlap_command({"explain", recorded("solution")});
  CHECK_SAYS(healthy, "Nothing to fix");
  const Finished idle = overlap_command({"explain", "common/demos/recordings/queue_depth.jsonl"});
  CHECK(idle.status == 0);
  CHECK_SAYS(idle, "No kernel, copy or memset ran.");
}

TEST_CASE("explain says what is wrong with a file that it cannot use") {
  const auto refuses = [](const std::string& contents, const char* message) {
    refused({"explain", file_with(contents, "trace.jsonl")}, message);
  };
  const std::string whole = read_file(recorded("solution"));
  refuses(whole.substr(0, whole.size() / 2), "trace.jsonl: the trace is truncated");
  refuses(whole.substr(0, whole.rfind(R"({"end")")), "the trace is truncated");
  refuses(std::string(whole).insert(whole.find('\n'), "\n{oops"), "line 2 of the trace is damaged");
  refuses(R"({"traceEvents":[]})", "not an Overlap trace");
  refuses(read_file(built("OVERLAP"), 4096), "not an Overlap trace");
  refuses("", "not an Overlap trace");
  refuses(R"({"format":"overlap-trace","version":999})", "has format version 999");
  refused({"explain", make_scratch_folder() / "absent.jsonl"}, "does not exist");
  refused({"explain"}, "either a TRACE, or -- PROGRAM");
}

TEST_CASE("explain never writes over the trace that it reads") {
  const std::string whole = read_file(recorded("solution"));
  const fs::path trace = file_with(whole, "trace.jsonl");
  refused({"explain", trace, "--html", trace}, "is the trace itself");
  CHECK(read_file(trace) == whole);
}

TEST_CASE("dropped records are reported, even when no operation is left") {
  Trace trace = load_trace(recorded("solution"));
  trace.dropped_records = 17;
  SUBCASE("with operations") {}
  SUBCASE("with none") { trace.operations.clear(); }
  const fs::path file = make_scratch_folder() / "trace.jsonl";
  save_trace(trace, file);
  const Finished text = unwrapped(overlap_command({"explain", file}));
  CHECK_SAYS(text, "This account is incomplete.");
  CHECK_SAYS(text, ": 17.");
  CHECK(explained(file)["dropped_records"] == 17);
}

TEST_CASE("under another profiler, explain runs no program but still reads a trace") {
  const Environment profiler{{"CUDA_INJECTION64_PATH", make_scratch_folder() / "profiler.so"}};
  const fs::path mark = make_scratch_folder() / "ran";
  refused({"explain", "--", "touch", mark}, "another profiler is attached", profiler);
  CHECK(!fs::exists(mark));
  CHECK(overlap_command({"explain", recorded("solution")}, profiler).status == 0);
}

TEST_CASE("a program's output and status pass through explain") {
  const Finished explain = overlap_command({"explain", "--", "sh", "-c", "echo hello; exit 7"});
  CHECK(explain.status == 7);
  CHECK_SAYS(explain, "hello\n");
  CHECK_SAYS(explain, "nothing was recorded");
}

TEST_CASE("with no GPU, three demos run wholly on the model") {
  const auto shows = [](const char* name, const char* observation) {
    const Finished demo = demo_on_the_model(name);
    CHECK_SAYS(demo, observation);
    CHECK_OMITS(demo, "Replayed");
  };
  shows("saturation", "The first kernel used 132 SMs in 2 waves.");
  shows("priorities", "ahead of 0 low-priority blocks");
  shows("graph-streams", "priority read back as 0");
}

TEST_CASE("with no GPU, two demos replay what the model cannot run, and say so") {
  const Finished connections = demo_on_the_model("connections");
  CHECK_SAYS(connections, "timing event At most 8 of 48 kernels");
  CHECK_SAYS(connections, "Reason (shared-connection)");
  CHECK_SAYS(connections, "cudaEventQuery");
  CHECK_SAYS(connections, "fire-and-forget Replayed from a recording on NVIDIA H100");
  const Finished many = demo_on_the_model("many-streams");
  CHECK_SAYS(many, "in one stream At most 1 of 128 kernels");
  CHECK_SAYS(many, "the host blocks Replayed from a recording on NVIDIA H100");
  CHECK_SAYS(many, "with 4000 bytes of arguments");
}

TEST_CASE("a demo's options change the experiment, within their ranges") {
  const Finished two = overlap_command({"demo", "connections", "--connections", "2"});
  CHECK_SAYS(two, "At most 2 of 48 kernels");
  refused({"demo", "connections", "--connections", "33"}, "--connections");
}
