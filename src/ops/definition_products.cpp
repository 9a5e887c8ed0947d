// This file reads what a definition says of each product: its support, and its deviations.
#include <algorithm>

#include "ops/contract.h"
#include "ops/definition.h"

namespace opgauge {
namespace {

std::vector<Product> read_products(const DefinitionFile& file, const MapEntry& list) {
  std::vector<Product> products;
  for (const MapEntry& item : file.items(list)) {
    products.push_back(
        file.parse(item, [](const std::string& text) { return kContractNames.parse(text); }));
  }
  return products;
}

KnownDeviation read_deviation(const DefinitionFile& file, const MapEntry& item, Op& op) {
  KnownDeviation deviation;
  KeyReader keys(file, *item.value);
  const auto take_text = [&](const char* key, std::string& text) {
    keys.take(key, [&](const MapEntry& entry) { text = DefinitionFile::text_of(entry); });
  };
  keys.take("on", [&](const MapEntry& list) { deviation.products = read_products(file, list); });
  keys.take("dtypes",
            [&](const MapEntry& list) { deviation.dtypes = read_dtype_list(file, list); });
  keys.take("error", [&](const MapEntry& entry) {
    deviation.error = read_formula(file, entry, op, &deviation);
  });
  keys.take("native",
            [&](const MapEntry& entry) { deviation.is_native = file.parse(entry, parse_flag); });
  take_text("reason", deviation.reason);
  take_text("example", deviation.example);
  keys.reject_the_rest();
  // PyTorch's two sides share much code, so the CUDA side is granted what the CPU side is.
  if (std::ranges::count(deviation.products, Product::kTorch) > 0 &&
      std::ranges::count(deviation.products, Product::kTorchCuda) == 0) {
    deviation.products.push_back(Product::kTorchCuda);
  }
  if (deviation.products.empty() || deviation.reason.empty() ||
      (!deviation.error && !deviation.is_native)) {
    throw InputError(item.place, "a deviation needs 'on', 'reason', and 'error' or 'native'");
  }
  return deviation;
}

}  // namespace

std::vector<ProductSupport> read_support(const DefinitionFile& file, const MapEntry& list,
                                         const MapEntry* lacking) {
  std::vector<ProductSupport> support;
  for (const Product product : read_products(file, list)) {
    DTypes& lacks = support.emplace_back(ProductSupport{product}).lacks;
    if (is_before_a2(product)) lacks = {DType::kBf16};
    if (lacking == nullptr || !is_ascend(product)) continue;
    if (!lacking->value->is_map()) lacks = lacks + read_dtype_list(file, *lacking);
    for (const MapEntry& entry :
         lacking->value->is_map() ? file.entries(*lacking->value) : std::vector<MapEntry>()) {
      if (parse_at(entry.place, [&] { return kContractNames.parse(entry.key); }) == product)
        lacks = lacks + read_dtype_list(file, entry);
    }
  }
  return support;
}

void read_contracts(const DefinitionFile& file, KeyReader& keys, Op& op) {
  const MapEntry* lacking = keys.find("lacks");
  keys.take("products",
            [&](const MapEntry& list) { op.support = read_support(file, list, lacking); });
  for (const bool may_accept : {true, false}) {
    keys.take(may_accept ? "may_accept" : "may_misreport", [&](const MapEntry& list) {
      for (const MapEntry& glob : file.items(list))
        op.status_deviations.push_back({DefinitionFile::text_of(glob), may_accept});
    });
  }
  keys.take("deviations", [&](const MapEntry& list) {
    if (op.formulas.empty()) throw ParseError("a deviation needs a 'formula' to deviate from");
    for (const MapEntry& item : file.items(list))
      op.known_deviations.push_back(read_deviation(file, item, op));
  });
}

}  // namespace opgauge
