#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/json_optional.h"
#include "store/manifest.h"

// Each type lists its keys once, in the order of the file, for both the writer and the reader.
// `keys(name, field)` is always written and may be missing. `keys.required` may not be missing.
// `keys.only_if` is written only if its condition holds.
namespace opgauge {

struct JsonKeyWriter {
  Json& object;

  void operator()(const std::string& key, const auto& field) { object[key] = field; }
  void required(const std::string& key, const auto& field) { object[key] = field; }
  void only_if(bool is_written, const std::string& key, const auto& field) {
    if (is_written) object[key] = field;
  }
};

struct JsonKeyReader {
  const Json& object;

  void operator()(const std::string& key, auto& field) {
    if (object.contains(key) && !object[key].is_null()) required(key, field);
  }
  void only_if(bool /*is_written*/, const std::string& key, auto& field) { (*this)(key, field); }

  template <class T>
  void required(const std::string& key, std::optional<T>& field) {
    required(key, field.emplace());
  }

  template <class T>
  void required(const std::string& key, T& field) {
    const std::string_view type = Json(field).type_name();
    if (!object.contains(key) || object[key].type_name() != type)
      throw ParseError(fmt::format("'{}' is missing, or is no {}", key, type));
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      using Limits = std::numeric_limits<T>;
      const double number = object[key];
      if (number != std::trunc(std::clamp(number, double(Limits::min()), double(Limits::max()))))
        throw ParseError(fmt::format("'{}' cannot be {}", key, object[key].dump()));
    }
    try {
      field = object[key].get<T>();
    } catch (const Json::type_error&) {
      throw ParseError(fmt::format("'{}' holds a value of the wrong type", key));
    }
  }
};

template <class T>
concept HasKeys = requires(JsonKeyWriter keys, T value) { list_keys(keys, value); };

template <HasKeys T>
void to_json(Json& json, T value) {
  JsonKeyWriter keys{json};
  list_keys(keys, value);
}

template <HasKeys T>
void from_json(const Json& json, T& value) {
  // The conversion throws a type_error for anything but an object.
  const Json object = json.get_ref<const Json::object_t&>();
  JsonKeyReader keys{object};
  list_keys(keys, value);
}

void list_keys(auto& keys, VerdictCounts& verdicts) {
  for (size_t i = 0; i < verdicts.counts.size(); ++i)
    keys(kVerdictNames[Verdict(i)], verdicts.counts[i]);
}

void list_keys(auto& keys, Manifest::Host& host) {
  keys("name", host.name);
  keys("system", host.system);
  keys("processor", host.processor);
  keys("cores", host.cores);
  keys.only_if(!host.cpu.empty(), "cpu", host.cpu);
}

void list_keys(auto& keys, Manifest::Library& library) {
  keys("path", library.path);
  keys("sha256", library.sha256);
  keys.only_if(!library.kept.empty(), "kept", library.kept);
  keys.only_if(library.is_late, "is_late", library.is_late);
}

// Bytes that are not UTF-8, which a backend may report, are replaced.
inline std::string stored_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

// This throws ForeignManifest unless the text is such a file, of a format that this version reads.
Json parse_stored(const std::string& text, const std::string& file, int newest_format);

}  // namespace opgauge
