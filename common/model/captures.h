// Stream capture: which streams are building a graph, and what may not be done meanwhile.
#pragma once

#include <list>
#include <map>
#include <optional>
#include <thread>

#include "common/model/graph.h"

namespace overlap::model {

// Streams and events are known by their numbers. Every rule that is broken throws Error, and most
// also spoil the capture, which then yields no graph.
class Captures {
 public:
  void begin(int stream, bool blocking, cudaStreamCaptureMode mode);
  std::unique_ptr<Graph> end(int stream);

  [[nodiscard]] cudaStreamCaptureStatus status(int stream) const;

  // Each returns false if the call has nothing to do with a capture, and should really happen.
  bool add(int stream, Payload& payload);
  bool record(int stream, int event);
  bool wait(int stream, bool blocking, int event, bool recorded_outside);

  void forbid_synchronising(int stream);
  void forbid_asking_about(int event);
  void forbid_synchronising_all();

  // For calls such as cudaMalloc, which take effect now and would be missing from the graph.
  void forbid_unsafe_call();

 private:
  struct Capture {
    int origin;
    cudaStreamCaptureMode mode;
    std::thread::id thread;
    std::unique_ptr<Graph> graph;
    bool has_blocking_stream;
    bool spoilt = false;
  };

  // A place in a capture: the nodes that the next one will depend on.
  struct Position {
    Capture* capture;
    std::vector<int> last;
  };

  [[noreturn]] static void spoil(Capture& capture, cudaError_t status);
  Position* position_of(int stream);

  std::list<Capture> captures_;
  std::map<int, Position> streams_;
  std::map<int, Position> events_;
};

}  // namespace overlap::model
