#include "golden/tensor/matrix_product.h"

#include <algorithm>
#include <functional>

#include "base/parallel.h"
#include "golden/tensor/gemm.h"
#include "golden/tensor/sums.h"
#include "tensor/indexer.h"

namespace opgauge {
namespace {

// A Tile is a part of one matrix of the result. Each starts at an offset into its whole tensor.
struct Tile {
  const ProductShape& shape;
  int64_t rows;
  int64_t columns;
  int64_t left;
  int64_t right;
  int64_t result;

  template <class T>
  void add(const T* a, const T* b, std::vector<T>& sums) const {
    sums.resize(rows * columns);
    if (shape.k == 0) return;
    add_product(MatrixPart<const T>{a + left, rows, shape.k, shape.k},
                MatrixPart<const T>{b + right, shape.k, columns, shape.n},
                MatrixPart<T>{sums.data(), rows, columns, columns});
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (int64_t i = 0; i < rows; ++i) {
      for (int64_t j = 0; j < columns; ++j) visit(i * columns + j, result + i * shape.n + j);
    }
  }
};

void for_each_tile(const ProductShape& shape, const std::function<void(const Tile&)>& work) {
  // Each tile packs its operands again, which at this size is a small share of its time.
  constexpr int64_t kSide = 512;
  const int64_t down = (shape.m + kSide - 1) / kSide;
  const int64_t across = (shape.n + kSide - 1) / kSide;
  const View batches = make_view(shape.batch, {});
  const Indexer left(batches, make_view(shape.left_batch, {}));
  const Indexer right(batches, make_view(shape.right_batch, {}));
  Pipeline{.work = [&](size_t item, size_t /*slot*/) {
    const auto index = static_cast<int64_t>(item);
    const int64_t batch = index / (down * across);
    const int64_t row = index / across % down * kSide;
    const int64_t column = index % across * kSide;
    work({shape, std::min(kSide, shape.m - row), std::min(kSide, shape.n - column),
          (left.at(batch) * shape.m + row) * shape.k, right.at(batch) * shape.k * shape.n + column,
          (batch * shape.m + row) * shape.n + column});
  }}.run(element_count(shape.batch) * down * across);
}

// These are the arrays whose products give the value of a result, and its bound.
template <class Real>
class Planes {
 public:
  Planes(Factor<Real> factor, const FloatFormat& working)
      : table_(factor.table), squares_(table_.size()) {
    const FloatFormat& held = factor.lowered != nullptr ? *factor.lowered : working;
    for (int64_t i = 0; i < table_.size(); ++i) {
      const Cell<Real> cell = table_[i];
      Real radius = table_.has_points() ? 0 : radius_of(cell);
      const Real size = std::abs(cell.value) + radius;
      // A matrix unit may take a subnormal operand for zero.
      if (size < working.min_normal) radius = size;
      if (factor.lowered != nullptr && std::isfinite(size) &&
          (radius > 0 || held.round(size) != size)) {
        share_ = Rounding::kMargin * held.epsilon;
        if (std::abs(cell.value) - radius < held.min_normal) radius += held.ulp(Real(0));
        if (size > held.max) radius = Interval<Real>::kInfinity;
      }
      if (radius > 0) {
        radii_.resize(table_.size());
        radii_[i] = radius;
      }
      squares_[i] = (std::abs(cell.value) + radius) * (std::abs(cell.value) + radius);
      largest_square_ = std::isnan(squares_[i]) ? Interval<Real>::kInfinity
                                                : larger(largest_square_, squares_[i]);
      if (std::isfinite(size)) quantum_ = smaller(quantum_, quantum_of(cell.value));
    }
  }

  const Real* values() const { return table_.values(); }
  const Real* squares() const { return squares_.data(); }
  const std::vector<Real>& radii() const { return radii_; }
  Real largest_square() const { return largest_square_; }
  Real share() const { return share_; }
  Real quantum() const { return radii_.empty() && share_ == 0 ? quantum_ : 0; }

  // What is not finite counts as 0 here, since it shows in the squares.
  std::vector<Real> sizes() const {
    std::vector<Real> sizes(squares_.size());
    std::ranges::transform(squares_, sizes.begin(),
                           [](Real x) { return std::isfinite(x) ? std::sqrt(x) : 0; });
    return sizes;
  }

 private:
  static Real radius_of(const Cell<Real>& cell) {
    if (cell.range.is_just(cell.value) || (std::isnan(cell.value) && std::isnan(cell.range.low)))
      return 0;
    const Real radius = cell.radius();
    return cell.range.may_be_nan() || !std::isfinite(radius) ? Interval<Real>::kInfinity : radius;
  }

  const Table<Real>& table_;
  std::vector<Real> squares_;
  std::vector<Real> radii_;  // This is empty if every element is exact.
  Real share_ = 0;           // Lowering changes an element by at most this share.
  Real largest_square_ = 0;
  Real quantum_ = Interval<Real>::kInfinity;
};

template <class Real>
class FloatTiles {
 public:
  FloatTiles(Factor<Real> left, Factor<Real> right, const FloatFormat& working, SumUse use,
             TermOrder order)
      : a_(left, working),
        b_(right, working),
        a_sizes_(b_.radii().empty() ? std::vector<Real>() : a_.sizes()),
        b_sizes_(a_.radii().empty() ? std::vector<Real>() : b_.sizes()),
        working_(working),
        use_(use),
        order_(order) {}

  TablePointer<Real> compute_all(const ProductShape& shape) const {
    auto result = std::make_shared<Table<Real>>(element_count(shape.batch) * shape.m * shape.n);
    for_each_tile(shape, [&](const Tile& tile) { compute(tile, *result); });
    return result;
  }

 private:
  void compute(const Tile& tile, Table<Real>& result) const {
    std::vector<Real> sums;
    std::vector<Real> squares;
    std::vector<Real> radii;
    tile.add(a_.values(), b_.values(), sums);
    // Where the largest elements show that every sum is exact, nothing needs the true squares.
    const auto count = static_cast<Real>(tile.shape.k);
    const Real most = count * a_.largest_square() * b_.largest_square();
    const auto is_exact = [&](Real sum) {
      return terms_of(count, sum, most).are_exact_in(working_);
    };
    if (most > 0 && most < working_.max &&
        is_exact(std::abs(std::ranges::max(sums, {}, [](Real x) { return std::abs(x); })))) {
      squares.assign(sums.size(), most);
    } else {
      tile.add(a_.squares(), b_.squares(), squares);
    }
    if (!a_.radii().empty()) tile.add(a_.radii().data(), b_sizes_.data(), radii);
    if (!b_.radii().empty()) tile.add(a_sizes_.data(), b_.radii().data(), radii);
    tile.for_each([&](int64_t i, int64_t index) {
      result.set(index, cell_of(tile.shape.k, sums[i], squares[i], radii.empty() ? 0 : radii[i]));
    });
  }

  // By the Cauchy-Schwarz inequality, the magnitudes need no product of their own.
  Terms<Real> terms_of(Real count, Real sum, Real squares) const {
    Terms<Real> terms{count, sum, std::sqrt(count * squares), std::sqrt(squares),
                      a_.quantum() * b_.quantum()};
    if (order_ == TermOrder::kRandom) return terms;
    terms.partials = count * terms.magnitudes / 2;
    terms.peak = terms.magnitudes;
    return terms;
  }

  Cell<Real> cell_of(Real count, Real sum, Real squares, Real radius) const {
    // A finite part that overflows, or a zero that stands for a subnormal, turns an infinity to
    // NaN.
    if (!std::isfinite(sum) && std::isfinite(radius)) return {sum, {sum, sum, 1}};
    if (squares == 0) return Cell<Real>::point(sum);
    const Terms<Real> terms = terms_of(count, std::abs(sum) + radius, squares);
    const Real lowering = (a_.share() + b_.share()) * smaller(terms.magnitudes, terms.spread());
    const Real underflow = terms.are_exact_in(working_) ? 0 : count * working_.min_normal;
    const Real error = radius + sum_error(terms, working_, use_) + lowering + underflow;
    const bool may_overflow = terms.magnitudes + error >= working_.max;
    // A later step may turn the infinity that an overflow leaves into any number.
    if (!std::isfinite(error) || (may_overflow && use_ != SumUse::kResult))
      return Cell<Real>::unknown(sum);
    return {sum, {sum - error, sum + error, as_number<Real>(may_overflow)}};
  }

  Planes<Real> a_;
  Planes<Real> b_;
  std::vector<Real> a_sizes_;
  std::vector<Real> b_sizes_;
  FloatFormat working_;
  SumUse use_;
  TermOrder order_;
};

}  // namespace

// Mode 1 lets the product choose between fp16 and HF32, whose fraction is at least as long.
const FloatFormat* lowered_by(int64_t cube_math_type) {
  static constexpr FloatFormat kTf32{kFp16Format.epsilon, kFp32Format.min_normal, 0x1.FFCp127};
  if (cube_math_type == 1 || cube_math_type == 2) return &kFp16Format;
  return cube_math_type == 3 ? &kTf32 : nullptr;
}

template <class Real>
TablePointer<Real> multiply_floats(const ProductShape& shape, Factor<Real> left, Factor<Real> right,
                                   const FloatFormat& working, SumUse use, TermOrder order) {
  return FloatTiles<Real>(left, right, working, use, order).compute_all(shape);
}

template <class Real>
TablePointer<Real> multiply_integers(const ProductShape& shape, const Table<Real>& left,
                                     const Table<Real>& right) {
  const auto words_of = [](const Table<Real>& table) {
    std::vector<uint64_t> words(table.size());
    std::transform(table.values(), table.values() + table.size(), words.begin(), word_of<Real>);
    return words;
  };
  const std::vector<uint64_t> a = words_of(left);
  const std::vector<uint64_t> b = words_of(right);
  const bool is_known = left.has_points() && right.has_points();
  auto result = std::make_shared<Table<Real>>(element_count(shape.batch) * shape.m * shape.n);
  for_each_tile(shape, [&](const Tile& tile) {
    std::vector<uint64_t> sums;
    tile.add(a.data(), b.data(), sums);
    tile.for_each([&](int64_t i, int64_t index) {
      const auto value = static_cast<Real>(static_cast<int64_t>(sums[i]));
      result->set(index, is_known ? Cell<Real>::point(value) : Cell<Real>::unknown(value));
    });
  });
  return result;
}

template TablePointer<double> multiply_floats(const ProductShape&, Factor<double>, Factor<double>,
                                              const FloatFormat&, SumUse, TermOrder);
template TablePointer<long double> multiply_floats(const ProductShape&, Factor<long double>,
                                                   Factor<long double>, const FloatFormat&, SumUse,
                                                   TermOrder);
template TablePointer<double> multiply_integers(const ProductShape&, const Table<double>&,
                                                const Table<double>&);
template TablePointer<long double> multiply_integers(const ProductShape&, const Table<long double>&,
                                                     const Table<long double>&);

}  // namespace opgauge
