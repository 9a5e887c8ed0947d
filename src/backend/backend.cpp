#include "backend/backend.h"

#include "backend/prepared_call.h"
#include "ops/near_miss.h"

namespace opgauge {

Backend::Backend(const BackendFiles& files, int device, std::optional<Product> contract)
    : loader_(files), device_(loader_.api(), device), named_(files.named) {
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
  info_.warnings = loader_.warnings();
}

const EntryPoint& Backend::entry_point(const Op& op) const {
  const auto found = entry_points_.find(op.symbol);
  if (found != entry_points_.end()) return found->second;
  const auto [refusal, is_new] = refusals_.try_emplace(
      op.symbol, "the library lacks " + op.symbol + " or " + op.symbol + "GetWorkspaceSize");
  if (is_new) {
    for (const std::string& file : named_) {
      for (const NearMiss& miss : find_near_misses(read_functions(file), op.symbol)) {
        refusal->second += "; " + miss.hint;
      }
    }
  }
  throw Refusal(refusal->second, true);
}

}  // namespace opgauge
