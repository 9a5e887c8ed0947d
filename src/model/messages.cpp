#include "model/messages.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/complex.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <functional>
#include <sstream>

namespace opgauge {

// A structured binding must name every field, so a field that is left out does not compile.
#define OPGAUGE_FIELDS(Type, ...)                                                      \
  template <class Archive>                                                             \
  void serialize(Archive& archive, Type& x) { /* NOLINT(bugprone-macro-parentheses) */ \
    auto& [__VA_ARGS__] = x;                                                           \
    archive(__VA_ARGS__);                                                              \
  }

OPGAUGE_FIELDS(View, shape, strides, offset)
OPGAUGE_FIELDS(Step, primitive, operands, constant, kind, argument, text, offset, view, axes)
OPGAUGE_FIELDS(Formula, text, steps, results, locals)
OPGAUGE_FIELDS(Rule, argument, formula)
OPGAUGE_FIELDS(Literal, number, text, is_none, imag)
OPGAUGE_FIELDS(Argument, name, role, c_type, is_optional, default_value, values, dtypes,
               has_own_dtypes, dropped_dtypes, data, domain, is_converted, is_single, aligned_at,
               takes_any_shape, list, member)
OPGAUGE_FIELDS(ProductSupport, product, lacks)
OPGAUGE_FIELDS(StatusDeviation, glob, may_accept)
OPGAUGE_FIELDS(KnownDeviation, products, dtypes, error, is_native, reason, example)
OPGAUGE_FIELDS(KernelAlias, name, inputs, outputs, like, attributes, when, set, reads, condition,
               computed, transposed, channels, skip_reason)
OPGAUGE_FIELDS(PythonFunction, file, name, style, kernel)
OPGAUGE_FIELDS(InPlaceForm, dtypes, support)
OPGAUGE_FIELDS(Op, name, symbol, arguments, formulas, goldens, input_functions, family, result,
               promotes, broadcasts, is_exact, needs_ties, is_deterministic, is_elementwise, shapes,
               defaults, written_if, flops, in_place, kernels, support, status_deviations,
               known_deviations, definition_hash, files, plugins, has_unfit_plugin, is_shipped,
               is_declared, first_tensor, other_operand)
OPGAUGE_FIELDS(Layout, form, strides, offset)
OPGAUGE_FIELDS(DataFile, name, base, stamp)
OPGAUGE_FIELDS(PythonResults, folder, made_inputs, has_outputs, forbids_variations)
OPGAUGE_FIELDS(BackendFiles, runtime, operators, named, environment, versions, advice)
OPGAUGE_FIELDS(Tolerance, profile, ulp, rtol, atol, ptol)
OPGAUGE_FIELDS(CheckOptions, seed, tolerances, dump_folder, dump_a_pass, judges_values)
OPGAUGE_FIELDS(CheckedBits, plain, varied)
OPGAUGE_FIELDS(RoundOptions, seed, cache, seconds, with_roof, bits, tolerance)
OPGAUGE_FIELDS(OpenRequest, files, device, contract, symbols)
OPGAUGE_FIELDS(CaseRequest, symbol, op, case_id, operands, task, python)
OPGAUGE_FIELDS(WorstElement, index, inputs, result, expected, bound)
OPGAUGE_FIELDS(Accuracy, elements, mismatches, unjudged, bound_share, max_ulp, max_abs_err,
               max_rel_err, mere, mare, ulp_histogram, digest, weak, worst)
OPGAUGE_FIELDS(CaseResult, verdict, reason, accuracy, failure, other_verdicts, dump_folder, grade,
               bits)
OPGAUGE_FIELDS(BackendInfo, soc, contract, saturates, device_count, memory_bytes, versions,
               entry_points, libraries, warnings)
OPGAUGE_FIELDS(Round, kernel_us, roof_us, prepare_us, mean_us, asynchronous, launch_gaps)
OPGAUGE_FIELDS(CountRequest, files)
OPGAUGE_FIELDS(CardIdentity, uuid, pci_address, cores, vector_cores, versions, shares_host_memory)
OPGAUGE_FIELDS(MemoryTask, share_of_free, most_bytes)
OPGAUGE_FIELDS(MemoryReport, free_bytes, wanted_bytes, tested_bytes, refusal, share_done,
               wrong_words, first_fault)
OPGAUGE_FIELDS(TransferRound, bytes, h2d_gbps, d2h_gbps, roof_gbps, fault)
OPGAUGE_FIELDS(SentCase, op, id, operands)
OPGAUGE_FIELDS(LoadSetup::Kernel, work, checksums, comparison)
OPGAUGE_FIELDS(LoadSetup, kernels)

OPGAUGE_FIELDS(LoadTask, seconds)
OPGAUGE_FIELDS(LoadSlice::Kernel, launches, mean_us, median_us, fast_us, cycle_median_us,
               cycle_wall_us, host_wait, wrong_words, first_fault)
OPGAUGE_FIELDS(LoadSlice, seconds, busy_seconds, kernels)
OPGAUGE_FIELDS(MissingCall, name)
OPGAUGE_FIELDS(Reply, result, info, round, card, libraries, unusable, out_of_memory, was_refused,
               needs_fresh_worker, is_last, variation)
#undef OPGAUGE_FIELDS

// A plan holds millions of these, and few have given elements.
template <class Archive>
void serialize(Archive& archive, DataSpec& data) {
  auto& [form, first, second, planted, values, file] = data;
  archive(form, first, second, planted);
  if (data.is_given()) archive(values, file);
}

template <class Archive, class Empty>
  requires std::is_empty_v<Empty>
void serialize(Archive& /*archive*/, Empty& /*value*/) {}

namespace {

// This either writes or reads the operands, and only the fields that their roles use.
template <class Archive, class AnyCase>
void transfer_operands(Archive& archive, AnyCase& test_case) {
  archive(test_case.invalid_call);
  for (auto& operand : test_case.operands) {
    auto& [argument, dtype, shape, layout, data, value, text, alias, is_unspecified, imag,
           expected] = operand;
    bool is_none = operand.is_none();
    archive(is_none, dtype);
    if constexpr (!std::is_const_v<AnyCase>) argument = is_none ? &no_argument() : argument;
    argument->is_tensor() ? archive(shape, layout, alias, is_unspecified) : archive(value);
    if (argument->starts_a_list()) archive(value);
    if (argument->role == Role::kString || argument->role == Role::kDtype || argument->is_array())
      archive(text);
    if (argument->role == Role::kScalar) archive(imag);
    if (argument->is_read()) archive(data);
    if (argument->is_written()) archive(expected);
  }
}

// Setting up a stream and its archive costs more than a small message does, so both are kept.
cereal::BinaryInputArchive& reader_of(std::string bytes) {
  thread_local std::istringstream stream;
  thread_local cereal::BinaryInputArchive archive(stream);
  stream.str(std::move(bytes));
  return archive;
}

std::string write_bytes(const std::function<void(cereal::BinaryOutputArchive&)>& write) {
  thread_local std::ostringstream stream;
  thread_local cereal::BinaryOutputArchive archive(stream);
  stream.str("");
  write(archive);
  return stream.str();
}

template <class Value>
Value read_value(std::string bytes) {
  Value value;
  reader_of(std::move(bytes))(value);
  return value;
}

}  // namespace

PackedCase pack(const Case& test_case) {
  return {test_case.op, test_case.id,
          write_bytes([&](auto& archive) { transfer_operands(archive, test_case); })};
}

Case PackedCase::to_case() const {
  Case test_case{.op = op, .id = id};
  if (op == nullptr) return test_case;
  test_case.operands.reserve(op->arguments.size());
  for (const Argument& argument : op->arguments) test_case.operands.push_back({&argument});
  transfer_operands(reader_of(operands), test_case);
  return test_case;
}

std::string to_bytes(const Request& request) {
  return write_bytes([&](auto& archive) { archive(request); });
}
std::string to_bytes(const Reply& reply) {
  return write_bytes([&](auto& archive) { archive(reply); });
}
Request parse_request(std::string bytes) { return read_value<Request>(std::move(bytes)); }
Reply parse_reply(std::string bytes) { return read_value<Reply>(std::move(bytes)); }

}  // namespace opgauge
