#pragma once

#include "model/order.h"
#include "run/outputs.h"
#include "run/remote_backend.h"

// These commands make certificates. Each returns whether every card was accepted.
namespace opgauge {

inline constexpr const char* kDefaultLoad = "2m";

struct AcceptOptions {
  const Catalogue& catalogue;
  Order order;
  BackendSpec backend;
  BackendOptions backend_options;
  double load_seconds;
  std::vector<std::string> exclusions;
  OutputOptions output;
  std::vector<std::string> command;
};

bool accept_cards(const AcceptOptions& options);

struct JoinOptions {
  // Each path is a folder of `accept`, or its acceptance.json.
  std::vector<std::string> paths;
  // A card may be slower than its peers by this share.
  double threshold;
  OutputOptions output;
};

// This tells whether any of the paths is the work of `accept`.
bool are_acceptances(const std::vector<std::string>& paths);
bool join_acceptances(const JoinOptions& options);

}  // namespace opgauge
