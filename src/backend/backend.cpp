#include "backend/backend.h"

#include "backend/call.h"

namespace opgauge {

Backend::Backend(const BackendFiles& files, int device, std::optional<Product> contract)
    : loader_(files), device_(loader_.api(), device) {
  for (const Op& op : all_ops()) {
    if (const std::optional<EntryPoint> entry = loader_.find_entry_point(op.symbol)) {
      entry_points_.emplace(op.symbol, *entry);
      info_.entry_points.emplace(op.symbol, entry->file);
    }
  }
  info_.soc = device_.soc_name();
  info_.contract = contract.value_or(product_of(info_.soc));
  // Our own contract and PyTorch's have infinities, whatever a library claims.
  info_.saturates = is_ascend(info_.contract) &&
                    (always_saturates(info_.contract) || device_.saturates().value_or(false));
  info_.device_count = device_.device_count();
  if (const auto memory = device_.memory()) info_.memory_bytes = memory->total;
  info_.versions = files.versions;
  info_.libraries = loader_.loaded_files();
}

const EntryPoint& Backend::entry_point(const Op& op) const {
  const auto found = entry_points_.find(op.symbol);
  if (found == entry_points_.end()) {
    throw Refusal("the library lacks " + op.symbol + " or " + op.symbol + "GetWorkspaceSize", true);
  }
  return found->second;
}

}  // namespace opgauge
