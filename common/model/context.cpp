#include "common/model/context.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "common/model/host.h"
#include "common/model/occupancy.h"
#include "common/model/runtime/call.h"
#include "common/model/runtime/registry.h"
#include "common/model/runtime/tracing.h"
#include "common/rules/host_waits.h"

namespace overlap::model {
namespace {

thread_local bool runs_host_functions = false;

// An upload from pageable memory of up to this size is staged, and the call returns at once.
constexpr std::size_t kLargestStagedUpload = 2 << 20;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

int connections_from(const char* name, int otherwise) {
  const auto count = static_cast<int>(std::strtol(variable(name).c_str(), nullptr, 10));
  return count < 1 ? otherwise : std::min(count, 32);
}

int compute_connections() { return connections_from("CUDA_DEVICE_MAX_CONNECTIONS", 8); }

// For each copy engine. Setting either variable also changes it from 4.
int copy_connections() {
  return connections_from("CUDA_DEVICE_MAX_COPY_CONNECTIONS",
                          connections_from("CUDA_DEVICE_MAX_CONNECTIONS", 4));
}

std::vector<int> sources_of(const std::vector<Edge>& edges) {
  std::vector<int> sources;
  sources.reserve(edges.size());
  for (const Edge& edge : edges) sources.push_back(edge.from);
  return sources;
}

}  // namespace

Context& Context::get() {
  static auto* const context = new Context;
  return *context;
}

Context::Context()
    : profile(load_profile(variable(kProfileVariable))),
      memory(static_cast<std::size_t>(profile.device.memory_mib) << 20),
      gpu_(profile, memory, compute_connections(), copy_connections(), tracing::completed),
      loads_eagerly_(variable("CUDA_MODULE_LOADING") == "EAGER") {
  Host::get().attach(gpu_, memory);
}

int Context::clamp_priority(int priority) const {
  return std::clamp(priority, profile.device.greatest_priority, profile.device.least_priority);
}

cudaStream_t Context::create_stream(bool blocking, int priority) {
  return streams.add(
      std::make_unique<Stream>(Stream{++objects_made_, blocking, clamp_priority(priority)}));
}

cudaEvent_t Context::create_event(bool timed) {
  return events.add(std::make_unique<Event>(Event{++objects_made_, timed}));
}

Stream Context::stream(cudaStream_t handle) {
  if (handle == nullptr || handle == cudaStreamLegacy) return {};
  if (handle != cudaStreamPerThread) return streams[handle];
  thread_local const Stream own{++objects_made_};
  return own;
}

Launch Context::make_launch(const cudaKernelNodeParams& parameters) {
  Function& function = find_runnable_function(parameters.func);
  const dim3 grid = parameters.gridDim;
  const dim3 block = parameters.blockDim;
  const std::uint64_t threads = std::uint64_t{block.x} * block.y * block.z;
  require(threads >= 1 && threads <= 1024 && block.z <= 64);
  require(grid.x >= 1 && grid.x <= INT32_MAX && grid.y >= 1 && grid.y <= UINT16_MAX &&
          grid.z >= 1 && grid.z <= UINT16_MAX);
  require(parameters.sharedMemBytes <= static_cast<unsigned>(function.most_shared_bytes));
  require(parameters.kernelParams != nullptr);

  const auto* argument = static_cast<const std::byte*>(parameters.kernelParams[0]);
  Launch launch{parameters.func,
                &function,
                grid,
                block,
                static_cast<int>(parameters.sharedMemBytes),
                {argument, argument + function.twin->argument_bytes}};
  require(blocks_per_sm(profile, function, launch.threads(), launch.shared_bytes) > 0,
          cudaErrorLaunchOutOfResources);
  launch.carveout = choose_carveout(profile, function, launch.threads(), launch.shared_bytes);
  return launch;
}

Copy Context::make_copy(void* target, const void* source, std::size_t bytes, cudaMemcpyKind kind) {
  Copy copy{target, source, bytes, memory.kind_of(target, bytes), memory.kind_of(source, bytes)};
  const bool names_device_source =
      kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  const bool names_device_target =
      kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  if (names_device_source) require(copy.from != MemoryKind::kPageable);
  if (names_device_target) require(copy.to != MemoryKind::kPageable);
  return copy;
}

Fill Context::make_fill(const cudaMemsetParams& parameters) {
  if (parameters.height > 1) cannot_run("a two-dimensional memset");
  const std::size_t bytes = parameters.width * parameters.elementSize;
  require(memory.kind_of(parameters.dst, bytes) != MemoryKind::kPageable);
  return {parameters.dst, parameters.value, parameters.elementSize, parameters.width};
}

int Context::submit(Work work, std::vector<int> after) {
  if (auto* launch = std::get_if<Launch>(&work.payload)) {
    // Loading a kernel at its first launch waits for all that is on the device.
    if (!loads_eagerly_ && !launch->function->loaded) after = gpu_.unfinished();
    launch->function->loaded = true;
    launch->priority = clamp_priority(launch->priority);
  } else if (std::holds_alternative<HostFunction>(work.payload) && !has_callback_thread_) {
    has_callback_thread_ = true;
    std::thread([this] { run_host_functions(); }).detach();
  }
  work.correlation = current_correlation();
  return gpu_.submit(std::move(work), after, Host::get().now());
}

int Context::submit_in_order(const Stream& stream, Payload payload, std::vector<int> after) {
  Work work{std::move(payload), stream.number};
  gpu_.route(work);
  Host::get().wait_until([&] { return gpu_.has_room_for(work); });
  for (const Edge& edge : order_.before_next_in(stream.number, stream.blocking)) {
    after.push_back(edge.from);
  }
  return submit(std::move(work), std::move(after));
}

int Context::enqueue(const Stream& stream, Payload payload, std::vector<int> after) {
  const int id = submit_in_order(stream, std::move(payload), std::move(after));
  order_.append(id, stream.number, stream.blocking);
  return id;
}

int Context::issue(const Stream& stream, Payload payload) {
  return captures.add(stream.number, payload) ? kNone : enqueue(stream, std::move(payload));
}

void Context::copy(const Stream& stream, Copy copy, bool synchronous) {
  if (captures.status(stream.number) != cudaStreamCaptureStatusNone) {
    issue(stream, std::move(copy));
    return;
  }
  const bool from_host = copy.from != MemoryKind::kDevice;
  const bool to_host = copy.to != MemoryKind::kDevice;
  CopyWait wait = host_wait_for({synchronous, from_host, to_host, copy.pageable()});
  if (copy.from == MemoryKind::kPageable && !to_host) {
    if (copy.bytes > kLargestStagedUpload) {
      wait = CopyWait::kForTheCopy;
    } else {
      const auto* source = static_cast<const char*>(copy.source);
      copy.staged.assign(source, source + copy.bytes);
    }
  }
  const std::vector<int> earlier =
      sources_of(order_.before_next_in(stream.number, stream.blocking));
  const int id = issue(stream, std::move(copy));
  if (wait == CopyWait::kForEarlierWork) await(earlier);
  if (wait == CopyWait::kForTheCopy) await({id});
}

void Context::record(const Stream& stream, Event& event) {
  if (captures.record(stream.number, event.number)) return;
  event.time = std::make_shared<Nanos>();
  // To read the clock, the GPU must stop at the record. Mere order needs no entry of its own.
  event.record = submit_in_order(
      stream, Marker{event.timed, [time = event.time](Nanos now) { *time = now; }}, {});
  order_.append_event_call(event.record, stream.number, stream.blocking, {});
}

void Context::wait(const Stream& stream, const Event& event) {
  if (captures.wait(stream.number, stream.blocking, event.number, event.record != kNone)) return;
  order_.append_event_call(submit_in_order(stream, Marker{}, {event.record}), stream.number,
                           stream.blocking, {{event.record, Link::kEventWait}});
}

void Context::launch_graph(const Stream& stream, Executable& executable) {
  if (captures.status(stream.number) != cudaStreamCaptureStatusNone) {
    cannot_run("a graph launch inside a capture");
  }
  Payload entry = Marker{.takes_connection = true};
  captures.add(stream.number, entry);  // Only for its errors.
  const int begin = enqueue(stream, std::move(entry), {executable.last_launch});
  const int end =
      submit_nodes(*executable.graph, begin,
                   executable.uses_node_priority ? std::nullopt : std::optional(stream.priority));
  executable.last_launch = enqueue(stream, Marker{}, {end});
}

// Returns a marker that follows them all. `priority`, if given, overrides the nodes' own.
int Context::submit_nodes(const Graph& graph, int begin, std::optional<int> priority) {
  std::vector<int> ids(graph.nodes().size());
  for (const Node* node : graph.in_order()) {
    std::vector<int> after{begin};
    for (const int earlier : node->after) after.push_back(ids[earlier]);
    Work work{.payload = node->payload, .graph_node = node->id()};
    if (auto* launch = std::get_if<Launch>(&work.payload)) {
      launch->priority = priority.value_or(launch->priority);
    }
    const int id = submit(std::move(work), std::move(after));
    ids[node->index] = node->child ? submit_nodes(*node->child, id, priority) : id;
  }
  ids.push_back(begin);
  return submit({}, std::move(ids));
}

std::vector<int> Context::work_in(const Stream& stream) {
  captures.forbid_synchronising(stream.number);
  return sources_of(order_.work_in(stream.number));
}

std::vector<int> Context::work_behind(const Event& event) {
  captures.forbid_asking_about(event.number);
  return {event.record};
}

std::vector<int> Context::all_work() {
  captures.forbid_synchronising_all();
  return gpu_.unfinished();
}

bool Context::is_done(const std::vector<int>& work) const {
  return std::ranges::all_of(work, [this](int id) { return gpu_.is_done(id); });
}

void Context::await(const std::vector<int>& work) {
  require(!runs_host_functions, cudaErrorNotPermitted);  // It could be waiting for itself.
  for (const int id : work) Host::get().wait_until([&] { return gpu_.is_done(id) || faulted(); });
  require(!faulted(), cudaErrorIllegalAddress);
}

void Context::run_host_functions() {
  runs_host_functions = true;
  for (bool ran = false;; ran = true) {
    std::function<void()> call;
    {
      const Host::Visit visit;
      if (ran) gpu_.finish_host_function();
      Host::get().wait_until([this] { return gpu_.next_host_function() != nullptr; });
      call = std::get<HostFunction>(gpu_.next_host_function()->payload).call;
    }
    call();
  }
}

}  // namespace overlap::model
