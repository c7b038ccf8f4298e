// The modelled driver: turns work in streams into work for the GPU, and makes the host wait where
// the real one would. Every member function needs a Host::Visit, and may throw Error.
#pragma once

#include "common/model/captures.h"
#include "common/model/gpu.h"
#include "common/model/handle_table.h"
#include "common/rules/stream_order.h"

namespace overlap::model {

struct Stream {
  int number = kLegacyStream;
  bool blocking = true;
  int priority = 0;
};

struct Event {
  int number;
  bool timed;
  int record = kNone;           // The marker of the latest record.
  std::shared_ptr<Nanos> time;  // When the GPU reached that.
};

class Context {
 public:
  // The first call reads the environment, as CUDA's first call does.
  static Context& get();

  const Profile profile;
  Memory memory;
  Captures captures;
  HandleTable<cudaStream_t, Stream, cudaErrorInvalidResourceHandle> streams;
  HandleTable<cudaEvent_t, Event, cudaErrorInvalidResourceHandle> events;
  HandleTable<cudaGraph_t, Graph, cudaErrorInvalidValue> graphs;
  HandleTable<cudaGraphExec_t, Executable, cudaErrorInvalidValue> executables;

  [[nodiscard]] bool faulted() const { return gpu_.faulted(); }
  [[nodiscard]] int clamp_priority(int priority) const;

  cudaStream_t create_stream(bool blocking, int priority);
  cudaEvent_t create_event(bool timed);
  // Also resolves the null, legacy and per-thread handles.
  Stream stream(cudaStream_t handle);

  // Checks the parameters, and copies the argument.
  Launch make_launch(const cudaKernelNodeParams& parameters);
  Copy make_copy(void* target, const void* source, std::size_t bytes, cudaMemcpyKind kind);
  Fill make_fill(const cudaMemsetParams& parameters);

  // Returns the work's id, or kNone if a capture took it.
  int issue(const Stream& stream, Payload payload);
  void copy(const Stream& stream, Copy copy, bool synchronous);
  void record(const Stream& stream, Event& event);
  void wait(const Stream& stream, const Event& event);
  void launch_graph(const Stream& stream, Executable& executable);

  // What a synchronisation has to wait for.
  std::vector<int> work_in(const Stream& stream);
  std::vector<int> work_behind(const Event& event);
  std::vector<int> all_work();

  [[nodiscard]] bool is_done(const std::vector<int>& work) const;
  void await(const std::vector<int>& work);

 private:
  Context();
  int submit_in_order(const Stream& stream, Payload payload, std::vector<int> after);
  int enqueue(const Stream& stream, Payload payload, std::vector<int> after = {});
  int submit(Work work, std::vector<int> after);
  int submit_nodes(const Graph& graph, int begin, std::optional<int> priority);
  void run_host_functions();

  Gpu gpu_;
  StreamOrder order_;
  bool loads_eagerly_;
  bool has_callback_thread_ = false;
  int objects_made_ = 0;
};

}  // namespace overlap::model
