#pragma once

#include "config/plan.h"
#include "run/accept/card.h"
#include "run/accept/commands.h"

// Each function takes one card through a stage, or through a part of one, and adds to its record.
// An error of the card throws UnusableError.
namespace opgauge {

void take_inventory(Card& card, const AcceptOptions& options, size_t cards);
void check_memory(Card& card, size_t cards);
void time_transfer_round(Card& card);
// A few more rounds end the load, since a link may slow down when it is warm.
void time_warm_transfers(Card& card);

// This plans the short sweep of every operator that the backend has.
Plan plan_short_sweep(const AcceptOptions& options, const BackendInfo& backend);
void check_operators(Card& card, const Plan& plan);

// This chooses the kernels, has the golden model check each, and sets them up in a fresh worker.
void prepare_load(Card& card);
void run_load(Card& card, double seconds);

}  // namespace opgauge
