#include "config/init/op_info.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/names.h"
#include "base/text.h"
#include "formats/yaml.h"

namespace opgauge {
namespace {

// Op-info has a list as one text with commas, and msopgen has it as a JSON list.
std::vector<std::string> listed_words(const Node& node) {
  std::vector<std::string> words;
  for (const Node& item : node.as_list())
    std::ranges::move(split_list(plain_punctuation(item.as_text())), std::back_inserter(words));
  std::erase(words, "");
  return words;
}

class OpInfoReader {
 public:
  OpInfoReader(const std::string& name, const Node& op, const std::string& source)
      : op_(op), source_(source), info_{name, {source, op.line}} {}

  OpInfo read() && {
    parse_at(info_.place, [&] { op_["op"].is_text() ? read_definition() : read_installed(); });
    if (info_.inputs.empty() && info_.outputs.empty())
      throw InputError(info_.place, quote(info_.name) + " has no 'input0' and no 'output0'");
    for (std::vector<InfoTensor>* tensors : {&info_.inputs, &info_.outputs}) {
      for (InfoTensor& tensor : *tensors) make_parallel(tensor);
    }
    return std::move(info_);
  }

 private:
  void read_installed() {
    for (int i = 0; op_[fmt::format("input{}", i)].is_map(); ++i)
      info_.inputs.push_back(tensor_of(op_[fmt::format("input{}", i)], "dtype"));
    for (int i = 0; op_[fmt::format("output{}", i)].is_map(); ++i)
      info_.outputs.push_back(tensor_of(op_[fmt::format("output{}", i)], "dtype"));
    for (const std::string& name : listed_words(op_["attr"]["list"]))
      add_attribute(name, op_["attr_" + name]);
    info_.kernel = trim(op_["opInterface"]["value"].text);
  }

  void read_definition() {
    for (const Node& node : op_["input_desc"].as_list())
      info_.inputs.push_back(tensor_of(node, "type"));
    for (const Node& node : op_["output_desc"].as_list())
      info_.outputs.push_back(tensor_of(node, "type"));
    for (const Node& node : op_["attr"].as_list()) add_attribute(node["name"].text, node);
  }

  InfoTensor tensor_of(const Node& node, const char* dtypes_key) {
    require_decoded(node["name"], source_);
    require_decoded(node[dtypes_key], source_);
    InfoTensor tensor{std::string(trim(node["name"].text)), listed_words(node[dtypes_key]),
                      is_same_name(node["paramType"].text, "optional")};
    combinations_ = std::max(combinations_, tensor.dtypes.size());
    return tensor;
  }

  void add_attribute(const std::string& name, const Node& node) {
    const Node& value = node["defaultValue"];
    info_.attributes.push_back({name});
    if (!value.is_null()) info_.attributes.back().default_value = flow_text(value, source_);
  }

  // A single dtype holds in every combination.
  void make_parallel(InfoTensor& tensor) const {
    if (tensor.dtypes.size() == 1)
      tensor.dtypes.resize(combinations_, std::string(tensor.dtypes[0]));
    if (tensor.dtypes.empty() || tensor.dtypes.size() == combinations_) return;
    throw InputError(info_.place,
                     fmt::format("{} has {} dtypes and another tensor has {}; the lists must be "
                                 "equally long",
                                 quote(tensor.name), tensor.dtypes.size(), combinations_));
  }

  const Node& op_;
  const std::string& source_;
  OpInfo info_;
  size_t combinations_ = 0;
};

}  // namespace

// The YAML parser reads JSON too, and unlike a JSON parser it keeps the line of each value.
OpInfoFile::OpInfoFile(const std::string& text, std::string source) : source_(std::move(source)) {
  std::vector<Node> documents = parse_yaml(text, source_);
  if (documents.size() != 1 || !(documents[0].is_map() || documents[0].is_list()))
    throw InputError({source_, 1}, "this is not an op-info JSON, nor a definition for msopgen");
  root_ = std::move(documents[0]);
}

std::optional<OpInfo> OpInfoFile::find(const std::string& name) const {
  return parse_at({source_, root_.line}, [&]() -> std::optional<OpInfo> {
    const auto is_it = [&](const Node& op) { return is_same_name(op["op"].text, name); };
    const auto listed = std::ranges::find_if(root_.items, is_it);
    const Node& op = is_it(root_) ? root_ : listed != root_.items.end() ? *listed : root_[name];
    if (!op.is_map()) return std::nullopt;
    return OpInfoReader(name, op, source_).read();
  });
}

}  // namespace opgauge
