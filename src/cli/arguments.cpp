#include "cli/arguments.h"

#include <algorithm>

#include "base/text.h"

namespace opgauge {

Selection Arguments::selection() const {
  Selection result{.files = files, .case_ids = cases, .filters = filters};
  // A flag that is repeated adds to its axis.
  std::vector<Axis> axes;
  const auto add = [&](const std::string& key, const std::string& text, const Place& place) {
    Sweep one(place);
    one.add(key, text, place);
    const Axis& axis = one.axes().front();
    const auto earlier = std::ranges::find(axes, axis.key, &Axis::key);
    if (earlier == axes.end()) return axes.push_back(axis);
    earlier->items.insert(earlier->items.end(), axis.items.begin(), axis.items.end());
  };
  for (const auto& [key, texts] : keys) {
    for (const std::string& text : texts) add(key, text, {"--" + key});
  }
  for (const std::string& setting : settings) {
    const size_t equals = setting.find('=');
    if (equals == std::string::npos)
      throw InputError({"--set"}, quote(setting) + " is not KEY=VALUE");
    const std::string key = setting.substr(0, equals);
    add(key, setting.substr(equals + 1), {"--set " + printable(key)});
  }
  for (Axis& axis : axes) result.flags.insert(std::move(axis));
  return result;
}

std::vector<BackendSpec> Arguments::backend_specs() const {
  std::vector<BackendSpec> specs;
  specs.reserve(backends.size());
  for (const std::string& text : backends) {
    specs.push_back(parse_at({"--backend"}, [&] { return parse_backend(text); }));
  }
  return specs;
}

BackendOptions Arguments::backend_options() const {
  constexpr int kMost = 4096;
  const auto integer = [](const char* flag, const std::string& text, int least) {
    return parse_at({flag}, [&] { return static_cast<int>(parse_integer(text, least, kMost)); });
  };
  BackendOptions options;
  options.device = integer("--device", device, 0);
  if (threads) options.threads = integer("--threads", *threads, 1);
  if (contract) {
    options.contract = parse_at({"--contract"}, [&] { return kContractNames.parse(*contract); });
  }
  return options;
}

Format Arguments::output_format() const {
  return parse_at({"--format"}, [&] { return kFormatNames.parse(format); });
}

RunOptions Arguments::run_options(std::vector<std::string> command) const {
  const OutputOptions output{out, force, resume, output_format()};
  if (out && out->empty()) throw InputError({"--out"}, "the folder's name is empty");
  if (resume && !(out && output.has_folder()))
    throw InputError({"--resume"}, "name the run's folder with --out");
  if (resume && (force || soak))
    throw InputError({"--resume"}, "it does not go with --force or --soak");
  if (dump && !output.has_folder())
    throw InputError({"--dump"}, "it needs a run folder, so it does not go with --out none");
  std::optional<double> soak_seconds;
  if (soak) soak_seconds = parse_at({"--soak"}, [&] { return parse_seconds(*soak); });
  return {.selection = selection(),
          .backends = backends.empty() ? std::vector{parse_backend("cpu")} : backend_specs(),
          .backend_options = backend_options(),
          .output = output,
          .soak_seconds = soak_seconds,
          .shrink = shrink,
          .dump = dump,
          .command = std::move(command)};
}

}  // namespace opgauge
