#include "common/recorder/activity.h"

#include <cstdlib>
#include <mutex>
#include <utility>

#include "common/recorder/cupti_check.h"
#include "common/trace/kernel_name.h"

namespace overlap {
namespace {

// Newer records only add members at the end, so these layouts serve CUDA 12.4 to 13.
using KernelRecord = CUpti_ActivityKernel9;
using CopyRecord = CUpti_ActivityMemcpy5;
using FillRecord = CUpti_ActivityMemset4;

constexpr std::size_t kBufferSize = 1 << 20;

struct Collected {
  std::mutex mutex;
  ActivityBatch batch;
};

Collected& collected() {
  static auto* const instance = new Collected;  // CUPTI may deliver records during exit.
  return *instance;
}

template <class Record>
Activity common_part(const Record& record, Action action) {
  return {{.action = action,
           .start = static_cast<Nanos>(record.start),
           .end = static_cast<Nanos>(record.end),
           .connection = static_cast<int>(record.channelID),
           .device_stream = static_cast<int>(record.streamId)},
          record.correlationId,
          record.graphNodeId,
          record.deviceId};
}

Activity convert(const KernelRecord& record) {
  Activity activity = common_part(record, Action::kKernel);
  Operation& kernel = activity.operation;
  kernel.kernel = kernel_name(record.name);
  kernel.blocks = std::int64_t{record.gridX} * record.gridY * record.gridZ;
  kernel.threads = record.blockX * record.blockY * record.blockZ;
  kernel.registers = record.registersPerThread;
  kernel.shared_bytes = record.staticSharedMemory + record.dynamicSharedMemory;
  kernel.carveout_bytes = static_cast<int>(record.sharedMemoryExecuted);
  kernel.carveout_fixed = record.isSharedMemoryCarveoutRequested != 0;
  return activity;
}

Activity convert(const CopyRecord& record) {
  const auto pageable = [](int kind) { return kind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE; };
  const auto on_host = [&](int kind) {
    return pageable(kind) || kind == CUPTI_ACTIVITY_MEMORY_KIND_PINNED;
  };
  Activity activity = common_part(record, Action::kCopy);
  Operation& copy = activity.operation;
  copy.bytes = record.bytes;
  copy.from_host = on_host(record.srcKind);
  copy.to_host = on_host(record.dstKind);
  copy.pageable = pageable(record.srcKind) || pageable(record.dstKind);
  return activity;
}

Activity convert(const FillRecord& record) {
  Activity activity = common_part(record, Action::kFill);
  activity.operation.bytes = record.bytes;
  return activity;
}

void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *buffer = static_cast<std::uint8_t*>(std::malloc(kBufferSize));
  *size = kBufferSize;
  *most_records = 0;
}

void CUPTIAPI read_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer,
                          std::size_t /*size*/, std::size_t used) {
  const std::lock_guard lock(collected().mutex);
  auto& [activities, dropped] = collected().batch;
  CUpti_Activity* record = nullptr;
  while (cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS) {
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
      activities.push_back(convert(*reinterpret_cast<const KernelRecord*>(record)));
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
      activities.push_back(convert(*reinterpret_cast<const CopyRecord*>(record)));
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
      activities.push_back(convert(*reinterpret_cast<const FillRecord*>(record)));
    }
  }
  std::size_t lost = 0;
  cuptiActivityGetNumDroppedRecords(context, stream, &lost);
  dropped += static_cast<std::int64_t>(lost);
  std::free(buffer);
}

}  // namespace

void enable_activities() {
  check_cupti(cuptiActivityRegisterCallbacks(lend_buffer, read_buffer));
  // Not CUPTI_ACTIVITY_KIND_KERNEL, which runs kernels one at a time.
  check_cupti(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
  check_cupti(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_MEMCPY));
  check_cupti(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_MEMSET));
}

ActivityBatch take_activities() {
  cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  const std::lock_guard lock(collected().mutex);
  return std::exchange(collected().batch, {});
}

}  // namespace overlap
