#include "config/battery.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "config/battery_settings.h"
#include "config/case_builder.h"
#include "ops/other_values.h"

namespace opgauge {
namespace {

// clang-format off
enum class Part {
  kTypes, kRanks, kLayouts, kBroadcasts, kLengths, kValues, kMisuse, kSpeed, kAll, kShort,
};
constexpr EnumNames<Part, 10> kParts{"part of the battery", {
    "types", "ranks", "layouts", "broadcasts", "lengths", "values", "misuse", "speed", "all",
    "short"}};
// clang-format on

std::string as_list(const DTypes& dtypes) { return replace_all(names_of(dtypes), " ", ", "); }

// Only the Python function knows which shapes it takes, and a plan never runs that.
bool has_unknown_shapes(const Op& op) {
  return !op.goldens.empty() && !op.has_own_model() && !op.is_elementwise && op.shapes.empty();
}

// Such a function may work on rows, so it gets two axes at least.
void drop_low_ranks(Draft& draft) {
  if (!draft.contains("shapes")) return;
  std::vector<std::string> shapes = split_list(draft["shapes"]);
  std::erase_if(shapes,
                [](const std::string& shape) { return shape.find('x') == std::string::npos; });
  if (!shapes.empty()) draft["shapes"] = join(shapes, ", ");
}

class Battery {
 public:
  Battery(const Op& op, const Keys& keys)
      : op_(op), first_(op.arguments[op.first_tensor]), shapes_(op, keys), settings_(op, shapes_) {
    for (size_t i = 0; i < op.arguments.size(); ++i) {
      const Argument& argument = op.arguments[i];
      if (is_rare(argument)) continue;
      if (argument.is_read()) inputs_.push_back(i);
      if (argument.is_read() || argument.is_written()) tensors_.push_back(i);
    }
  }

  std::vector<Draft> drafts(Part part) {
    constexpr std::array kAdders = {&Battery::add_types,   &Battery::add_ranks,
                                    &Battery::add_layouts, &Battery::add_broadcasts,
                                    &Battery::add_lengths, &Battery::add_values,
                                    &Battery::add_misuse,  &Battery::add_speed};
    for (size_t i = 0; i < kAdders.size(); ++i) {
      if (part == Part::kAll || part == static_cast<Part>(i)) (this->*kAdders[i])();
    }
    if (part == Part::kShort) add_short();
    if (has_unknown_shapes(op_)) std::ranges::for_each(drafts_, drop_low_ranks);
    return std::exchange(drafts_, {});
  }

 private:
  // The later members of a list are like the third.
  static bool is_rare(const Argument& argument) { return argument.member > 2; }

  void add(const Draft& draft) {
    drafts_.push_back(
        Draft{{"op", op_.symbol}, {"dtype", name_of(default_dtype(op_))}, {"mode", "check"}} +
        draft);
  }
  // A default such as a factor of 1 can hide a fault, so a kernel's paths get other values too.
  void add_with_each_contrast(const Draft& draft) {
    for (const Draft& contrast : settings_.contrasts()) add(contrast + draft);
  }
  const Draft& all_changed() const {
    return settings_.contrasts().at(settings_.contrasts().size() > 1 ? 1 : 0);
  }
  std::string key(size_t argument, Field field) const { return key_for(op_, {argument, field}); }
  Draft matrix(int rows, int columns) const { return shapes_.matrix(rows, columns); }

  // Kernels move elements by their size, so one dtype of each size stands for the others. They add
  // by the format, so an operator of whole tensors gets both floats of 16 bits.
  std::string one_of_each_size() const {
    std::map<size_t, DType> by_size;
    for (const DType dtype : first_.dtypes) {
      if (dtype != DType::kBf16 || !by_size.contains(2)) by_size[size_of(dtype)] = dtype;
      if (dtype == DType::kFp64) break;
    }
    DTypes dtypes;
    for (const auto& entry : by_size) dtypes.push_back(entry.second);
    if (!op_.is_elementwise && contains(first_.dtypes, DType::kBf16) &&
        !contains(dtypes, DType::kBf16))
      dtypes.push_back(DType::kBf16);
    return as_list(dtypes);
  }

  void add_types() {
    add(matrix(37, 29) + Draft{{"dtype", "all"}});
    for (size_t i = 0; i < op_.arguments.size(); ++i) {
      const Argument& argument = op_.arguments[i];
      if (!argument.has_dtype() || i == op_.first_tensor || is_rare(argument)) continue;
      if (!op_.promotes && !argument.has_own_dtypes) continue;
      // These are the types that a Python number becomes.
      const bool is_free = !argument.is_tensor() && argument.dtypes.size() > 3;
      add(matrix(9, op_.is_elementwise ? 7 : 263) +
          Draft{{"dtype", "all"}, {key(i, Field::kDtype), is_free ? "int64, fp32, fp64" : "all"}});
    }
    add_mixed_precision();
  }

  // Models keep all their weights and statistics in fp32 beside inputs of 16 bits.
  void add_mixed_precision() {
    Draft draft = matrix(9, 263) + Draft{{"dtype", "all"}};
    for (const size_t i : tensors_) {
      const Argument& argument = op_.arguments[i];
      const bool is_small = !argument.is_read() || find_rule(op_.shapes, argument) != nullptr;
      if (op_.is_elementwise || i == op_.first_tensor || !is_small || !argument.has_own_dtypes ||
          !contains(argument.dtypes, DType::kFp32))
        continue;
      draft[key(i, Field::kDtype)] = "fp32";
      add(draft);
    }
  }

  void add_ranks() {
    const char* shapes =
        "scalar, 1, 5, 3x5, 2x3x5, 2x1x3x5, 2x3x1x2x5, 2x1x2x3x1x5, 2x1x2x1x3x2x3, "
        "2x2x1x2x1x3x2x3, 0, 0x3, 2x0x3";
    add_with_each_contrast({{"shapes", shapes_.is_flat() ? "0, 1, 5" : shapes}});
    if (op_.is_elementwise) return;
    for (const Draft& sizes : shapes_.lengths("0")) add_with_each_contrast(sizes);
    for (const Draft& setting : settings_.all())
      add(setting + Draft{{"shapes", "7, 6x4, 3x4x6, 2x6x3x4, 2x4x1x3x5, 3x0, 0x4x6"}});
    // A batch, or an axis in the middle, has other paths once it passes a tile.
    const Draft tiled = shapes_.tiled();
    add_with_each_contrast(tiled + Draft{{"dtype", one_of_each_size()}});
    for (const Draft& setting : settings_.all()) add(setting + tiled);
  }

  void add_layouts() {
    const Draft base = matrix(17, 33) + Draft{{"dtype", one_of_each_size()}};
    const std::string layouts =
        shapes_.is_flat() ? "strided, offset" : "transposed, strided, offset";
    for (const size_t i : tensors_) add(base + Draft{{key(i, Field::kLayout), layouts}});
    for (const std::string& layout : split_list(layouts)) {
      Draft all = base;
      for (const size_t i : tensors_) all[key(i, Field::kLayout)] = layout;
      if (layout == "strided") all["dtype"] = "all";
      add_with_each_contrast(all);
    }
    // Where an element depends on others, nothing promises that it may overwrite them.
    if (!op_.is_elementwise) return add_transposed_inputs();
    for (const size_t i : tensors_) {
      if (op_.arguments[i].role != Role::kOutput || i == op_.first_tensor) continue;
      for (const size_t input : inputs_)
        add(base + Draft{{key(i, Field::kAlias), op_.arguments[input].name}});
    }
  }

  // A product reads a transposed operand in place, with kernels of its own.
  void add_transposed_inputs() {
    for (const Draft& sizes : shapes_.proportions()) {
      for (const size_t i : inputs_)
        add(sizes + Draft{{"dtype", one_of_each_size()}, {key(i, Field::kLayout), "transposed"}});
    }
  }

  void add_broadcasts() {
    std::vector<size_t> free = inputs_;
    std::erase_if(free, [&](size_t i) { return !op_.arguments[i].is_shaped_freely(); });
    if (writes_a_list(op_)) return add_unlike_members();
    if (!op_.broadcasts || free.size() < 2 || has_unknown_shapes(op_)) return;
    if (!op_.is_elementwise) {
      for (const Draft& draft : shapes_.broadcasts()) {
        add(draft);
        add(all_changed() + draft);
      }
      return;
    }
    const auto shaped = [&](const char* usual, size_t odd_one, const char* its_shapes) {
      Draft draft;
      for (const size_t i : free)
        draft[key(i, Field::kShape) + "s"] = i == odd_one ? its_shapes : usual;
      return draft;
    };
    for (const size_t i : free) {
      add(shaped("5x9x33", i, "scalar, 1, 33, 9x1, 5x1x33, 1x9x1"));
      add_with_each_contrast(shaped("5x9x33", i, "1, 33") + Draft{{"dtype", one_of_each_size()}});
    }
    add_with_each_contrast(shaped("5x1x33", free.back(), "9x1") + Draft{{"dtype", "all"}});
  }

  // An operator that writes a list works member by member, whatever their shapes are.
  void add_unlike_members() {
    for (const char* shape : {"7", "9x70"}) {
      Draft draft = matrix(5, 9);
      for (const size_t i : inputs_) {
        if (op_.arguments[i].member == 1) draft[key(i, Field::kShape)] = shape;
      }
      add_with_each_contrast(draft);
    }
  }

  // These lengths lie round the widths of vectors, blocks and tiles.
  void add_lengths() {
    const Draft each_size = {{"dtype", one_of_each_size()}};
    for (const Draft& sizes : shapes_.lengths("1..70:1")) add(sizes);
    for (const Draft& sizes :
         shapes_.lengths("1, 7, 31..33:1, 127..129:1, 255..257:1, 1023, 1025, 4095, 4097"))
      add(sizes + each_size);
    for (const Draft& sizes : shapes_.lengths("2^16+1")) add_with_each_contrast(sizes + each_size);
    for (const Draft& sizes : shapes_.lengths("2^20+3")) add(all_changed() + sizes);
    if (op_.is_elementwise) return;
    // A kernel has paths of its own for rows that fill its vectors, and for many tiles.
    for (const Draft& sizes : shapes_.lengths("256, 4096"))
      add_with_each_contrast(sizes + Draft{{"dtype", "all"}});
    add_with_each_contrast(matrix(259, 515) + each_size);
    add(matrix(130, 2050));
    for (const Draft& sizes : shapes_.proportions()) add_with_each_contrast(sizes + each_size);
    // A sum into a wider dtype must leave the range of the narrow ones.
    for (const Draft& setting : settings_.all()) {
      add(setting + shapes_.matrix(2, 4099, setting) + filled_with("uniform(0..100)") +
          Draft{{"dtype", "all"}});
    }
  }

  void add_values() {
    for (const Draft& setting : settings_.all()) {
      const Draft base = setting + shapes_.matrix(48, 48, setting) + Draft{{"dtype", "all"}};
      // The length leaves a tail, which many kernels compute in another way.
      add(base + shapes_.matrix(47, 49, setting));
      for (const char* data : {"special", "decades", "uniform(-1000..1000)"})
        add(base + filled_with(data));
      if (!op_.is_elementwise && inputs_.size() > 1) add_specials_in_each_input(base);
    }
    const Draft base = matrix(48, 48) + Draft{{"dtype", "all"}};
    if (!op_.is_elementwise) add_values_of_rows();
    for (const char* data : {"ties(1)", "uniform(-1..1)", "uniform(-100..100)", "decades(-20..20)"})
      add(base + filled_with(data));
    // Only an input that equals a threshold tells > from >=.
    for (const Number threshold : thresholds_of(op_))
      add(base + filled_with("ties(" + format_number(threshold) + ")"));
    // Large operands meet small ones, so that many quotients of integers are whole.
    if (inputs_.size() > 1 && !first_.domain) {
      add(base + filled_with("uniform(-100..100)") + matrix(96, 96) +
          Draft{{"data", "uniform(-5000..5000)"}});
    }
    // An operator that copies a bool may copy a byte above 1 as it is.
    DTypes encoded = first_.dtypes;
    if (may_copy()) std::erase(encoded, DType::kBool);
    const Draft unusual = base + filled_with("encodings") + Draft{{"dtype", as_list(encoded)}};
    // What a cast does to the bits of a NaN depends on the dtype that it casts to.
    const bool casts = op_.result == ResultRule::kArgument;
    for (const Draft& setting : casts ? settings_.all() : std::vector<Draft>(1)) {
      if (!encoded.empty()) add(setting + unusual);
    }
    if (inputs_.empty()) return;
    add(filled_with("bits") + matrix(256, 256) + Draft{{"dtype", "fp16, bf16, fp32"}});
  }

  // The NaNs of one input would hide that another is read, as a bias is although its factor is 0.
  void add_specials_in_each_input(const Draft& base) {
    const Draft special = filled_with("special");
    for (const size_t i : inputs_) {
      const std::string data = key(i, Field::kData);
      add(base + filled_with("uniform(-5..5)") + Draft{{data, special.at(data)}});
    }
  }

  void add_values_of_rows() {
    const Draft all = {{"dtype", "all"}};
    // In a long row of special values, one NaN hides all the others.
    for (const char* data :
         {"special", "uniform(-5..5)+plant(inf:0)", "uniform(-5..5)+plant(-inf)"})
      add(all + matrix(47, 2) + filled_with(data));
    // A long product of values near -1 stays in range, and so shows its sign.
    for (const char* data :
         {"constant(0.1)", "constant(0)", "uniform(0..1)", "uniform(100..101)",
          "uniform(-1000..1000)", "uniform(-0.0001..0.0001)", "uniform(-1.1..-0.9)"})
      add(all + matrix(5, 1001) + filled_with(data));
    for (const Draft& pair : settings_.pairs()) add(pair + shapes_.matrix(11, 37, pair));
    if (first_.domain) return;
    // Such data brings the probes that put one of these values in a row, or a run of them.
    for (const char* value : {"nan", "inf", "-inf"}) {
      const Draft data = {{"data", fmt::format("uniform(-5..5)+plant({})", value)}};
      for (const Draft& sizes : shapes_.lengths("1001")) add_with_each_contrast(sizes + data);
      add(all + matrix(9, 1001) + data);
    }
  }

  bool may_copy() const {
    const auto selects = [](const Step& step) {
      const Typing typing = info_of(step.primitive).typing;
      return typing == Typing::kLeaf || typing == Typing::kSelection ||
             typing == Typing::kMagnitude;
    };
    return op_.formulas.empty() || selects(op_.formulas.front().steps.back());
  }

  // An input with a domain gets every magnitude in it, and its ends.
  Draft filled_with(const std::string& data) const {
    Draft draft;
    for (const size_t i : inputs_) {
      const std::optional<DataSpec>& domain = op_.arguments[i].domain;
      DataSpec within = domain.value_or(DataSpec{});
      for (const Number end : {within.first, within.second}) {
        if (std::isfinite(end) && data == "special") within.planted.push_back(end);
      }
      draft[key(i, Field::kData)] = domain ? format_data(within) : data;
    }
    return draft;
  }

  void add_misuse() { add(matrix(2, 3) + Draft{{"misuse", "all"}}); }

  void add_speed() {
    add(matrix(512, 512) + Draft{{"dtype", one_of_each_size()}, {"mode", "both"}});
  }

  // This tries a card more than a library, so the large case has work for every core.
  void add_short() {
    add(matrix(37, 29) + Draft{{"dtype", "all"}});
    add(matrix(512, 512));
    if (contains(first_.dtypes, DType::kFp16)) add(matrix(512, 512) + Draft{{"dtype", "fp16"}});
  }

  const Op& op_;
  const Argument& first_;
  BatteryShapes shapes_;
  BatterySettings settings_;
  std::vector<size_t> inputs_;
  std::vector<size_t> tensors_;
  std::vector<Draft> drafts_;
};

}  // namespace

std::vector<Sweep> battery_of(const Op& op, const Sweep& request, const Keys& keys) {
  Sweep overrides(request.place());
  for (const Axis& axis : request.axes()) {
    if (axis.key->name != "op" && axis.key->name != "battery") overrides.add(axis);
  }
  Battery battery(op, keys);
  std::vector<Sweep> sweeps;
  for (const Item& item : request.find("battery")->items) {
    const Part part = parse_at(item.place, [&] { return kParts.parse(item.text); });
    for (const Draft& draft : battery.drafts(part))
      sweeps.emplace_back(sweep_of_draft(draft, keys, request.place())).override_with(overrides);
  }
  return sweeps;
}

OptionalError battery_warning(const Op& op, const Keys& keys) {
  const OptionalError reason = op.is_shipped ? std::nullopt : BatteryShapes(op, keys).shortage();
  if (!reason) return std::nullopt;
  return fmt::format(
      "the battery leaves out most shapes of {}; if you did not mean that, look for a missing "
      "keepdims, or a .T in place of .mT",
      *reason);
}

}  // namespace opgauge
