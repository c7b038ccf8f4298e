// How the model runs a kernel. It cannot execute machine code, so each kernel that it knows has a
// twin on the host.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "common/model/memory.h"
#include "common/trace/trace.h"

namespace overlap::model {

class ResidentBlock {
 public:
  struct Outlook {
    bool waiting;  // If so, the model looks again whenever something has happened.
    Nanos until;   // When its work ends, or the latest time for the next look.
  };

  virtual ~ResidentBlock() = default;
  virtual Outlook look(Nanos now) = 0;
  virtual void finish(Nanos now) = 0;
};

struct BlockStart {
  std::span<const std::byte> argument;
  unsigned grid;  // Like %gridid.
  unsigned index;
  unsigned grid_blocks;
  unsigned threads;
  unsigned sm;
  Nanos now;
};

// Each such kernel takes a single argument.
struct KernelTwin {
  int registers;
  std::size_t argument_bytes;
  // Returns null if the block would touch memory that it may not.
  std::unique_ptr<ResidentBlock> (*start)(const BlockStart& block, const Memory& memory);
};

// By the demangled name, without parameters. Null for a kernel that the model cannot run.
const KernelTwin* find_twin(std::string_view name);

// A kernel that the program has registered with the runtime.
struct Function {
  std::string symbol;
  const KernelTwin* twin = nullptr;
  int preferred_carveout = -1;  // In percent. Negative leaves it to the driver.
  int most_shared_bytes = 48 * 1024;
  bool loaded = false;
};

}  // namespace overlap::model
