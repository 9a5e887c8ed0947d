#include "golden/file_model.h"

#include <algorithm>
#include <numbers>

#include "base/files.h"
#include "base/worker_state.h"
#include "ops/tensor_files.h"
#include "tensor/tensor_file.h"

namespace opgauge {
namespace {

// A Source has the values of one output, and what else is known of them.
struct Source {
  DType output;
  TensorFile values;
  // A Python function has two errors for each element: under `formula` and under `native`. They
  // leave out the last rounding. A negative error says that a result may also be infinite or NaN.
  std::optional<TensorFile> errors{};
  // A file of expected results has no errors, but a typical magnitude for each run of elements.
  std::vector<double> scales{};
  double growth = 1;
};

constexpr int64_t kNeighbours = 64;

// A sum that cancels is as far off as its larger neighbours are. Three times the upper quartile is
// about the largest of 64 normal values, and a few huge values do not move it.
std::vector<double> scales_of(const TensorFile& values, const Operand& output) {
  std::vector<double> scales;
  for_each_block(output.shape, [&](std::span<const int64_t> indexes) {
    PerElement<double> sizes;
    PerElement<double> imag;
    values.read_values(indexes, output.dtype, sizes.data(), imag.data());
    for (size_t i = 0; i < indexes.size(); ++i) sizes[i] = std::hypot(sizes[i], imag[i]);
    for (size_t first = 0; first < indexes.size(); first += kNeighbours) {
      const auto run =
          std::span(sizes).subspan(first, std::min<size_t>(kNeighbours, indexes.size() - first));
      const auto end =
          std::ranges::partition(run, [](double x) { return std::isnormal(x); }).begin();
      const auto quartile = run.begin() + (end - run.begin()) * 3 / 4;
      std::nth_element(run.begin(), quartile, end);
      const double scale = quartile == end ? 0 : 3 * *quartile;
      scales.push_back(std::ssize(run) < kNeighbours && !scales.empty()
                           ? std::max(scale, scales.back())
                           : scale);
    }
  });
  return scales;
}

// Nothing is known of the steps behind expected results. They may be off by this share of the
// larger of a value and its scale: 32 ULPs, or in 16 bits one ULP for a value that a kernel stores.
double share_of_scale(const Source& source, bool is_native) {
  if (is_integral(source.output)) return 0;
  const double ulps = size_of(source.output) != 2 ? 32 * source.growth : is_native ? 8 : 1;
  return ulps * format_of(source.output).epsilon;
}

// Both sides may have summed their n terms in turn, which loses about sqrt(n) roundings.
double growth_of(const Case& test_case, const Operand& output) {
  if (test_case.op->is_elementwise && test_case.op->has_own_model()) return 1;
  int64_t terms = 1;
  for (const Operand* input : test_case.inputs()) {
    terms = std::max(
        terms, element_count(input->shape) / std::max<int64_t>(element_count(output.shape), 1));
    for (const int64_t size : input->shape) terms = std::max(terms, size);
  }
  return std::clamp(std::sqrt(static_cast<double>(terms)) / 8, 1.0, 8.0);
}

class FileModel final : public GoldenModel {
 public:
  explicit FileModel(std::shared_ptr<const Source> source, bool is_native = false)
      : source_(std::move(source)),
        native_(is_native || !source_ ? nullptr : std::make_unique<FileModel>(source_, true)) {}

  bool is_elementwise() const override { return false; }
  bool knows_values() const override { return source_ != nullptr; }
  const GoldenModel& native() const override { return native_ ? *native_ : *this; }
  void expect(const ElementBlock<double>& elements, ExpectedBlock<double>& block) const override {
    read({elements.index.data(), elements.count}, block);
  }
  void expect(const ElementBlock<long double>& elements,
              ExpectedBlock<long double>& block) const override {
    read({elements.index.data(), elements.count}, block);
  }

 private:
  template <class Real>
  void read(std::span<const int64_t> indexes, ExpectedBlock<Real>& block) const {
    if (!source_) {
      for (size_t i = 0; i < indexes.size(); ++i) block.set(i, {0, kUnjudged, kUnjudged});
      return;
    }
    source_->values.read_values(indexes, source_->output, block.real.data(), block.imag.data());
    PerElement<Real> errors;
    read_errors(indexes, block, errors);
    for (size_t i = 0; i < indexes.size(); ++i)
      block.set(i, bounded<Real>({block.real[i], block.imag[i]}, errors[i]));
  }

  template <class Real>
  void read_errors(std::span<const int64_t> indexes, const ExpectedBlock<Real>& block,
                   PerElement<Real>& errors) const {
    if (source_->errors) {
      PerElement<int64_t> places;
      PerElement<Real> unused;
      for (size_t i = 0; i < indexes.size(); ++i) places[i] = 2 * indexes[i] + (native_ ? 0 : 1);
      return source_->errors->read_values({places.data(), indexes.size()}, DType::kFp64,
                                          errors.data(), unused.data());
    }
    const double share = share_of_scale(*source_, !native_);
    for (size_t i = 0; i < indexes.size(); ++i) {
      const Real size = std::hypot(block.real[i], block.imag[i]);
      const Real scale = source_->scales[indexes[i] / kNeighbours];
      errors[i] = std::isfinite(size) ? share * std::max(size, scale) : 0;
    }
  }

  template <class Real>
  Expected<Real> bounded(Value<Real> value, Real error) const {
    const DType output = source_->output;
    if (is_integral(output)) return {value, error, error};
    const Real size = std::hypot(value.real(), value.imag());
    const bool may_overflow = std::signbit(error);
    error = std::abs(error);
    if (error == kUnjudged) return {value, kUnjudged, kUnjudged};
    if (may_overflow && kind_of(output) != Kind::kComplex && std::isinf(size))
      return {value, 0, 0, kMayOverflow | kExactInfinity};
    if (!std::isfinite(size)) return {value, 0, 0, trait_if(may_overflow, kAnyNonFinite)};
    // With even half an ULP, an infinity would pass for the largest number.
    if (error == 0) return {value};
    const Real parts = kind_of(output) == Kind::kComplex ? std::numbers::sqrt2 : 1;
    const Real rounding = parts * format_of(output).ulp(size + error) / 2;
    const Real strict = (size_of(output) == 2 ? 1 : kLibraryUlps) * format_of(output).ulp(size);
    return {value, strict, error + rounding, trait_if(may_overflow, kMayOverflow)};
  }

  std::shared_ptr<const Source> source_;
  std::unique_ptr<const FileModel> native_;
};

ReferenceVariant variant_from(Source source, std::string name = {}) {
  return {std::move(name),
          std::make_shared<FileModel>(std::make_shared<Source>(std::move(source)))};
}

}  // namespace

std::vector<ReferenceVariant> file_variants(const Case& test_case, const Operand& output) {
  const OwnWork own_work;
  if (output.expected) {
    Source source{output.dtype, TensorFile::reopen(*output.expected)};
    source.scales = scales_of(source.values, output);
    source.growth = growth_of(test_case, output);
    return {variant_from(std::move(source))};
  }
  if (!test_case.python.has_outputs) return {{"", std::make_shared<FileModel>(nullptr)}};
  const auto file = [&](const char* kind) {
    return test_case.python.file(test_case.variation, test_case.index_of(output), kind);
  };
  const auto source = [&](const char* kind) {
    return Source{output.dtype, TensorFile::reopen(file(kind)), TensorFile::reopen(file("error"))};
  };
  std::vector variants = {variant_from(source("value"))};
  if (is_present(file("own").path()))
    variants.push_back(variant_from(source("own"), "as the plug-in computes in the case's dtypes"));
  return variants;
}

}  // namespace opgauge
