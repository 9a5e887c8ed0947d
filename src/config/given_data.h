#pragma once

#include <vector>

#include "config/case_builder.h"

// A sweep may give a tensor its elements, in a file or as a list of values.
namespace opgauge {

// Most sweeps give none, and are spared the two steps below.
bool gives_data(const Op& op, const std::vector<Choice>& choices);

// A folder becomes the file in it for each tensor. A file or a list gives its tensor the shape and
// the dtype that the sweep leaves open. This throws ParseError.
void complete_from_data(const Op& op, std::vector<Choice>& choices);

// This says why a tensor of the case does not fit its data or its expected results.
OptionalError misfit_of_given_data(const Case& test_case);

}  // namespace opgauge
