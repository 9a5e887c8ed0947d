#include "backend/backend.h"

#include "formats/near_miss.h"

namespace opgauge {

Backend::Backend(const OpenRequest& request)
    : loader_(request.files), device_(loader_.api(), request.device), request_(request) {
  for (const std::string& symbol : request.symbols) {
    if (const std::optional<EntryPoint> entry = loader_.find_entry_point(symbol)) {
      entry_points_.emplace(symbol, *entry);
      info_.entry_points.emplace(symbol, entry->file);
    }
  }
  info_.soc = device_.soc_name();
  info_.contract = request.contract.value_or(product_of(info_.soc));
  // Our own contract and PyTorch's have infinities, whatever a library claims.
  info_.saturates = is_ascend(info_.contract) &&
                    (is_before_a2(info_.contract) || device_.saturates().value_or(false));
  info_.device_count = device_.device_count();
  if (const auto memory = device_.memory()) info_.memory_bytes = memory->total;
  info_.versions = request.files.versions;
  info_.libraries = loader_.loaded_files();
  info_.warnings = loader_.warnings();
}

const EntryPoint& Backend::entry_point(const Op& op) const {
  const auto found = entry_points_.find(op.symbol);
  if (found != entry_points_.end()) return found->second;
  const auto [refusal, is_new] = refusals_.try_emplace(op.symbol, lack_of(op.symbol));
  if (is_new) {
    for (const std::string& file : request_.files.named) {
      for (const std::string& miss :
           find_near_misses(read_functions(file), op.symbol, request_.symbols)) {
        refusal->second += "; " + miss;
      }
    }
  }
  throw Refusal(refusal->second, true);
}

}  // namespace opgauge
