#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/backend.h"
#include "model/card_tasks.h"
#include "model/latency.h"
#include "model/settings.h"

namespace opgauge {

// A supervisor sends requests to its worker, and gets one reply to each.

// A PackedCase holds the operands of a case as bytes, in a fifth of the memory. A plan keeps
// millions of cases in this form, and a request carries one.
struct PackedCase {
  // A row of a TTK or ATK file that describes no case has only an id.
  const Op* op = nullptr;
  std::string id;
  std::string operands{};

  Case to_case() const;
};

PackedCase pack(const Case& test_case);

struct OpenRequest {
  BackendFiles files;
  int device = 0;
  std::optional<Product> contract;
  // The worker looks for these entry points.
  std::vector<std::string> symbols;
};

// The worker checks the case, or times one round of it.
using CaseTask = std::variant<CheckOptions, RoundOptions>;

struct CaseRequest {
  std::string symbol;
  // The definition is sent only with the first case of its operator that the worker gets.
  std::optional<Op> op;
  std::string case_id;
  std::string operands;
  CaseTask task;
  PythonResults python{};
};

// The worker counts the devices and opens none, since any of them may be dead. Only the count is
// set in the `info` of its reply.
struct CountRequest {
  BackendFiles files;
};

using Request = std::variant<OpenRequest, CaseRequest, CountRequest, CardTask>;

struct Reply {
  // A check has a result, and so has any request that could not be carried out.
  std::optional<CaseResult> result{};
  std::optional<BackendInfo> info{};
  std::optional<Round> round{};
  std::optional<CardReport> card{};
  // A round also lists the libraries, since a backend may load its kernels only when they are used.
  std::vector<std::string> libraries{};
  // This says why the run cannot go on.
  OptionalError unusable{};
  bool out_of_memory = false;
  bool was_refused = false;
  // Something that this worker did earlier may have caused the result.
  bool needs_fresh_worker = false;
  // The worker is in no state to go on.
  bool is_last = false;
  // The latest launch had these inputs. The supervisor fills this in.
  Variation variation = Variation::kNone;
};

// Both ends run the same binary, so the bytes need not be portable.
std::string to_bytes(const Request& request);
std::string to_bytes(const Reply& reply);
Request parse_request(std::string bytes);
Reply parse_reply(std::string bytes);

}  // namespace opgauge
