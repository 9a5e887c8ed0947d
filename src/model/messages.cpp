#include "model/messages.h"

#include <nlohmann/json.hpp>

#include "formats/json_optional.h"

namespace opgauge {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BackendFiles, runtime, operators, named, versions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tolerance, profile, ulp, rtol, atol, ptol)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckOptions, seed, tolerances, dump_folder, dump_a_pass,
                                   judges_values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckedBits, plain, varied)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, kind, files, device, contract, case_id, check, cache,
                                   round_seconds, with_roof, bits)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WorstElement, index, inputs, result, expected, bound)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Accuracy, elements, mismatches, unjudged, max_ulp, max_abs_err,
                                   max_rel_err, mere, mare, ulp_histogram, digest, weak, worst)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CaseResult, verdict, reason, accuracy, other_verdicts,
                                   dump_folder, grade, bits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BackendInfo, soc, contract, saturates, device_count,
                                   memory_bytes, versions, entry_points, libraries, warnings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Round, kernel_us, roof_us, prepare_us, mean_us, asynchronous,
                                   launch_gaps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reply, result, info, round, unusable, out_of_memory, was_refused,
                                   needs_fresh_worker, is_last)

namespace {

std::string to_bytes(const nlohmann::json& message) {
  std::string bytes;
  nlohmann::json::to_cbor(message, bytes);
  return bytes;
}

}  // namespace

std::string serialize(const Request& request) { return to_bytes(request); }
std::string serialize(const Reply& reply) { return to_bytes(reply); }
Request parse_request(const std::string& bytes) { return nlohmann::json::from_cbor(bytes); }
Reply parse_reply(const std::string& bytes) { return nlohmann::json::from_cbor(bytes); }

}  // namespace opgauge
