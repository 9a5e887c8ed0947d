#include "run/accept/card.h"

#include "base/text.h"

namespace opgauge {

CardRecord Card::record() const {
  const std::scoped_lock lock(mutex_);
  return record_;
}

void Card::update(const std::function<void(CardRecord&)>& change) {
  if (is_cancelled) throw std::logic_error("the stage was cancelled");
  const std::scoped_lock lock(mutex_);
  change(record_);
}

void Card::attempt(Stage stage, const std::function<void()>& part) {
  const auto end_with = [&](const CardRecord::StageEnd& end) {
    update([&](CardRecord& record) { record.stages[kStageNames[stage]] = end; });
  };
  // Only this thread writes the record, so it may read without the lock.
  if (record_.stages.contains(kStageNames[stage])) return;
  try {
    if (!backend && stage != Stage::kInventory) throw StageObstacle("the card could not be opened");
    part();
  } catch (const StageObstacle& obstacle) {
    end_with({.obstacle = obstacle.what()});
  } catch (const BackendError& error) {
    end_with({.error = "the card could not be opened: " + error.cause});
  } catch (const UnusableError& error) {
    end_with({.error = printable(error.what())});
  }
}

void Card::finish(Stage stage) {
  if (backend) backend->end_worker();
  attempt(stage, [&] {
    if (backend->shutdown_fault() && !std::exchange(has_reported_shutdown_, true))
      throw UnusableError("the shutdown failed: " + *backend->shutdown_fault());
    update([&](CardRecord& record) { record.stages[kStageNames[stage]] = {}; });
  });
  share_done = 1;
}

}  // namespace opgauge
