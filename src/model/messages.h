#pragma once

#include <optional>
#include <string>

#include "model/backend.h"
#include "model/cache_mode.h"
#include "model/check_options.h"
#include "model/latency.h"
#include "model/result.h"
#include "run/locate.h"

// What a supervisor and its worker say to each other: one reply to each request.
namespace opgauge {

// The worker finds its end of the socket here.
inline constexpr int kWorkerChannel = 3;

struct Request {
  enum class Kind { kOpen, kCheck, kTimeRound };
  Kind kind = Kind::kOpen;

  BackendFiles files{};  // for kOpen
  int device = 0;
  std::optional<Product> contract{};

  std::string case_id{};  // for the rest
  CheckOptions check{};
  CacheMode cache = CacheMode::kCold;
  double round_seconds = 0;
  bool with_roof = false;
  std::optional<CheckedBits> bits{};
};

struct Reply {
  // For kCheck; and for any request, if it could not be carried out.
  std::optional<CaseResult> result{};
  std::optional<BackendInfo> info{};
  std::optional<Round> round{};
  std::optional<std::string> unusable{};  // why the run cannot go on
  bool out_of_memory = false;
  bool was_refused = false;
  bool needs_fresh_worker = false;  // what this worker did earlier may be the cause
  bool is_last = false;             // the worker is in no state to go on
};

// CBOR, which unlike JSON text keeps infinities, NaN and any bytes.
std::string serialize(const Request& request);
std::string serialize(const Reply& reply);
Request parse_request(const std::string& bytes);
Reply parse_reply(const std::string& bytes);

}  // namespace opgauge
