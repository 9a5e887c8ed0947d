#include "golden/tensor/tables.h"

#include <algorithm>

#include "base/parallel.h"
#include "golden/tensor/float_product.h"
#include "golden/tensor/matrix_product.h"
#include "golden/tensor/sums.h"

namespace opgauge {
namespace {

constexpr int64_t kElementsInATask = 1 << 15;

template <class Visit>
void in_blocks(int64_t first, int64_t end, Visit visit) {
  for (; first < end; first += kBlockElements)
    visit(first, std::min<size_t>(kBlockElements, end - first));
}

// The accumulator is moved to a local, so that its fields can stay in registers.
template <class Accumulator, class Real>
[[gnu::flatten]] void add_cells(Accumulator& row, const StepColumn<Real> column, size_t begin,
                                size_t end) {
  Accumulator local = std::move(row);
  for (size_t i = begin; i < end; ++i) local.add({column.value[i], column[i]});
  row = std::move(local);
}

// This walk has the given axes innermost, so it finishes one row after another.
View walk_by_rows(const Shape& shape, const std::vector<size_t>& axes) {
  View walk{shape, Strides(shape.size())};
  int64_t stride = 1;
  for (const bool is_inner : {true, false}) {
    for (size_t axis = shape.size(); axis-- > 0;) {
      if ((std::ranges::count(axes, axis) > 0) == is_inner)
        walk.strides[axis] = std::exchange(stride, stride * std::max<int64_t>(shape[axis], 1));
    }
  }
  return walk;
}

bool is_row_major(const View& view) {
  return view.offset == 0 && view.strides == row_major_strides(view.shape);
}

bool has_a_variance(const Op& op) {
  return std::ranges::count(op.formulas.front().steps, Primitive::kSquaredDeviations,
                            &Step::primitive) > 0;
}

bool is_a_power_of_two(Number x) { return std::abs(x) == binade(x); }

}  // namespace

template <class Real>
Tables<Real>::Tables(const Evaluator& evaluator, const Case& test_case, uint64_t seed,
                     Evaluator::Overflow overflow)
    : evaluator_(evaluator),
      case_(test_case),
      seed_(seed),
      overflow_(overflow),
      sources_(evaluator.program().steps().size()) {
  for (size_t i = 0; i < sources_.size(); ++i) {
    const Step& step = step_at(i);
    if (step.primitive == Primitive::kArgument && test_case[step.argument].argument->is_tensor()) {
      sources_[i] = input(test_case[step.argument]);
    } else if (is_view(step.primitive)) {
      sources_[i] = {nullptr, whole(step.operands[0]), step.view};
    } else if (!is_elementwise(step.primitive)) {
      sources_[i] = {nullptr, compute(i), make_view(step.view.shape, {})};
    }
  }
}

template <class Real>
Source<Real> Tables<Real>::input(const Operand& operand) const {
  const auto data = std::make_shared<const InputData>(case_, operand, seed_);
  return {data, nullptr, data->keys};
}

template <class Real>
TablePointer<Real> Tables<Real>::compute(size_t index) {
  using enum Primitive;
  const Step& step = step_at(index);
  const FloatFormat& working = evaluator_.computation().working();
  switch (step.primitive) {
    case kSum:
    case kCumSum:
      if (step.kind == Kind::kInteger) return fold(step, IntegerFold<Real>(false));
      if (step.kind == Kind::kComplex) return fold(step, ComplexSum<Real>(working, use_of(index)));
      return fold(step, FloatSum<Real>(working, use_of(index), has_a_variance(*case_.op)));
    case kProd:
    case kCumProd:
      if (step.kind == Kind::kInteger) return fold(step, IntegerFold<Real>(true));
      return fold(step, FloatProduct<Real>(working, step.kind == Kind::kComplex));
    case kSquaredDeviations: {
      const bool is_round = is_a_power_of_two(evaluator_.program().terms_of(step));
      return fold(step,
                  SquaredDeviations<Real>(working, is_round ? SumUse::kOperand : SumUse::kScaled));
    }
    case kMedian:
      return fold(step, Median<Real>(step.constant != 0));
    case kFind:
      return find(step);
    case kMatmul:
      return multiply(index);
    case kStack:
      return stack(step);
    default:
      return fold(step, Extreme<Real>(step.primitive == kMax || step.primitive == kCumMax));
  }
}

template <class Real>
StepColumn<Real> Tables<Real>::run(const Stage<Real>& stage, int64_t position, size_t count) {
  const auto [column, has_overflow] = stage.run(position, count, overflow_);
  if (has_overflow) has_overflow_ = true;
  return column;
}

// This gives the elements of any step as a row-major table.
template <class Real>
TablePointer<Real> Tables<Real>::whole(size_t index) {
  const Source<Real>& source = sources_[index];
  const int64_t size = element_count(step_at(index).view.shape);
  // The members of a list are converted only when a stage reads them.
  if (source.table && source.table->size() == size && is_row_major(source.view) &&
      step_at(index).argument.empty())
    return source.table;
  const Stage<Real> stage(evaluator_, sources_, index, make_view(step_at(index).view.shape, {}));
  auto table = std::make_shared<Table<Real>>(size);
  Pipeline{.work = [&](size_t task, size_t /*slot*/) {
    const int64_t first = static_cast<int64_t>(task) * kElementsInATask;
    in_blocks(first, std::min(size, first + kElementsInATask), [&](int64_t position, size_t count) {
      table->write(position, run(stage, position, count), count);
    });
  }}.run((size + kElementsInATask - 1) / kElementsInATask);
  return table;
}

template <class Real>
template <class Accumulator>
TablePointer<Real> Tables<Real>::fold(const Step& step, const Accumulator& empty) {
  const View walk = walk_by_rows(step_at(step.operands[0]).view.shape, step.axes);
  const Stage<Real> stage(evaluator_, sources_, step.operands[0], walk);
  const Indexer places(walk, make_view(step.view.shape, {}));
  const int64_t length = evaluator_.program().terms_of(step);
  const int64_t size = element_count(walk.shape);
  auto table = std::make_shared<Table<Real>>(element_count(step.view.shape));
  for (int64_t i = 0; i < table->size() && size == 0; ++i)
    table->set(i, Accumulator(empty).result());
  if (size == 0) return table;

  const bool scans = is_scan(step.primitive);
  const bool is_exclusive = scans && step.constant != 0;
  const int64_t task_size = std::max<int64_t>(kElementsInATask / length, 1) * length;
  Pipeline{.work = [&](size_t task, size_t /*slot*/) {
    Accumulator row = empty;
    int64_t taken = 0;
    const int64_t first = static_cast<int64_t>(task) * task_size;
    in_blocks(first, std::min(size, first + task_size), [&](int64_t position, size_t count) {
      const StepColumn<Real> column = run(stage, position, count);
      PerElement<int64_t> place;
      if (scans) places.fill(position, {place.data(), count});
      for (size_t i = 0; i < count;) {
        // A scan has a result for each term, and a reduction takes the rest of the row at once.
        const size_t end = scans ? i + 1 : std::min<size_t>(count, i + length - taken);
        if (is_exclusive) table->set(place[i], row.result());
        add_cells(row, column, i, end);
        taken += static_cast<int64_t>(end - i);
        if (scans && !is_exclusive) table->set(place[i], row.result());
        if (!scans && taken == length)
          table->set(places.at(position + static_cast<int64_t>(i)), row.result());
        i = end;
        if (taken < length) continue;
        row = empty;
        taken = 0;
      }
    });
  }}.run((size + task_size - 1) / task_size);
  return table;
}

template <class Real>
TablePointer<Real> Tables<Real>::stack(const Step& step) const {
  const View each = make_view({step.view.shape.begin() + 1, step.view.shape.end()}, {});
  const int64_t size = element_count(each.shape);
  auto table = std::make_shared<Table<Real>>(element_count(step.view.shape));
  const auto buffer = std::make_unique<ColumnBuffer<Real>>();
  for (const Operand* member : case_.members_of(case_[step.argument])) {
    const Source<Real> source = input(*member);
    const Indexer indexer(each, source.view);
    in_blocks(0, size, [&](int64_t position, size_t count) {
      StepColumn<Real> column = source.read(indexer, position, count, *buffer);
      if (step.kind == Kind::kComplex && column.has_points())
        column.low = column.high = column.doubt;
      table->write(member->argument->member * size + position, column, count);
    });
  }
  return table;
}

template <class Real>
TablePointer<Real> Tables<Real>::find(const Step& step) {
  const IndexSearch<Real> search(step, step_at(step.operands[0]).view.shape,
                                 whole(step.operands[0]), whole(step.operands[1]));
  const Step* result = &evaluator_.program().result();
  while (is_view(result->primitive) && is_row_major(result->view))
    result = &step_at(result->operands[0]);
  if (result == &step) search_.emplace(search);
  return search.find_all();
}

template <class Real>
TablePointer<Real> Tables<Real>::multiply(size_t index) {
  const Step& step = step_at(index);
  const ProductShape shape(step_at(step.operands[0]).view.shape,
                           step_at(step.operands[1]).view.shape);
  const TablePointer<Real> left = whole(step.operands[0]);
  const TablePointer<Real> right = whole(step.operands[1]);
  if (step.kind == Kind::kInteger) return multiply_integers(shape, *left, *right);
  const Computation& computation = evaluator_.computation();
  const auto lowered = [&](size_t operand) {
    // A matrix unit for 16-bit tensors takes nothing wider, even what the kernel has computed.
    const bool is_computed = evaluator_.program().source_of(operand).argument.empty();
    if (is_computed && size_of(computation.floating()) == 2)
      return &format_of(computation.floating());
    return size_of(computation.floating()) < 8 ? lowered_by(static_cast<int64_t>(step.constant))
                                               : nullptr;
  };
  const bool is_given = case_.has_given_data() && case_.variation < Variation::kExactSums;
  return multiply_floats<Real>(shape, {*left, lowered(step.operands[0])},
                               {*right, lowered(step.operands[1])}, computation.working(),
                               use_of(index), is_given ? TermOrder::kAny : TermOrder::kRandom);
}

template <class Real>
SumUse Tables<Real>::use_of(size_t index) const {
  SumUse use = SumUse::kResult;
  for (size_t i = index + 1; i < sources_.size(); ++i) {
    const Step& user = step_at(i);
    if (std::ranges::count(user.inputs(), index) == 0) continue;
    const bool adds = user.primitive == Primitive::kAdd || user.primitive == Primitive::kSubtract;
    if (is_view(user.primitive) || adds) use = std::max(use, use_of(i));
    if (!is_view(user.primitive)) use = std::max(use, SumUse::kOperand);
    if (user.primitive != Primitive::kMultiply && user.primitive != Primitive::kDivide) continue;
    const std::optional<Number> factor =
        evaluator_.fixed_value(user.operands[user.operands[0] == index ? 1 : 0]);
    if (!factor || !is_a_power_of_two(*factor)) use = SumUse::kScaled;
  }
  return use;
}

template <class Real>
TableBytes table_bytes(const Program& program) {
  const std::vector<Step>& steps = program.steps();
  const auto elements = [](const Step& step) { return double(element_count(step.view.shape)); };
  const auto bytes = [&](const Step& step) {
    const bool has_points =
        step.kind < Kind::kFloating ||
        (step.kind == Kind::kFloating && !program.source_of(&step - steps.data()).argument.empty());
    return elements(step) *
           (has_points ? Table<Real>::kBytesForAPoint : Table<Real>::kBytesForACell);
  };
  TableBytes need;
  for (const Step& step : steps) {
    if (is_elementwise(step.primitive)) continue;
    double passing = 0;
    if (!is_view(step.primitive)) need.kept += bytes(step);
    for (const size_t input : step.inputs()) {
      const Step& operand = steps[input];
      const bool is_a_table = !is_elementwise(operand.primitive) && operand.argument.empty() &&
                              (!is_view(operand.primitive) || is_row_major(operand.view));
      const double copy = is_a_table ? 0 : bytes(operand);
      if (is_view(step.primitive) || step.primitive == Primitive::kFind) need.kept += copy;
      // A product also has the squares, radii and sizes of each operand.
      if (step.primitive == Primitive::kMatmul)
        passing += copy + 3 * sizeof(Real) * elements(operand);
      if (step.primitive == Primitive::kMedian)
        passing += 3 * sizeof(Cell<Real>) *
                   std::min(elements(operand),
                            double(program.terms_of(step)) * double(Pipeline::thread_count()));
    }
    need.passing = std::max(need.passing, passing);
  }
  return need;
}

template class Tables<double>;
template class Tables<long double>;
template TableBytes table_bytes<double>(const Program&);
template TableBytes table_bytes<long double>(const Program&);

}  // namespace opgauge
