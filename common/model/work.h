// The things that a stream or a graph can hold.
#pragma once

#include <driver_types.h>
#include <vector_types.h>

#include <functional>
#include <variant>
#include <vector>

#include "common/model/kernel.h"
#include "common/rules/sm_room.h"

namespace overlap::model {

struct Launch {
  const void* handle;  // As the program names the kernel.
  Function* function;
  dim3 grid;
  dim3 block;
  int shared_bytes;
  std::vector<std::byte> argument;
  int priority = 0;
  Carveout carveout;

  [[nodiscard]] std::int64_t blocks() const { return std::int64_t{grid.x} * grid.y * grid.z; }
  [[nodiscard]] int threads() const { return static_cast<int>(block.x * block.y * block.z); }
};

struct Copy {
  void* target;
  const void* source;
  std::size_t bytes;
  MemoryKind to;
  MemoryKind from;
  std::vector<char> staged;  // If not empty, the source as it was at the call.

  [[nodiscard]] bool pageable() const {
    return to == MemoryKind::kPageable || from == MemoryKind::kPageable;
  }
};

struct Fill {
  void* target;
  unsigned value;
  unsigned element_bytes;
  std::size_t count;
};

struct HostFunction {
  std::function<void()> call;
};

// Takes no time, and passes order on.
struct Marker {
  bool takes_connection = false;
  std::function<void(Nanos)> reached;
};

using Payload = std::variant<Marker, Launch, Copy, Fill, HostFunction>;

// A payload on its way through the GPU.
struct Work {
  Payload payload;
  int stream = kNone;             // kNone for the nodes of a graph, which take no connection.
  std::uint32_t correlation = 0;  // Of the call that issued it.
  std::uint64_t graph_node = 0;

  int id = kNone;
  int connection = kNone;
  int unmet_dependencies = 0;
  std::vector<int> dependents;
  Nanos start = 0;
};

}  // namespace overlap::model
