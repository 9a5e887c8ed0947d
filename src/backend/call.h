#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "backend/device.h"
#include "ops/raw_argument.h"

namespace opgauge {

// The library does not have the entry point, or one of its phases returned an error.
class Refusal : public std::runtime_error {
 public:
  explicit Refusal(const std::string& what, bool means_unsupported = false)
      : std::runtime_error(what), means_unsupported_(means_unsupported) {}

  // As opposed to a malfunction, which no contract excuses.
  bool means_unsupported() const { return means_unsupported_; }

 private:
  bool means_unsupported_;
};

// The arguments of a case, as the C interface takes them.
class CallArguments {
 public:
  // A pointer travels as an integer does, so two kinds serve every signature.
  using Word = std::variant<int64_t, double>;

  // `addresses` has an entry for each argument; those of tensors are used.
  CallArguments(const Api& api, const std::vector<RawArgument>& arguments,
                const std::vector<void*>& addresses);

  // Phase 1.
  aclnnStatus pass_to(void* function, uint64_t* workspace_size, aclOpExecutor** executor) const;

 private:
  Word make_tensor(const Api& api, const RawArgument& raw, void* address);
  Word make_scalar(const Api& api, const RawArgument& raw);

  std::vector<std::unique_ptr<aclTensor, decltype(Api::aclDestroyTensor)>> tensors_;
  std::vector<std::unique_ptr<aclScalar, decltype(Api::aclDestroyScalar)>> scalars_;
  std::vector<Word> words_;
};

// One call that can be launched many times: through a repeatable executor where the library grants
// one, and else by going through phase 1 again.
class Call {
 public:
  Call(const Device& device, EntryPoint entry, const Case& test,
       const std::vector<void*>& addresses);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  uint64_t workspace_size() const { return workspace_size_; }

  // Does whatever must precede launch(), so that it can be kept off the clock.
  void arm();
  void launch(void* workspace);

  // From now on, each launch gets an executor that runs once. False if that was so already.
  bool stop_repeating();

  // Goes through phase 1 once more, and gives the host time that it took.
  double time_phase_one_us(void* workspace) const;

 private:
  void require_success(aclnnStatus status, std::string_view suffix) const;

  const Device& device_;
  EntryPoint entry_;
  const std::string& symbol_;
  CallArguments arguments_;
  uint64_t workspace_size_ = 0;
  aclOpExecutor* executor_ = nullptr;
  bool repeatable_ = false;
  bool has_run_ = false;
};

}  // namespace opgauge
