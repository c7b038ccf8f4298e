#pragma once

#include <memory>
#include <unordered_map>

#include "common/model/error.h"

namespace overlap::model {

// Owns the objects behind one kind of CUDA handle. A stale handle gives `kInvalid`, not a crash.
template <class Handle, class Object, cudaError_t kInvalid>
class HandleTable {
 public:
  Handle add(std::unique_ptr<Object> object) {
    const auto handle = reinterpret_cast<Handle>(object.get());
    objects_[handle] = std::move(object);
    return handle;
  }

  Object& operator[](Handle handle) const {
    const auto found = objects_.find(handle);
    require(found != objects_.end(), kInvalid);
    return *found->second;
  }

  void destroy(Handle handle) { require(objects_.erase(handle) == 1, kInvalid); }

 private:
  std::unordered_map<Handle, std::unique_ptr<Object>> objects_;
};

}  // namespace overlap::model
