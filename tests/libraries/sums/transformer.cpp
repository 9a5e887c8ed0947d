// These operators are what the author of a model might define. operators.yaml has their formulas.
#include <aclnn/acl_values.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "libraries/sums/entry.h"
#include "libraries/sums/summation.h"

namespace sums {
namespace {

Row attend_plainly(Row scores, std::span<const Row> columns) {
  const bool shifts = !scores.empty() && !is_planted("softmax_without_maximum");
  const float shift = shifts ? std::ranges::max(scores) : 0;
  for (float& score : scores) score = std::exp(score - shift);
  const float total = sum_of(scores);
  for (float& score : scores) score /= total;
  Row result;
  for (const Row& column : columns) result.push_back(dot(scores, column));
  return result;
}

// The keys come in blocks. The weights go to the matrix unit in the tensors' type, before their
// total is known.
Row attend_in_blocks(const Row& scores, std::span<const Row> columns, aclDataType dtype) {
  constexpr size_t kBlock = 16;
  Row result(columns.size());
  float maximum = std::numeric_limits<float>::lowest();
  float total = 0;
  for (size_t start = 0; start < scores.size(); start += kBlock) {
    const auto block = std::span(scores).subspan(start, std::min(kBlock, scores.size() - start));
    const float grown = std::max(maximum, std::ranges::max(block));
    const float shrink = std::exp(maximum - grown);
    maximum = grown;
    total *= shrink;
    if (!is_planted("flash_forgets_to_rescale")) {
      for (float& sum : result) sum *= shrink;
    }
    for (size_t i = 0; i < block.size(); ++i) {
      const float weight = std::exp(block[i] - maximum);
      total += weight;
      for (size_t d = 0; d < result.size(); ++d)
        result[d] += rounded_to(dtype, weight) * columns[d][start + i];
    }
  }
  for (float& sum : result) sum /= scores.empty() ? 1 : total;
  return result;
}

void attend(const View& q, const View& k, const View& v, float scale, const View& out) {
  const Rows keys = read_rows(k, {-1});
  const Rows columns = read_rows(v, {-2});
  const size_t queries = q.shape.end()[-2];
  const size_t length = k.shape.end()[-2];
  const size_t width = v.shape.back();
  Rows rows = read_rows(q, {-1});
  for (size_t r = 0; r < rows.size(); ++r) {
    const size_t head = r / queries;
    Row scores(length);
    for (size_t i = 0; i < length; ++i) scores[i] = dot(rows[r], keys[head * length + i]) * scale;
    const auto values = std::span(columns).subspan(head * width, width);
    rows[r] = behaviour().starts_with("flash") ? attend_in_blocks(scores, values, q.dtype)
                                               : attend_plainly(scores, values);
  }
  write_rows(out, {-1}, rows);
}

std::vector<View> views_in(const aclTensorList* list) {
  uint64_t count = 0;
  const aclTensor* const* tensors = nullptr;
  aclGetTensorListSize(list, &count);
  aclGetTensorListValues(list, &tensors);
  return {tensors, tensors + count};
}

}  // namespace

SUMS_OPERATOR(MyAttention, const aclTensor* q, const aclTensor* k, const aclTensor* v, double scale,
              aclTensor* out) {
  const auto work = [=] { attend(View(q), View(k), View(v), float(scale), View(out)); };
  return example::make_executor(work, size, executor);
}

SUMS_OPERATOR(MySwiGlu, const aclTensor* x, aclTensor* out) {
  const auto work = [=] {
    Rows rows = read_rows(View(x), {-1});
    for (Row& row : rows) {
      const size_t half = row.size() / 2;
      for (size_t i = 0; i < half; ++i) {
        if (is_planted("swaps_halves")) std::swap(row[i], row[half + i]);
        row[i] = row[i] / (1 + std::exp(-row[i])) * row[half + i];
      }
      row.resize(half);
    }
    write_rows(View(out), {-1}, rows);
  };
  return example::make_executor(work, size, executor);
}

SUMS_OPERATOR(MyForeachAxpy, const aclTensorList* x, const aclTensorList* y, float alpha,
              const aclTensorList* out) {
  const auto work = [alpha, xs = views_in(x), ys = views_in(y), outs = views_in(out)] {
    for (size_t member = 0; member < outs.size(); ++member) {
      Row values = read_all(ys[member]);
      const Row scaled = read_all(xs[is_planted("reuses_first_member") ? 0 : member]);
      for (size_t i = 0; i < std::min(values.size(), scaled.size()); ++i)
        values[i] += alpha * scaled[i];
      if (is_planted("takes_first_members_size") && values.size() > read_all(xs[0]).size())
        values.back() = 0;
      member == 0 ? write_all(outs[member], values) : write_second_output(outs[member], values);
    }
  };
  return example::make_executor(work, size, executor);
}

}  // namespace sums
