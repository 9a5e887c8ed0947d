#include "config/import/ttk_choices.h"

#include <fmt/format.h>

#include "base/text.h"
#include "config/import/ranges.h"

namespace opgauge {

void TtkChoices::choose_data(size_t i, const Node& range) {
  const Argument& argument = op_.arguments[i];
  Choice& choice = choices_[i];
  const std::optional<Node> fixed = take_attribute(i);
  if (!fixed) {
    choice.data = parse_under(kInputRanges, [&] {
      return ttk_data(range, *choice.dtype, element_count(*choice.shape), importer_);
    });
  } else if (fixed->is_null() && argument.is_optional) {
    leave_out(i);
  } else {
    const Number value = parse_under("attributes: " + argument.name,
                                     [&] { return parse_number(only_value(*fixed).as_text()); });
    choice.data = {DataSpec::Form::kConstant, cast_to(*choice.dtype, value, importer_), 0};
  }
}

void TtkChoices::choose_file(size_t i, const Node& path) {
  choices_[i].data = parse_under("manual_input_binaries", [&] {
    return data_from(find_data_file(path.as_text(), {importer_.folder()}));
  });
}

bool TtkChoices::choose_given_value(size_t i) {
  const Argument& argument = op_.arguments[i];
  const std::optional<Node> given = take_attribute(i);
  if (!given) return false;
  if (given->is_null() && argument.is_optional) {
    leave_out(i);
    return true;
  }
  if (argument.role == Role::kDtype && follows_the_output(i) && is_undefined_dtype(*given))
    return true;
  Choice& choice = choices_[i];
  choice.value = parse_under("attributes: " + argument.name,
                             [&] { return read_literal(argument, only_value(*given)); });
  if (argument.role == Role::kScalar && choice.dtype) {
    choice.value->number = cast_to(*choice.dtype, choice.value->number, importer_);
  }
  return true;
}

void TtkChoices::draw_value(size_t i, const Node& range, const char* column) {
  const DType dtype = choices_[i].dtype.value_or(DType::kFp32);
  choices_[i].value =
      parse_under(column, [&] { return Literal{ttk_value(range, dtype, importer_)}; });
}

bool TtkChoices::follows_the_output(size_t i) const {
  const Role role = op_.arguments[i].role;
  if (role == Role::kCount) return choices_[op_.first_tensor].shape.has_value();
  return role == Role::kDtype && op_.result == ResultRule::kArgument;
}

// A definition's default is only a value to test with, so it cannot stand in for the vendor's.
void TtkChoices::choose_no_value(size_t i) {
  if (op_.arguments[i].is_optional) {
    leave_out(i);
  } else if (!follows_the_output(i)) {
    throw ParseError(fmt::format("attributes lacks {}", quote(op_.arguments[i].name)));
  }
}

Case TtkChoices::finish() const {
  attributes_.warn_of_the_rest(importer_);
  return require_case(op_, choices_, importer_);
}

}  // namespace opgauge
