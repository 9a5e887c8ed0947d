#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ops/case.h"
#include "tensor/probe.h"

// A bound on a long sum is too wide to show one lost term, a maximum seldom depends on a given
// element, and ordinary data hides an unstable formula. So such a case is also launched on probes.
// See docs/sums.md.
namespace opgauge {

std::vector<Variation> probes_of(const Case& test_case);

// This finishes the sentence of a failure.
std::string_view describe_probe(Variation variation);

// This gives what each probe puts in the input. An input that keeps its own data has none.
std::vector<std::pair<Variation, Probe>> probe_data(const Case& test_case, const Operand& input);

}  // namespace opgauge
